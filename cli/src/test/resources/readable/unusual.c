/* Assembly behind pointers, which makes every indirect call of the program carry rbx and xmm9. */
#include <stdio.h>

__asm__(".text\n"
        ".type add_rbx, @function\n"
        "add_rbx: lea (%rdi,%rbx), %rax\n ret\n"
        ".type spill_vector, @function\n"
        "spill_vector: pshufd $0, %xmm0, %xmm9\n lea (%rdi,%rsi,2), %rax\n ret\n"
        ".type keep_vector, @function\n"
        "keep_vector: call spill_vector\n movdqu %xmm9, (%rdi)\n ret\n"
        ".type set_rbx, @function\n"
        "set_rbx: mov %rdi, %rbx\n ret\n"
        ".type next_if_any, @function\n"
        "next_if_any: test %rdi, %rdi\n js 1f\n lea 1(%rdi), %rdx\n mov $1, %eax\n ret\n"
        "1: push %rax\n call getpid@PLT\n pop %rcx\n xor %eax, %eax\n ret\n"
        ".type take_rbx, @function\n"
        "take_rbx: push %rbx\n call *%rsi\n mov %rbx, %rax\n pop %rbx\n ret\n");

long add_rbx(long), spill_vector(long, long), keep_vector(long, long), set_rbx(long);

/* As in Rust, the value is unset where there is none. */
struct optional {
    long is_there, value;
} next_if_any(long), (*volatile next)(long) = next_if_any;

void *volatile others[] = {add_rbx, keep_vector, set_rbx};
long (*volatile combine)(long, long) = spill_vector;

__attribute__((noipa)) void combine_into(long *to, long left) {
    *to = combine(left, 20);
}

int main(int count, char **words) {
    long result;
    combine_into(&result, count);
    printf("%ld %ld\n", result, next(count).value);
}
