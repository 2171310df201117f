fn main() -> std::process::ExitCode {
    rocq_mutants::cli::main()
}
