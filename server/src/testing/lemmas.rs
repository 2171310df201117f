//! Finds the user's reflection and decidability lemmas for the predicates that a statement uses.

use std::collections::BTreeSet;

use super::dialogue::{Dialogue, PREPARATION, Stoppable};
use super::library::LIB;

/// A predicate that more lemmas conclude with is too general for one of them to help.
const MOST_CANDIDATES: usize = 400;

#[derive(Default)]
pub struct Lemmas {
    searched: BTreeSet<String>,
    trusted: BTreeSet<String>,
    /// Those that rest on an axiom or an admitted proof. A false one would refute anything.
    pub unproved: BTreeSet<String>,
}

impl Lemmas {
    /// Says whether it found any new lemma.
    pub fn search(&mut self, dialogue: &mut Dialogue, predicates: Vec<String>) -> Stoppable<bool> {
        let known = self.trusted.len();
        for predicate in predicates {
            let predicate = predicate.trim_matches(['(', ')', '@']).to_owned();
            if !self.searched.insert(predicate.clone()) {
                continue;
            }
            let found = dialogue.send(format!("Search concl:{predicate}."))?.unwrap_or_default().0;
            let names: Vec<_> = found.lines().map(str::trim).filter(|line| is_name(line)).collect();
            for name in names.into_iter().take(MOST_CANDIDATES) {
                let usable = format!("{LIB}.decides_predicate (@{name}) (@{predicate})");
                if self.trusted.contains(name)
                    || dialogue.assumed.as_deref() == Some(name)
                    || dialogue.ask(&usable, PREPARATION)?.is_err()
                {
                    continue;
                }
                let list = if assumptions(dialogue, name)?.is_empty() { &mut self.trusted } else { &mut self.unproved };
                list.insert(name.to_owned());
            }
        }
        Ok(self.trusted.len() > known)
    }

    /// The trusted ones, as the library takes them.
    pub fn term(&self) -> String {
        let push = |others, name| format!("({LIB}.Value 0%nat _ (@{name}) {others})");
        self.trusted.iter().fold(format!("{LIB}.Nothing"), push)
    }
}

/// The axioms and admitted statements that `name` rests on. Primitive types and operations compute.
pub fn assumptions(dialogue: &mut Dialogue, name: &str) -> Stoppable<Vec<String>> {
    let Ok(printed) = dialogue.send(format!("Print Assumptions {name}."))? else { return Ok(vec![name.to_owned()]) };
    let listed = printed.0.lines().skip_while(|line| !line.ends_with(':')).filter(|line| !line.ends_with(':'));
    let names = listed.filter_map(|line| line.split(' ').next()).filter(|name| is_name(name));
    Ok(names.filter(|name| !name.contains("PrimInt63.")).map(str::to_owned).collect())
}

/// Our own names are left out.
fn is_name(text: &str) -> bool {
    !text.is_empty()
        && !text.contains("rocq_mutants_")
        && text.chars().all(|c| c.is_alphanumeric() || "_'.".contains(c))
}
