//! Has the editor insert text, since the user's files are never ours to write.

use tower_lsp_server::ls_types::{
    DocumentChanges, MessageType, OneOf, OptionalVersionedTextDocumentIdentifier, TextDocumentEdit, TextEdit,
    WorkspaceEdit,
};

use super::state::State;
use super::view::FileView;

impl State {
    /// If the editor cannot or will not, the user is told what to type.
    pub fn insert(&self, file: &FileView, edit: TextEdit) {
        let (path, line, text) = (file.outcome.path.display(), edit.range.start.line + 1, edit.new_text.trim());
        let advice = format!("the editor did not insert this at {path}:{line}:\n{text}");
        let edit = self.editor.applies_edits.then(|| self.in_file(file, edit));
        let (client, handle) = (self.client.clone(), self.handle.clone());
        tokio::spawn(async move {
            // An error is how eglot says that the user has declined.
            if let Some(edit) = edit
                && client.apply_edit(edit).await.ok().is_none_or(|answer| answer.applied)
            {
                return;
            }
            handle.tell(|state| state.show_message(MessageType::WARNING, advice));
        });
    }

    fn in_file(&self, file: &FileView, edit: TextEdit) -> WorkspaceEdit {
        let (uri, version) = (file.uri.clone(), file.version);
        if !self.editor.takes_versioned_edits {
            return WorkspaceEdit::new([(uri, vec![edit])].into());
        }
        let text_document = OptionalVersionedTextDocumentIdentifier { uri, version };
        let edits = vec![TextDocumentEdit { text_document, edits: vec![OneOf::Left(edit)] }];
        WorkspaceEdit { document_changes: Some(DocumentChanges::Edits(edits)), ..Default::default() }
    }
}
