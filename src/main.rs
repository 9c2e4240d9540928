fn main() -> std::process::ExitCode {
    termbase::main()
}
