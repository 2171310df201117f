//! Hands each message to the state's task before the first `.await`, which keeps them in order.

use serde_json::Value;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::notification::{Notification, WorkDoneProgressCancel};
use tower_lsp_server::ls_types::*;
use tower_lsp_server::{Client, ClientSocket, LanguageServer, LspService};

use super::state::{Handle, State};
use super::{actions, framing, hover, lenses};

pub struct Router {
    pub client: Client,
    state: Handle,
}

pub fn service(state: Handle) -> (LspService<Router>, ClientSocket) {
    LspService::build(|client| Router { client, state })
        .custom_method(WorkDoneProgressCancel::METHOD, Router::cancel_progress)
        .custom_method(framing::MALFORMED, Router::malformed)
        .custom_method(framing::INVALID, Router::invalid)
        .finish()
}

impl Router {
    async fn cancel_progress(&self, params: WorkDoneProgressCancelParams) {
        self.state.tell(move |state| state.cancel_where(|run| run.progress.token == params.token));
    }

    async fn malformed(&self) -> Result<()> {
        Err(Error::parse_error())
    }

    async fn invalid(&self) -> Result<()> {
        Err(Error::invalid_request())
    }
}

impl LanguageServer for Router {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        self.state.ask(|state| state.initialize(params)).await
    }

    async fn initialized(&self, _: InitializedParams) {
        self.state.tell(|state| state.subscribe_to_configuration());
    }

    async fn shutdown(&self) -> Result<()> {
        self.state.ask(State::shut_down).await
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.state.tell(|state| state.open(params.text_document));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.state.tell(|state| state.change(params));
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.state.tell(move |state| state.attend_to(&params.text_document.uri));
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.state.tell(move |state| state.close(&params.text_document.uri));
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        self.state.tell(move |state| state.reconfigure(&params.settings));
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        self.state.tell(|state| state.change_folders(params.event));
    }

    /// The server watches the disk itself, since not every editor can.
    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {}

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.state.ask(move |state| Some(lenses::of(&state.view_of(&params.text_document.uri)?))).await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position_params;
        self.state.ask(move |state| hover::at(&state.view_of(&text_document.uri)?, position, &state.editor)).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.state
            .ask(move |state| actions::at(&state.view_of(&params.text_document.uri)?, &params, &state.editor))
            .await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        self.state.ask(|state| state.execute(params)).await?.map(|()| None)
    }
}
