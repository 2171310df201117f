//! Gives a twin's names a mark, wherever they are declared or used.

use bstr::ByteSlice;
use rustc_hash::FxHashMap;

use super::script::Step;
use crate::error::Result;
use crate::process::Cancel;
use crate::prover::{Failure, Repl, Reply};
use crate::syntax::{Command, Kind, Word, WordKind, words};

/// Coq adds them to the name of a type.
const SCHEMES: [&str; 4] = ["_ind", "_rec", "_rect", "_sind"];

/// The names that have twins so far.
#[derive(Clone, Default)]
pub(super) struct Twinned<'a> {
    all: Vec<&'a str>,
    /// Among them, the inductive types and records.
    types: Vec<&'a str>,
    constructors: Vec<&'a str>,
}

/// How one item is written for one twin.
pub(super) struct Renaming<'a> {
    pub names: Twinned<'a>,
    pub twin: usize,
    /// What the item declares gets twins too.
    pub declares: bool,
}

impl<'a> Twinned<'a> {
    pub fn add(&mut self, command: &'a Command, statement: &[u8]) {
        for (index, name) in command.names.iter().enumerate() {
            self.all.push(&name.text);
            let is_type = index == 0 || statement[..name.span.start].trim_end().ends_with(b"with");
            match command.kind {
                Kind::Type if is_type => self.types.push(&name.text),
                Kind::Type if !command.has_fields(statement) => self.constructors.push(&name.text),
                _ => {}
            }
        }
    }

    /// Whether it only tells searches about goals that are one of the inductive types. No computation
    /// turns one twin of those into another, so each twin's copy fits that twin's goals alone.
    pub fn are_registered_by(&self, command: &Command, statement: &[u8]) -> bool {
        let mut rest = words(&statement[command.keyword_end..]).take_while(|word| word.kind == WordKind::Name);
        let subjects = match (command.keyword.as_str(), rest.next().map_or("", |word| word.as_str())) {
            ("Existing", "Class") | ("Hint", "Mode" | "Constructors") => &self.types,
            ("Existing", "Instance" | "Instances") => &self.constructors,
            _ => return false,
        };
        rest.all(|word| subjects.contains(&word.as_str()))
    }

    pub fn occur_in(&self, sentence: &[u8]) -> bool {
        !self.in_sentence(sentence).is_empty()
    }

    /// Whether marks could change what it does, and a control not show it.
    pub fn are_unsafe_in(&self, sentence: &[u8]) -> bool {
        if !self.all.iter().any(|name| sentence.contains_str(name)) {
            return false;
        }
        let (all, command) = (Vec::from_iter(words(sentence)), Command::read(sentence));
        let is_ours = |word: &Word| self.all.contains(&word.label());
        // A notation's variables stand in a string.
        let is_quoted = |word: &Word| word.kind == WordKind::String && self.occur_in(&word.text[1..]);
        let is_generated = |word: &Word| {
            let stems = SCHEMES.iter().filter_map(|scheme| word.label().strip_suffix(scheme));
            stems.chain(word.label().strip_prefix("Build_")).any(|stem| self.all.contains(&stem))
        };
        let names_an_argument = |three: &[Word]| three[0].is("(") && is_ours(&three[1]) && three[2].is(":=");
        let mut databases = all.iter().rev().take_while(|word| !word.is(":") && !word.is("HintDb"));
        all.iter().any(|word| is_quoted(word) || is_generated(word))
            || all.windows(3).any(names_an_argument)
            || (matches!(command.keyword.as_str(), "Hint" | "Create") && databases.any(is_ours))
            // One variable can be used by the next.
            || (command.kind != Kind::Type
                && command.names.len() > 1
                && command.names.iter().any(|name| self.all.contains(&name.text.as_str())))
    }

    fn in_sentence<'t>(&self, sentence: &'t [u8]) -> Vec<Word<'t>> {
        let is_about_modules = || {
            let command = Command::read(sentence);
            matches!(command.kind, Kind::Section | Kind::Module | Kind::ModuleExpression | Kind::End)
                || matches!(command.keyword.as_str(), "Import" | "Export")
                || command.is_require()
        };
        if !self.all.iter().any(|name| sentence.contains_str(name)) || is_about_modules() {
            return Vec::new();
        }
        words(sentence).filter(|word| word.kind == WordKind::Name && self.all.contains(&word.label())).collect()
    }
}

impl Renaming<'_> {
    /// An item's sentences for `repl`, which stands before it and tells what each name means there.
    pub fn apply<'s>(&self, steps: &[Step], repl: &mut Repl, cancel: &Cancel) -> Result<Reply<Vec<Step<'s>>>> {
        let (mut known, mut marked) = (FxHashMap::default(), Vec::new());
        for step in steps {
            let command = Command::read(step);
            // Elsewhere, the same word in the body means an earlier namesake.
            let is_recursive = command.kind == Kind::Type || command.keyword.ends_with("Fixpoint");
            let is_own = |word: &Word| {
                command.names.iter().any(|name| name.span == word.span || (is_recursive && word.is(&name.text)))
            };
            let mut chosen: Vec<Word> = words(step).filter(|word| self.declares && is_own(word)).collect();
            for word in self.names.in_sentence(step).into_iter().filter(|word| !is_own(word)) {
                if !known.contains_key(word.text) {
                    known.insert(word.text, self.has_twin(&word, repl, cancel)?);
                }
                match known[word.text] {
                    Some(has_twin) => chosen.extend(has_twin.then_some(word)),
                    None => return Ok(Err(Failure::Rejected(format!("`{}` has two meanings", word.as_str())))),
                }
            }
            chosen.sort_by_key(|word| std::cmp::Reverse(word.span.start));
            let mut text = step.to_vec();
            chosen.iter().for_each(|word| drop(text.splice(word.span.clone(), self.marked(word).into_bytes())));
            marked.push(text.into());
        }
        Ok(Ok(marked))
    }

    /// Whether the word means a [`decoy`] here. There is no telling if it also names a database of hints.
    fn has_twin(&self, word: &Word, repl: &mut Repl, cancel: &Cancel) -> Result<Option<bool>> {
        let (written, marked) = (repl.full_name(word.as_str(), cancel)?, repl.full_name(&self.marked(word), cancel)?);
        let has_twin = marked.is_some_and(|marked| written == Some(without_marks(&marked, self.twin)));
        Ok((!has_twin || !repl.has_hint_database(word.as_str(), cancel)?).then_some(has_twin))
    }

    /// After the first letter, from which Coq names hypotheses, and before the end, to which it adds `_ind`.
    fn marked(&self, word: &Word) -> String {
        let (text, label) = (word.as_str(), word.label());
        let (head, tail) = text.split_at(text.len() - label.len() + label.chars().next().map_or(0, char::len_utf8));
        format!("{head}{}{tail}", mark(self.twin))
    }
}

/// Holds the place of a name that has twins. It fits no use and no signature.
pub(super) fn decoy(name: &str) -> Vec<u8> {
    format!("Definition {name} := fun (p : Prop) (proof : p) (s : Set) (_ : s) => proof.").into_bytes()
}

pub(super) fn without_marks(text: &str, twin: usize) -> String {
    text.replace(&mark(twin), "")
}

fn mark(twin: usize) -> String {
    format!("_twin{twin}_")
}
