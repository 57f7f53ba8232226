#include <vector>
namespace shapes{template<class T>struct Box{std::vector<T>items;
T sum()const{T all=0;for(auto&x:items){if(x>0)all+=x;else if(x<-9){break;}else all-=1;}return all;}};}
int main(int n,char**){switch(n){case 1:{try{throw 1;}catch(...){return 2;}}default:do{n--;}while(n>3);}
	return shapes::Box<int>{{1,2,n}}.sum()?0:1; // done
}
