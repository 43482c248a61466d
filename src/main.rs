#![cfg_attr(not(test), windows_subsystem = "windows")]

/// It gives freed memory back to the system. glibc's keeps it for each thread, and so grows with every scene opened.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    roomwalk::run()
}
