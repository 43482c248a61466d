#![cfg_attr(not(test), windows_subsystem = "windows")]

/// It gives freed memory back to the system. glibc's keeps it for each thread, and so grows with every scene opened.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // By default it waits a second, which adds a quarter to the peak while the light is solved.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
    roomwalk::run()
}
