//! The language server. One task owns the [`State`]; each project has a thread that owns its engine.

mod actions;
mod capabilities;
mod commands;
mod configuration;
mod conjectures;
mod diagnostics;
mod dialect;
mod documents;
mod edits;
mod engine_thread;
mod extensions;
mod fix;
mod framing;
mod hover;
mod intake;
mod lenses;
mod placement;
mod progress;
mod publish;
mod results;
mod reveal;
mod router;
mod scheduling;
mod session;
mod skip;
mod state;
mod summary;
mod text;
mod verb;
mod view;
mod watch;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use tower_lsp_server::Server;

use crate::process::Cancel;
use state::{Handle, State};

const LIFE_CHECK_INTERVAL: Duration = Duration::from_millis(500);

/// Serves on standard input and output until the client says `exit`. `coqbin` is the option of that name.
pub fn serve(coqbin: Option<PathBuf>) -> ExitCode {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().expect("a runtime starts");
    let code = runtime.block_on(converse(coqbin));
    // A read of standard input may be pending for ever.
    runtime.shutdown_background();
    code
}

async fn converse(coqbin: Option<PathBuf>) -> ExitCode {
    let (handle, tasks) = Handle::new();
    let (service, socket) = router::service(handle.clone());
    let mut state = State::new(service.inner().client.clone(), handle.clone(), coqbin);
    let input = framing::well_formed(tokio::io::stdin());
    tokio::select! {
        () = Server::new(input, tokio::io::stdout(), socket).serve(service) => {}
        () = state.run(tasks) => {}
        () = abandoned(handle) => {}
    }
    let code = if state.is_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    state.end_sessions();
    code
}

/// Returns once a signal has asked us to end, or the editor's process is gone.
async fn abandoned(handle: Handle) {
    let terminated = Cancel::on_termination().unwrap_or_default();
    while !terminated.is_cancelled() && handle.ask(|state| state.editor.has_died()).await == Ok(false) {
        tokio::time::sleep(LIFE_CHECK_INTERVAL).await;
    }
}
