//! Gets the Equations plugin to define a function without its proofs, so that its clauses can be printed.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::prover::Reply;
use crate::syntax::{Command, words};

/// An admitted obligation would take the function as an argument, which the guard condition forbids.
pub(super) const PREPARATION: [&str; 4] = [
    "Unset Equations Derive Equations.",
    "Unset Equations Derive Eliminator.",
    "Axiom mutants_absurd : False.",
    "Local Obligation Tactic := exact (match mutants_absurd with end).",
];

/// Closes the proof that `Equations?` opens, and names the constants that hold the clauses.
pub(super) fn finish(command: &Command, mut send: impl FnMut(&str) -> Result<Reply<String>>) -> Result<Vec<String>> {
    let _ = (send("all: exact (match mutants_absurd with end).")?, send("Defined.")?);
    let latest = send("Inspect 200.")?.unwrap_or_default();
    let mut names: BTreeSet<&str> = command.names.iter().map(|name| name.text.as_str()).collect();
    let is_part = |name: &&str| ["_func", "_clause"].iter().any(|part| name.contains(part));
    for word in words(latest.as_bytes()).map(|word| word.as_str()) {
        // `Inspect` can print a name right after the type before it.
        let starts = command.names.iter().filter_map(|own| word.find(&format!("{}_", own.text)));
        names.extend(starts.map(|start| &word[start..]).filter(is_part));
    }
    Ok(names.into_iter().map(str::to_owned).collect())
}
