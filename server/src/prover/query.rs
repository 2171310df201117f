//! Questions about the state that a REPL is in.

use super::{Repl, Reply};
use crate::error::Result;
use crate::process::Cancel;
use crate::syntax::Grammar;

/// The words with which the answers of `Locate` start.
const ANSWERS: [&str; 6] = ["Constant", "Constructor", "Inductive", "Notation", "Abbreviation", "Variable"];

/// What a name stands for, with its full name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Located {
    Constant(String),
    Constructor(String),
    Inductive(String),
    Abbreviation(String),
    Other,
}

impl Located {
    pub fn full_name(&self) -> Option<&str> {
        match self {
            Self::Constant(full) | Self::Constructor(full) | Self::Inductive(full) | Self::Abbreviation(full) => {
                Some(full)
            }
            Self::Other => None,
        }
    }
}

impl Repl {
    pub fn grammar(&mut self, cancel: &Cancel) -> Result<Reply<Grammar>> {
        Ok(self.ask(b"Print Grammar constr.", cancel)?.map(|printed| Grammar::read(&printed)))
    }

    pub fn locate(&mut self, name: &str, cancel: &Cancel) -> Result<Located> {
        let printed = self.ask(format!("Locate Term {name}.").as_bytes(), cancel)?.unwrap_or_default();
        let fields: Vec<&str> = printed.split_whitespace().take(2).collect();
        Ok(match fields[..] {
            // Coq also lists what the name would mean if it were qualified further.
            _ if !reaches(&printed, name) => Located::Other,
            ["Constant", full] => Located::Constant(full.to_owned()),
            ["Constructor", full] => Located::Constructor(full.to_owned()),
            ["Inductive", full] => Located::Inductive(full.to_owned()),
            ["Notation" | "Abbreviation", full] => Located::Abbreviation(full.to_owned()),
            _ => Located::Other,
        })
    }

    /// Whether `name` alone is a tactic. Those that are part of the grammar cannot be located.
    pub fn has_tactic(&mut self, name: &str, cancel: &Cancel) -> Result<bool> {
        Ok(self.ask(format!("Succeed Ltac mutants_probe := try {name}.").as_bytes(), cancel)?.is_ok())
    }

    /// For searches or for rewriting.
    pub fn has_hint_database(&mut self, name: &str, cancel: &Cancel) -> Result<bool> {
        let mut exists = |command: &str| Ok(self.ask(format!("{command} {name}.").as_bytes(), cancel)?.is_ok());
        Ok(!name.contains('.') && (exists("Print HintDb")? || exists("Print Rewrite HintDb")?))
    }

    /// The REPL accepts open obligations that `coqc` rejects at the end of the file.
    pub fn open_obligations(&mut self, cancel: &Cancel) -> Result<Reply<Option<String>>> {
        let reply = self.ask(b"Obligations.", cancel)?;
        Ok(reply.map(|printed| Some(printed.trim().to_owned()).filter(|text| text.contains("Obligation"))))
    }
}

/// Whether `name` is at least as qualified as the shortest name of the first answer.
fn reaches(printed: &str, name: &str) -> bool {
    let first = printed.split_whitespace().skip(1).take_while(|field| !ANSWERS.contains(field));
    let shortest = first.skip_while(|&field| field != "context").nth(2);
    shortest.is_none_or(|shortest| name.ends_with(shortest.trim_end_matches(')')))
}
