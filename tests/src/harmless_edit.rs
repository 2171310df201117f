//! An edit that changes a definition's text and not its meaning, so that its mutants are checked anew.

use rocq_mutants::syntax::{Command, Kind, Span, Word, split, words};

/// What to replace in `file`, and with what, for the definition around `offset`.
pub fn harmless_edit(file: &str, offset: usize) -> (Span, String) {
    let sentences = split(file.as_bytes(), &mut Vec::new()).sentences;
    let sentence = sentences.iter().find(|one| one.span.contains(&offset)).expect("a sentence");
    let command = Command::read(&sentence.text);
    let body = body_of(sentence.text.strip_suffix(b".").expect("a full stop"));
    let has_fields = command.keyword == "Instance" && body[0].is("{") && !body[1].is("|");
    let locate = |span| sentence.locate(file.as_bytes(), span);
    // Constructors, fields and clauses are not terms, but any command can have an empty list of attributes.
    if command.kind == Kind::Type || command.keyword == "Equations" || (has_fields && body.len() == 2) {
        return (sentence.span.start..sentence.span.start, "#[] ".to_owned());
    }
    match &body[..] {
        // An instance's header counts for all later items, so the edit stays in its body.
        [.., last, _] if has_fields && last.is(";") => (locate(last.span.clone()), String::new()),
        [.., close] if has_fields => (locate(close.span.clone()), "; }".to_owned()),
        _ => {
            let span = locate(body[0].span.start..body[body.len() - 1].span.end);
            (span.clone(), format!("({})", &file[span]))
        }
    }
}

/// What follows the `:=`, up to the end or the next clause.
fn body_of(text: &[u8]) -> Vec<Word<'_>> {
    let mut rest = words(text).skip_while(|word| !word.is_definition_sign()).skip(1).peekable();
    if rest.peek().is_some_and(|word| word.is("Eval")) {
        rest.find(|word| word.is("in"));
    }
    rest.take_while(|word| word.depth > 0 || !(word.is("with") || word.is("where"))).collect()
}
