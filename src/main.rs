fn main() -> std::process::ExitCode {
    roomwalk::run()
}
