use std::panic;

struct Noisy(&'static str);

impl Drop for Noisy {
    fn drop(&mut self) {
        println!("drop {} {}", self.0, std::thread::panicking());
    }
}

#[inline(never)]
fn pick(values: &[i32], index: usize) -> i32 {
    let _noisy = Noisy("pick");
    values[index]
}

fn main() {
    panic::set_hook(Box::new(|_| println!("hook")));
    let count = std::env::args().count();
    for index in 0..count + 2 {
        println!("{:?}", panic::catch_unwind(|| pick(&[4, 5], index)).ok());
    }
    let joined = std::thread::spawn(move || {
        let _noisy = Noisy("thread");
        panic::resume_unwind(panic::catch_unwind(|| panic::panic_any(count)).unwrap_err());
    })
    .join();
    println!("{:?}", joined.unwrap_err().downcast_ref::<usize>());
    let _noisy = Noisy("main");
    pick(&[], count);
}
