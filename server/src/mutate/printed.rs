//! Reads the marked subterms off a definition that Coq printed without notations.

use rustc_hash::FxHashMap;

use crate::syntax::{NodeId, Word, WordKind, words};

pub(super) const MARK: &str = "mutants_mark_";

/// A marked subterm, as Coq elaborated it.
#[derive(Clone, Debug, Default)]
pub(super) struct Elaborated {
    /// The shortest name for it, or nothing if the term starts with no name.
    pub head: String,
    /// For each explicit argument, the marked subterm that it is.
    pub arguments: Vec<Option<NodeId>>,
    /// The first name in the first argument.
    pub inner: Option<String>,
    /// If it stands under a cast.
    pub of_type: Option<Type>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Type {
    /// Its words, without marks and parentheses.
    pub text: String,
    /// The name that it starts with, after any `forall`.
    pub head: String,
}

pub(super) type Meanings = FxHashMap<NodeId, Elaborated>;

/// The words of a printed term, without marks and parentheses. In prefix form, those still
/// determine the term.
pub(super) fn skeleton(printed: &str) -> impl Iterator<Item = &[u8]> {
    let mut in_mark = false;
    let kept = move |word: &Word| {
        let was_in_mark = in_mark || mark(word).is_some();
        in_mark = was_in_mark && !word.is("in");
        !was_in_mark && !matches!(word.text, b"(" | b")" | b"let")
    };
    words(printed.as_bytes()).filter(kept).map(|word| word.text)
}

pub(super) fn read_marks(printed: &str) -> Meanings {
    let all: Vec<Word> = words(printed.as_bytes()).collect();
    let body = |start: usize| Some(&all[start + all[start..].iter().position(|word| word.is("in"))? + 1..]);
    let marked = all.iter().enumerate().filter_map(|(index, word)| Some((mark(word)?, body(index)?)));
    let read = |rest| Elaborated { of_type: cast(rest, printed), ..elaborated(rest).unwrap_or_default() };
    marked.map(|(node, rest)| (node, read(rest))).collect()
}

/// The term that `rest` starts with. `Program` wraps a value of a subset type in `exist`.
fn elaborated(rest: &[Word]) -> Option<Elaborated> {
    let rest = &rest[rest.iter().take_while(|word| word.is("@") || word.is("(")).count()..];
    let head = rest.first().filter(|head| head.kind == WordKind::Name)?;
    let inside = rest.iter().enumerate().skip(1).take_while(|(_, word)| word.depth >= head.depth);
    let tops = inside.filter(|(_, word)| word.depth == head.depth && !word.is(")"));
    let is_argument = |(_, word): &(usize, &Word)| word.is("(") || (word.kind == WordKind::Name && !is_keyword(word));
    let starts: Vec<usize> = tops.take_while(is_argument).map(|(index, _)| index).collect();
    if let (true, &[.., value, proof]) = (head.is("exist"), &starts[..]) {
        return elaborated(&rest[value..proof]);
    }
    let first_name = |&start: &usize| rest[start..].iter().find(|word| word.kind == WordKind::Name);
    Some(Elaborated {
        head: head.as_str().to_owned(),
        arguments: starts
            .iter()
            .map(|&start| rest.get(start + 2).filter(|_| rest[start].is("(")).and_then(mark))
            .collect(),
        inner: starts.first().and_then(first_name).map(|word| word.as_str().to_owned()),
        of_type: None,
    })
}

/// The type in the cast that `rest` starts with.
fn cast(rest: &[Word], printed: &str) -> Option<Type> {
    let depth = rest.first()?.depth;
    let goes_on = |word: &&Word| word.depth > depth || (word.depth == depth && !is_keyword(word) && !word.is("|"));
    let Some(colon) = rest.iter().take_while(goes_on).position(|word| word.depth == depth && word.is(":")) else {
        return rest[0].is("(").then(|| cast(&rest[1..], printed)).flatten();
    };
    let rest = &rest[colon + 1..];
    let is_product = rest.first()?.is("forall");
    // The definition's own type follows on a new line.
    let line_end = printed[rest[0].span.start..].find('\n').map_or(printed.len(), |length| rest[0].span.start + length);
    let ends = |word: &Word| word.depth == depth && (word.is(";") || word.is(".") || (word.is(",") && !is_product));
    let rest =
        &rest[..rest.iter().take_while(|word| goes_on(word) && !ends(word) && word.span.start < line_end).count()];
    let conclusion = rest.iter().rposition(|word| word.depth == depth && word.is(",")).map_or(0, |comma| comma + 1);
    let head = without_marks(&rest[conclusion..]).into_iter().find(|&word| word != "@")?.to_owned();
    Some(Type { text: without_marks(rest).join(" "), head })
}

/// A type holds copies of the marked arguments that it depends on.
fn without_marks<'a>(all: &[Word<'a>]) -> Vec<&'a str> {
    let (mut kept, mut open_marks, mut rest) = (Vec::new(), Vec::new(), all.iter());
    while let Some(word) = rest.next() {
        if mark(word).is_some() {
            open_marks.push(word.depth);
            rest.find(|word| word.is("in"));
        } else if word.is(":") && open_marks.pop_if(|depth| *depth <= word.depth).is_some() {
            rest.find(|later| later.depth < word.depth);
        } else if !matches!(word.text, b"(" | b")" | b"let") {
            kept.push(word.as_str());
        }
    }
    kept
}

fn is_keyword(word: &Word) -> bool {
    ["in", "then", "else", "with", "as", "return", "for", "Arguments"].contains(&word.as_str())
}

fn mark(word: &Word) -> Option<NodeId> {
    // Coq renames a mark that is copied inside itself by appending to it, hence the end sign.
    word.as_str().strip_prefix(MARK)?.split_once('_')?.0.parse().ok()
}
