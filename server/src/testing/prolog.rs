//! Values from a Prolog predicate, run by SWI-Prolog.

use std::fs;

use super::Budget;
use super::dialogue::{Dialogue, PREPARATION, Stop, Stoppable, joined_lines};
use crate::error::AtPath;
use crate::process::{Ending, Invocation, Launcher, Priority, find_program};

const DRIVER: &str = include_str!("enumerate.pl");
const LAST_SIZE: u32 = 20;
/// Coq reads some thousands of values a second.
const MOST_VALUES: u64 = 50_000;

/// Every value of each size from 0, as Coq terms, for as many sizes as the budget allows.
pub fn enumerate(dialogue: &Dialogue, program: &[u8], predicate: &str, budget: &Budget) -> Stoppable<Vec<Vec<String>>> {
    let swipl = find_program("swipl", "Prolog generators").map_err(|error| Stop::Untestable(error.to_string()))?;
    let scratch = tempfile::tempdir_in(dialogue.repl.folder()).at(dialogue.repl.folder())?;
    for (name, text) in [("enumerate.pl", DRIVER.as_bytes()), ("generator.pl", program)] {
        fs::write(scratch.path().join(name), text).at(scratch.path())?;
    }
    let (last, room) = budget.size.map_or((LAST_SIZE, budget.cases), |size| (size, MOST_VALUES));
    let invocation = Invocation::new(swipl)
        .args(["-f", "none", "--no-packs", "--on-error=halt", "-q", "enumerate.pl", "--"])
        .args([predicate.to_owned(), last.to_string(), room.to_string()])
        .within_memory(dialogue.repl.memory_limit())
        .in_folder(scratch.path());
    let launcher = Launcher::new(Some(scratch.path()), Priority::Normal);
    let finished = launcher.try_run(&invocation, Some(budget.time.max(PREPARATION)), dialogue.cancel)?;
    let printed = String::from_utf8_lossy(&finished.stdout);
    let complete = printed.split_inclusive("#\n").filter_map(|row| row.strip_suffix("#\n"));
    let rows: Vec<Vec<String>> = complete.map(|row| row.lines().map(str::to_owned).collect()).collect();
    let refuse = |reason: String| Err(Stop::Untestable(reason));
    match finished.ending {
        Ending::Exited(0) if rows.len() <= budget.size.unwrap_or(0) as usize => {
            refuse(format!("`{predicate}` has more than {room} solutions up to size {}", rows.len()))
        }
        Ending::Exited(0) => Ok(rows),
        Ending::OutOfTime => refuse(format!("`{predicate}` ran out of time at size {}", rows.len())),
        Ending::OutOfMemory => refuse(format!("`{predicate}` needed more than the `memory` setting allows")),
        Ending::Crashed | Ending::Stalled => refuse("SWI-Prolog stalled, or a signal ended it".to_owned()),
        Ending::Exited(_) => {
            let folder = format!("{}/", scratch.path().display());
            let complaint = String::from_utf8_lossy(&finished.stderr).replace(&folder, "").replace("ERROR:", "");
            refuse(format!("SWI-Prolog says: {}", joined_lines(&complaint)))
        }
    }
}
