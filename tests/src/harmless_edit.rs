//! An edit that changes a definition's text and not its meaning, so that its mutants are checked anew.

use rocq_mutants::syntax::{Command, Kind, Span, Word, split, words};

/// What to replace in `file`, and with what, for the definition around `offset`.
pub fn harmless_edit(file: &str, offset: usize) -> (Span, String) {
    let sentences = split(file.as_bytes(), &mut Vec::new()).sentences;
    let sentence = sentences.iter().find(|one| one.span.contains(&offset)).expect("a sentence");
    let command = Command::read(&sentence.text);
    // Constructors, fields and clauses are not terms, but any command can have an empty list of attributes.
    if command.kind == Kind::Type || command.keyword == "Equations" {
        return (sentence.span.start..sentence.span.start, "#[] ".to_owned());
    }
    let body = body_of(sentence.text.strip_suffix(b".").expect("a full stop"));
    let locate = |span| sentence.locate(file.as_bytes(), span);
    match &body[..] {
        // The last of an instance's fields may be followed by a semicolon, or not.
        [open, next, .., last, close] if command.keyword == "Instance" && open.is("{") && !next.is("|") => {
            if last.is(";") {
                (locate(last.span.clone()), String::new())
            } else {
                (locate(close.span.clone()), "; }".to_owned())
            }
        }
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
