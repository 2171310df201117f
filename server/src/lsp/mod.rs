//! The language server.

/// Serves on standard input and output until the client says `exit`. `coqbin` is the option of that name.
pub fn serve(_coqbin: Option<std::path::PathBuf>) -> std::process::ExitCode {
    todo!()
}
