//! Has Coq print a call with more or less of what it would infer.

use std::time::Duration;

use super::dialogue::{Dialogue, Stoppable};
use crate::syntax::{Span, Word, WordKind, words};

const PRINTING_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub enum Detail<'a> {
    Usual,
    /// The implicit arguments of the function that this call, printed in full, applies.
    ArgumentsOf(&'a str),
    Implicit,
    Full,
}

impl Dialogue<'_> {
    /// What `tactic` says under the key `term`.
    pub fn print(&mut self, tactic: &str, detail: Detail) -> Stoppable<Option<String>> {
        let head = match detail {
            Detail::ArgumentsOf(call) => words(call.as_bytes()).find(|word| word.kind == WordKind::Name),
            _ => None,
        };
        let settings = match (detail, &head) {
            (_, Some(head)) => vec![format!("Arguments {} : clear implicits.", head.as_str())],
            (Detail::Implicit, _) => vec!["Set Printing Implicit.".into(), "Set Printing Coercions.".into()],
            (Detail::Full, _) => vec!["Set Printing All.".into()],
            _ => Vec::new(),
        };
        let mut printed = self.aside(|dialogue| {
            for setting in settings {
                // The term is then printed as usual.
                let _ = dialogue.send(setting)?;
            }
            Ok(dialogue.ask(tactic, PRINTING_TIME)?.ok().and_then(|said| said.first("term")))
        })?;
        if let (Some(head), Some(text)) = (head, &mut printed) {
            let start = words(text.as_bytes()).find(|word| word.text == head.text).map(|word| word.span.start);
            start.into_iter().for_each(|start| text.insert(start, '@'));
        }
        Ok(printed)
    }

    /// With `_` for the predicate of each dependent pair, which repeats the type and is most of the text.
    pub fn without_predicates(&mut self, term: &str) -> Stoppable<String> {
        let mut term = term.to_owned();
        for constructor in ["exist", "existT"] {
            // Where the predicate is implicit, a function in its place is the value.
            let as_usual = format!("Check {constructor} (fun _ => True) tt I.");
            if function_after(constructor, &term).is_some() && self.send(as_usual)?.is_ok() {
                while let Some(predicate) = function_after(constructor, &term) {
                    term.replace_range(predicate, "_");
                }
            }
        }
        Ok(term)
    }
}

/// A term that was printed in full, with `@` before each function, so that later `Arguments` do not change it.
pub fn with_at_signs(term: &str) -> String {
    let all: Vec<_> = words(term.as_bytes()).collect();
    let (mut marked, mut in_pattern) = (term.to_owned(), false);
    for (index, word) in all.iter().enumerate().rev() {
        in_pattern = (in_pattern || word.is("=>")) && !["|", "fun", "match"].contains(&word.as_str());
        let is_keyword = ["fun", "forall", "match", "fix", "cofix", "let", "if"].contains(&word.as_str());
        let is_binder = all[index..].iter().find(|it| it.kind != WordKind::Name).is_some_and(|it| it.is(":"));
        let is_head = word.kind == WordKind::Name && all[..index].last().is_none_or(|before| before.is("("));
        let is_matched_type = index.checked_sub(2).is_some_and(|before| all[before].is("in"));
        if is_head && !is_keyword && !is_binder && !in_pattern && !is_matched_type {
            marked.insert(word.span.start, '@');
        }
    }
    marked
}

/// The first function that is written just after `name`, with its parentheses.
fn function_after(name: &str, term: &str) -> Option<Span> {
    let all: Vec<_> = words(term.as_bytes()).collect();
    let is_start =
        |[head, open, binder]: &[Word; 3]| head.is(name) && open.is("(") && (binder.is("fun") || binder.is("λ"));
    let open = all.array_windows().position(is_start)? + 1;
    let close = all[open + 1..].iter().find(|word| word.depth == all[open].depth)?;
    Some(all[open].span.start..close.span.end)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_functions_get_an_at_sign() {
        let term = "f (C O) (@nil t) (fun (x y : t) => match x in (t _) with | S (S n) => g (h n) end)";
        let marked = "@f (@C O) (@nil t) (fun (x y : t) => match x in (t _) with | S (S n) => g (@h n) end)";
        assert_eq!(super::with_at_signs(term), marked);
    }
}
