//! What the editor can do, reduced to flags once, and what we offer it.

use rustix::process::{Pid, test_kill_process};
use tower_lsp_server::ls_types::*;

use super::extensions::NAME;
use super::text::Encoding;
use super::verb::Verb;

#[derive(Clone, Copy, Debug, Default)]
pub struct Editor {
    pub encoding: Encoding,
    pub prefers_markdown: bool,
    pub takes_code_actions: bool,
    pub applies_edits: bool,
    pub takes_versioned_edits: bool,
    pub refreshes_lenses: bool,
    pub shows_progress: bool,
    pub shows_documents: bool,
    pub has_configuration: bool,
    pub registers_configuration: bool,
    /// Which of our additions to the protocol it handles.
    pub additions: Additions,
    process: Option<Pid>,
}

/// The client's capability `experimental.rocqMutants`.
#[derive(Clone, Copy, Debug, Default, serde::Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Additions {
    pub show_mutant: bool,
    pub ask_reason: bool,
    /// For plugins that handle `window/showDocument` but cannot add to their editor's standard capabilities.
    show_document: bool,
    pub results: bool,
    pub checked: bool,
}

impl Editor {
    pub fn of(params: &InitializeParams) -> Self {
        let capabilities = serde_json::to_value(&params.capabilities).unwrap_or_default();
        let at = |pointer: &str| capabilities.pointer(pointer).unwrap_or_default();
        let names = |pointer: &str| at(pointer).as_array().into_iter().flatten().filter_map(|name| name.as_str());
        let process = params.process_id.and_then(|id| Pid::from_raw(id.try_into().ok()?));
        let additions: Additions = serde_json::from_value(at("/experimental/rocqMutants").clone()).unwrap_or_default();
        Self {
            encoding: names("/general/positionEncodings").find_map(Encoding::named).unwrap_or_default(),
            prefers_markdown: names("/textDocument/hover/contentFormat").next() == Some("markdown"),
            takes_code_actions: at("/textDocument/codeAction/codeActionLiteralSupport").is_object(),
            applies_edits: at("/workspace/applyEdit") == true,
            takes_versioned_edits: at("/workspace/workspaceEdit/documentChanges") == true,
            refreshes_lenses: at("/workspace/codeLens/refreshSupport") == true,
            shows_progress: at("/window/workDoneProgress") == true,
            shows_documents: at("/window/showDocument/support") == true || additions.show_document,
            has_configuration: at("/workspace/configuration") == true,
            registers_configuration: at("/workspace/didChangeConfiguration/dynamicRegistration") == true,
            additions,
            // An editor outside our container has a number that means nothing here.
            process: process.filter(|&process| test_kill_process(process).is_ok()),
        }
    }

    pub fn has_died(&self) -> bool {
        self.process.is_some_and(|process| test_kill_process(process).is_err())
    }

    pub fn answer(&self) -> InitializeResult {
        let capabilities = ServerCapabilities {
            position_encoding: Some(self.encoding.name().into()),
            // With full synchronisation, lsp-mode would leave the user's main server without changes.
            text_document_sync: Some(TextDocumentSyncCapability::Options(TextDocumentSyncOptions {
                open_close: Some(true),
                change: Some(TextDocumentSyncKind::INCREMENTAL),
                save: Some(TextDocumentSyncSaveOptions::Supported(true)),
                ..Default::default()
            })),
            hover_provider: Some(true.into()),
            code_lens_provider: Some(CodeLensOptions { resolve_provider: Some(false) }),
            code_action_provider: Some(CodeActionProviderCapability::Options(CodeActionOptions {
                code_action_kinds: Some(vec![CodeActionKind::QUICKFIX, CodeActionKind::SOURCE]),
                ..Default::default()
            })),
            execute_command_provider: Some(ExecuteCommandOptions {
                commands: Verb::ALL.map(Verb::command).into(),
                ..Default::default()
            }),
            workspace: Some(WorkspaceServerCapabilities {
                workspace_folders: Some(WorkspaceFoldersServerCapabilities {
                    supported: Some(true),
                    change_notifications: Some(OneOf::Left(true)),
                }),
                file_operations: None,
            }),
            ..Default::default()
        };
        let server_info = ServerInfo { name: NAME.into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
        InitializeResult { capabilities, server_info: Some(server_info), ..Default::default() }
    }
}
