//! The names that have twins, and what the text alone tells of their uses.

use bstr::ByteSlice;

use super::script::Step;
use crate::syntax::{Command, Kind, PRINCIPLE_SUFFIXES, Word, WordKind, without_number, words};

/// Tactics put them before the name of a variable.
const HYPOTHESES: [&str; 3] = ["", "IH", "Heq"];

#[derive(Clone, Default)]
pub(super) struct Twinned {
    all: Vec<String>,
    /// Among them, the inductive types and records.
    types: Vec<String>,
    constructors: Vec<String>,
}

impl Twinned {
    pub fn add(&mut self, command: &Command, statement: &[u8]) {
        for (index, name) in command.names.iter().enumerate() {
            self.all.push(name.text.clone());
            let is_type = index == 0 || statement[..name.span.start].trim_end().ends_with(b"with");
            match command.kind {
                Kind::Type if is_type => self.types.push(name.text.clone()),
                Kind::Type if !command.has_fields(statement) => self.constructors.push(name.text.clone()),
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
        rest.all(|word| subjects.iter().any(|subject| word.is(subject)))
    }

    pub fn occur_in(&self, sentence: &[u8]) -> bool {
        !self.in_sentence(sentence).is_empty()
    }

    pub fn in_sentence<'t>(&self, sentence: &'t [u8]) -> Vec<Word<'t>> {
        if !self.are_spelled_in(sentence) || is_about_modules(&Command::read(sentence)) {
            return Vec::new();
        }
        words(sentence).filter(|word| word.kind == WordKind::Name && self.has(word.label())).collect()
    }

    /// Whether marks could change what an item does, and a control not show it.
    pub fn are_unsafe_in(&self, item: &[Step]) -> bool {
        let Some((statement, script)) = item.split_first() else { return false };
        let is_stated = |word: &Word| words(statement).any(|stated| stated.text == word.text);
        item.iter().any(|sentence| self.are_unsafe_in_sentence(sentence))
            || script.iter().flat_map(|step| words(step)).any(|word| self.can_lend_name_to(&word) && !is_stated(&word))
    }

    fn are_unsafe_in_sentence(&self, sentence: &[u8]) -> bool {
        if !self.are_spelled_in(sentence) {
            return false;
        }
        let (all, command) = (Vec::from_iter(words(sentence)), Command::read(sentence));
        let is_ours = |word: &Word| self.has(word.label());
        // A notation's variables stand in a string.
        let is_quoted = |word: &Word| word.kind == WordKind::String && self.occur_in(&word.text[1..]);
        let is_generated = |word: &Word| {
            let stems = PRINCIPLE_SUFFIXES.iter().filter_map(|scheme| word.label().strip_suffix(scheme));
            stems.chain(word.label().strip_prefix("Build_")).any(|stem| self.has(stem))
        };
        let names_an_argument =
            |[open, name, sign]: &[Word; 3]| open.is("(") && is_ours(name) && sign.text.starts_with(b":=");
        let mut databases = all.iter().rev().take_while(|word| !word.is(":") && !word.is("HintDb"));
        let is_unsafe_command = match command.keyword.as_str() {
            "Hint" | "Create" => databases.any(is_ours),
            // Coq names what they declare after their subject.
            "Scheme" | "Derive" if command.body_sign.is_none() && command.names.is_empty() => all.iter().any(is_ours),
            // A filter would import the decoy alone.
            "Import" | "Export" | "Require" | "From" => all.iter().any(|word| word.depth > 0 && is_ours(word)),
            // One variable can be used by the next.
            _ => {
                command.kind != Kind::Type
                    && command.names.len() > 1
                    && command.names.iter().any(|it| self.has(&it.text))
            }
        };
        is_unsafe_command
            || all.iter().any(|word| is_quoted(word) || is_generated(word))
            || all.array_windows().any(names_an_argument)
    }

    /// Whether a tactic could have named a hypothesis so after a marked field or variable, as in `low0` or `IHn`.
    fn can_lend_name_to(&self, word: &Word) -> bool {
        let mut stems = HYPOTHESES.iter().filter_map(|prefix| without_number(word.as_str()).strip_prefix(prefix));
        stems.any(|stem| self.all.iter().any(|name| without_number(name) == stem)) && !self.has(word.as_str())
    }

    fn are_spelled_in(&self, sentence: &[u8]) -> bool {
        self.all.iter().any(|name| sentence.contains_str(name))
    }

    fn has(&self, name: &str) -> bool {
        self.all.iter().any(|ours| ours == name)
    }
}

fn is_about_modules(command: &Command) -> bool {
    matches!(command.kind, Kind::Section | Kind::Module | Kind::ModuleExpression | Kind::End)
        || matches!(command.keyword.as_str(), "Import" | "Export")
        || command.is_require()
}
