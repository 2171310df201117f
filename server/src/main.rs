fn main() -> std::process::ExitCode {
    rocq_mutants::lsp::serve(None)
}
