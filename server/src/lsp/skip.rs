//! Has the editor insert the comment that leaves mutants out.

use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::TextEdit;

use super::extensions::{AskReason, AskReasonParams};
use super::state::State;
use super::verb::Argument;
use super::view::DefinitionView;
use crate::engine::MutantOutcome;
use crate::syntax::one_line;

/// For the user to overwrite, in an editor that cannot ask.
const PLACEHOLDER: &str = "(say why)";

impl State {
    /// Skips the target's operator on its line, or without a mutant the whole definition.
    pub fn skip(&self, target: Argument) -> Result<()> {
        if target.reason.is_none() && self.editor.additions.ask_reason {
            let question = AskReasonParams { prompt: "Why are these mutants to be skipped?".into() };
            let (client, handle) = (self.client.clone(), self.handle.clone());
            tokio::spawn(async move {
                if let Ok(reason @ Some(_)) = client.send_request::<AskReason>(question).await {
                    handle.tell(move |state| {
                        state.skip(Argument { reason, ..target }).unwrap_or_else(|error| state.complain(&error))
                    });
                }
            });
            return Ok(());
        }
        self.with_definition(&target, |definition| {
            let mutant = target.mutant.as_ref().and_then(|id| definition.mutant(id));
            self.insert(definition.file, insertion(definition, mutant, target.reason.as_deref().unwrap_or_default()));
        })
    }
}

/// The comment gets a line of its own, with the indentation of the one that it speaks of.
fn insertion(definition: &DefinitionView, mutant: Option<&MutantOutcome>, reason: &str) -> TextEdit {
    let text = definition.file.text.as_str();
    let definition_start = definition.place(&definition.outcome.span).start;
    let subject = mutant.map_or(definition_start, |mutant| definition.place(&mutant.span).start);
    let line_start = text[..subject].rfind('\n').map_or(0, |end| end + 1);
    let indentation = &text[line_start..subject];
    let indentation = &indentation[..indentation.len() - indentation.trim_start().len()];
    let mut offset = definition_start.max(line_start + indentation.len());
    if is_inside_literal(&text[definition_start..offset]) {
        offset = definition_start;
    }
    let comment = comment(mutant.map(|mutant| mutant.operator.code()), reason);
    let line_break = definition.file.text.line_break;
    TextEdit::new(definition.file.text.range(offset..offset), format!("{comment}{line_break}{indentation}"))
}

/// Whether a string or a comment is open at the end of `text`.
fn is_inside_literal(text: &str) -> bool {
    text.matches('"').count() % 2 == 1 || text.matches("(*").count() > text.matches("*)").count()
}

/// Coq reads strings and nested comments inside a comment, so the reason must open and close neither.
fn comment(operator: Option<&str>, reason: &str) -> String {
    let reason = one_line(reason).replace('"', "'").replace("(*", "( *").replace("*)", "* )");
    let reason = if reason.is_empty() { PLACEHOLDER } else { &reason };
    format!("(* mutants: skip {}{reason} *)", operator.map(|code| format!("{code} ")).unwrap_or_default())
}
