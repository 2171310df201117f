//! Shows a mutant as a diff, and takes the user to the lemma that killed one.

use similar::TextDiff;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::{MessageType, Position, Range, ShowDocumentParams};

use super::extensions::{ShowMutant, ShowMutantParams};
use super::placement::Placement;
use super::state::State;
use super::text::with_plain_breaks;
use super::view::DefinitionView;
use crate::engine::{Killer, MutantOutcome};
use crate::report::wording;
use crate::syntax::{Source, Span};

impl State {
    pub fn show_mutant(&self, definition: &DefinitionView, mutant: &MutantOutcome) {
        let (file, source) = (definition.file, definition.source());
        if !self.editor.additions.show_mutant {
            let message = format!("{}\n{}", wording::describe(source, mutant), wording::diff(source, mutant));
            return self.show_message(MessageType::INFO, message);
        }
        let original = file.text.as_str().to_owned();
        let mut mutated = original.clone();
        mutated.replace_range(definition.place(&mutant.span), &with_plain_breaks(&mutant.replacement));
        let path = file.outcome.path.to_string_lossy();
        let params = ShowMutantParams {
            uri: file.uri.clone(),
            title: format!("{} mutant of {}", mutant.operator.code(), definition.outcome.name),
            diff: TextDiff::from_lines(&original, &mutated).unified_diff().header(&path, &path).to_string(),
            range: definition.range(&mutant.span),
            original,
            mutated,
        };
        let client = self.client.clone();
        tokio::spawn(async move { client.send_notification::<ShowMutant>(params).await });
    }

    pub fn go_to_killer(&self, definition: &DefinitionView, mutant: &MutantOutcome) -> Result<()> {
        let killer = mutant.verdict.killer().ok_or_else(|| Error::invalid_params("no lemma has killed this mutant"))?;
        let path = definition.file.root.join(&killer.path);
        let Some(uri) = self.uri_of(&path).filter(|_| self.editor.shows_documents) else {
            let place = format!("{}:{}", killer.path.display(), killer.start.line);
            self.show_message(MessageType::INFO, format!("`{}` is at {place}", killer.name));
            return Ok(());
        };
        // The lemma's file may have unsaved edits. If they touch its line, the saved line number is the best guess.
        let saved = Source::new(&std::fs::read(&path).unwrap_or_default());
        let text = self.text_of(&uri, &saved);
        let placed = name_in(&saved, killer).and_then(|name| {
            let line = saved.line_span(name.start);
            let line = line.start..line.start + saved.bytes()[line].trim_ascii_end().len();
            Some(text.range(Placement::of(&saved, &line, &text)?.map(&name)))
        });
        let line_start = Position::new(killer.start.line.saturating_sub(1) as u32, 0);
        let selection = Some(placed.unwrap_or(Range::new(line_start, line_start)));
        let params = ShowDocumentParams { uri, external: None, take_focus: Some(true), selection };
        let client = self.client.clone();
        tokio::spawn(async move { client.show_document(params).await });
        Ok(())
    }
}

/// The bytes of the killer's name, as far as it stands on its first line.
fn name_in(source: &Source, killer: &Killer) -> Option<Span> {
    let lines = source.bytes().split_inclusive(|&byte| byte == b'\n');
    let line_start: usize = lines.take(killer.start.line.checked_sub(1)?).map(<[u8]>::len).sum();
    let offsets = || line_start..=source.line_span(line_start).end;
    // Inside a character the column is that of its end, so the last match is the boundary.
    let offset_of = |position| offsets().rfind(|&offset| source.position(offset) == position);
    let start = offset_of(killer.start)?;
    Some(start..offset_of(killer.end).unwrap_or(start))
}
