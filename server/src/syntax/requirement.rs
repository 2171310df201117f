//! Reads and writes a `Require` without filters.

use super::{Document, WordKind, words};

pub struct Requirement<'a> {
    prefix: Option<&'a str>,
    /// `Import`, `Export` or nothing.
    pub mode: &'a str,
    pub names: Vec<&'a str>,
}

impl Document {
    pub fn requirement(&self, item: usize) -> Option<Requirement<'_>> {
        self.items[item].command.is_require().then(|| Requirement::read(&self.statement(item).text))?
    }

    pub fn has_plain_requires(&self) -> bool {
        let mut requires = (0..self.items.len()).filter(|&item| self.items[item].command.is_require());
        requires.all(|item| self.requirement(item).is_some())
    }
}

impl<'a> Requirement<'a> {
    fn read(text: &'a [u8]) -> Option<Self> {
        let all = words(text.strip_suffix(b".")?).map(|word| (word.kind == WordKind::Name).then(|| word.as_str()));
        let all: Vec<&str> = all.collect::<Option<_>>()?;
        let (prefix, rest) = match &all[..] {
            ["From", prefix, "Require", rest @ ..] => (Some(*prefix), rest),
            ["Require", rest @ ..] => (None, rest),
            _ => return None,
        };
        let (mode, names) = match rest {
            [mode @ ("Import" | "Export"), names @ ..] => (*mode, names),
            _ => ("", rest),
        };
        Some(Self { prefix, mode, names: names.to_vec() })
    }

    /// Whether one of its names can stand for this logical one.
    pub fn names_library(&self, name: &str, library: &str) -> bool {
        let rest = self.prefix.map_or(Some(library), |prefix| library.strip_prefix(prefix)?.strip_prefix('.'));
        rest.is_some_and(|rest| format!(".{rest}").ends_with(&format!(".{name}")))
    }

    /// The same command for other names, in another mode.
    pub fn of(&self, names: &[&str], mode: &str) -> String {
        let from = self.prefix.map_or_default(|prefix| format!("From {prefix} "));
        format!("{from}Require {mode} {}.", names.join(" "))
    }
}
