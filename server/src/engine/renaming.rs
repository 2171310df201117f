//! Gives a twin's names a mark, wherever they are declared or used.

use std::cell::RefCell;
use std::rc::Rc;

use bstr::ByteSlice;
use rustc_hash::FxHashMap;

use super::script::Step;
use super::twinned::Twinned;
use crate::error::Result;
use crate::process::Cancel;
use crate::prover::{Failure, Repl, Reply};
use crate::syntax::{Command, Kind, Word, words};

/// How one item is written for one twin.
pub(super) struct Renaming {
    pub names: Rc<Twinned>,
    pub lookups: Rc<Lookups>,
    pub twin: usize,
    /// What the item declares gets twins too.
    pub declares: bool,
}

/// What Coq has said of one item's words. All twins declare the same names, so it holds for each.
#[derive(Default)]
pub(super) struct Lookups {
    has_twin: Answers,
    is_tactic_or_database: Answers,
}

#[derive(Default)]
struct Answers(RefCell<FxHashMap<String, bool>>);

impl Renaming {
    /// An item's sentences for `repl`, which stands before it and tells what each name means there.
    pub fn apply<'s>(&self, steps: &[Step], repl: &mut Repl, cancel: &Cancel) -> Result<Reply<Vec<Step<'s>>>> {
        let mut marked = Vec::new();
        for step in steps {
            let command = Command::read(step);
            let is_recursive = command.is_recursive(step);
            let is_own = |word: &Word| {
                command.names.iter().any(|name| name.span == word.span || (is_recursive && word.is(&name.text)))
            };
            let mut chosen: Vec<Word> = words(step).filter(|word| self.declares && is_own(word)).collect();
            for word in self.names.in_sentence(step).into_iter().filter(|word| !is_own(word)) {
                if !self.has_twin(&word, repl, cancel)? {
                    continue;
                }
                if can_hold_tactics(&command, step) && self.is_tactic_or_database(&word, repl, cancel)? {
                    return Ok(Err(Failure::Rejected(format!("`{}` has two meanings", word.as_str()))));
                }
                chosen.push(word);
            }
            chosen.sort_by_key(|word| std::cmp::Reverse(word.span.start));
            let mut text = step.to_vec();
            chosen.iter().for_each(|word| drop(text.splice(word.span.clone(), self.marked(word).into_bytes())));
            marked.push(text.into());
        }
        Ok(Ok(marked))
    }

    /// Whether the word means a [`decoy`] here.
    fn has_twin(&self, word: &Word, repl: &mut Repl, cancel: &Cancel) -> Result<bool> {
        self.lookups.has_twin.about(word, || {
            let (written, marked) = (repl.locate(word.as_str(), cancel)?, repl.locate(&self.marked(word), cancel)?);
            Ok(marked.full_name().is_some_and(|marked| written.full_name() == Some(&without_marks(marked, self.twin))))
        })
    }

    fn is_tactic_or_database(&self, word: &Word, repl: &mut Repl, cancel: &Cancel) -> Result<bool> {
        self.lookups.is_tactic_or_database.about(word, || {
            Ok(repl.has_tactic(word.as_str(), cancel)? || repl.has_hint_database(word.as_str(), cancel)?)
        })
    }

    /// After the first letter, from which Coq names hypotheses, and before the end, to which it adds `_ind`.
    fn marked(&self, word: &Word) -> String {
        let (text, label) = (word.as_str(), word.label());
        let (head, tail) = text.split_at(text.len() - label.len() + label.chars().next().map_or(0, char::len_utf8));
        format!("{head}{}{tail}", mark(self.twin))
    }
}

impl Answers {
    fn about(&self, word: &Word, ask: impl FnOnce() -> Result<bool>) -> Result<bool> {
        let mut known = self.0.borrow_mut();
        if !known.contains_key(word.as_str()) {
            known.insert(word.as_str().to_owned(), ask()?);
        }
        Ok(known[word.as_str()])
    }
}

/// Holds the place of a name that `command` declares, for as long as that is in scope. It fits no use and no signature.
pub(super) fn decoy(name: &str, command: &Command, statement: &[u8]) -> Vec<u8> {
    let locality = if command.is_local(statement) { "Local " } else { "" };
    let keyword = if command.kind == Kind::Notation { &command.keyword } else { "Definition" };
    format!("{locality}{keyword} {name} := (fun (p : Prop) (proof : p) (s : Set) (_ : s) => proof).").into_bytes()
}

pub(super) fn without_marks(text: &str, twin: usize) -> String {
    text.replace(&mark(twin), "")
}

fn mark(twin: usize) -> String {
    format!("_twin{twin}_")
}

fn can_hold_tactics(command: &Command, sentence: &[u8]) -> bool {
    use Kind::*;
    !matches!(command.kind, Definition | Type | Let | Lemma | Axiom | Variable | Notation | Arguments)
        || sentence.contains_str("ltac")
}
