//! Values from a QuickChick generator, run by QuickChick.

use std::path::PathBuf;

use super::Budget;
use super::attach::list;
use super::dialogue::{Dialogue, PREPARATION, Stop, Stoppable};
use super::directives::fragment;
use crate::prover::Toolchain;

/// `Sample` draws once at each of this many sizes.
const SIZES: u64 = 11;
const MOST_PER_SIZE: u64 = 1000;

/// Where it is installed beside this Coq.
pub fn find_quickchick(toolchain: &Toolchain) -> Option<PathBuf> {
    Some(toolchain.library.join("user-contrib/QuickChick")).filter(|folder| folder.is_dir())
}

/// Random values at each size, as their `Show` instance writes them.
pub fn sample(dialogue: &mut Dialogue, generator: &str, budget: &Budget) -> Stoppable<Vec<Vec<String>>> {
    let count = budget.random.div_ceil(SIZES).clamp(1, MOST_PER_SIZE);
    let printed = dialogue.aside(|dialogue| {
        // Named first, since the import may hide the user's names.
        dialogue.require(format!("Definition rocq_mutants_generator := ({generator})."))?;
        dialogue.require("From QuickChick Require Import QuickChick.")?;
        dialogue.require(format!("Extract Constant newRandomSeed => \"(Random.State.make [|{}|])\".", budget.seed))?;
        let sentence = format!("Sample (vectorOf {count}%nat rocq_mutants_generator).");
        Ok(dialogue.send_within(sentence, budget.time + PREPARATION)??.0)
    })?;
    let rows = printed.find("\n[[").and_then(|start| elements(&printed[start + 1..]));
    let terms = |row: &&str| {
        let term = |shown| fragment(&without_brackets(shown)?).ok();
        elements(row)?.into_iter().map(term).collect::<Option<Vec<_>>>()
    };
    let rows: Option<Vec<_>> = rows.and_then(|rows| rows.iter().map(terms).collect());
    rows.ok_or_else(|| Stop::Untestable("QuickChick's samples do not show as Coq terms".to_owned()))
}

/// The elements of the list `[a; b]` that `text` starts with.
fn elements(text: &str) -> Option<Vec<&str>> {
    let (inside, _) = enclosed(text)?;
    let mut depth = 0;
    let pieces = inside.split(|c| {
        depth += i32::from("[({".contains(c)) - i32::from("])}".contains(c));
        c == ';' && depth == 0
    });
    Some(pieces.map(str::trim).filter(|piece| !piece.is_empty()).collect())
}

/// What the bracket that `text` starts with encloses, and what follows it.
fn enclosed(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('[')?;
    let mut depth = 1;
    text.split_once(|c| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        depth == 0
    })
}

/// The user may not have the bracket notation for lists, or may have another.
fn without_brackets(term: &str) -> Option<String> {
    let Some(start) = term.find('[') else { return Some(term.to_owned()) };
    let inner: Option<Vec<_>> = elements(&term[start..])?.into_iter().map(without_brackets).collect();
    Some(format!("{} {} {}", &term[..start], list(&inner?), without_brackets(enclosed(&term[start..])?.1)?))
}
