//! The Example that kills a live mutant, as an edit of the editor's text.

use tower_lsp_server::ls_types::TextEdit;

use super::placement::Placement;
use super::text::with_plain_breaks;
use super::view::DefinitionView;
use crate::engine::MutantOutcome;

/// `None` if the text from the definition to the example's place has been edited since Coq checked
/// the example there, or if the example is in already.
pub fn insertion(definition: &DefinitionView, mutant: &MutantOutcome) -> Option<TextEdit> {
    let (fix, text) = (mutant.explanation.fix.as_ref()?, &definition.file.text);
    let (declaration, _) = fix.sentence().split_once(':')?;
    let checked = definition.outcome.span.start..fix.offset;
    let placement = Placement::of(definition.source(), &checked, text)?;
    let place = text.range(placement.map(&(fix.offset..fix.offset)));
    let example = with_plain_breaks(&fix.text).replace('\n', text.line_break);
    (!text.as_str().contains(declaration)).then(|| TextEdit::new(place, example))
}
