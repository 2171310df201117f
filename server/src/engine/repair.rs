//! Finds the items of a file in progress that fail without any mutant.

use std::time::Duration;

use super::job::Job;
use super::script::steps_of;
use crate::error::Result;
use crate::graph::{Health, Treatment, Unit};
use crate::prover::{Failure, Repl, Reply};
use crate::syntax::{Kind, ProofEnd};

/// In an editor, the CPU time after which a whole file is searched for a proof that loops.
pub(super) const FILE_LIMIT: Duration = Duration::from_mins(10);
/// The CPU time after which an unmutated sentence counts as looping.
const SENTENCE_LIMIT: Duration = Duration::from_mins(1);

/// Each item's health, or where and why the file cannot be loaded.
type Examined = std::result::Result<Vec<Health>, (String, Failure)>;

/// With `trust`, items that nothing has touched since the last build are not run again.
pub(super) fn examine(job: &Job, unit: &Unit, trust: bool) -> Result<Examined> {
    let document = &unit.document;
    let path = job.workspace.files[unit.file].path.display();
    let mut parked = match job.start_repl(unit.file, &[])? {
        Ok(parked) => parked,
        Err(failure) => return Ok(Err((path.to_string(), failure))),
    };
    let last_obligation = document.items.iter().rposition(|item| item.command.kind == Kind::Obligation);
    let mut found = Vec::new();
    for (index, item) in document.items.iter().enumerate() {
        let known = unit.facts(index).filter(|_| trust && unit.nodes[index].is_current);
        let treatment = if known.is_some() { unit.in_passing(index) } else { Treatment::Run };
        let best = known.map_or(Health::Sound, |facts| facts.health);
        let may_stay_open = !item.command.program || last_obligation > Some(index);
        let mut cause = None;
        let mut health = Health::Rejected;
        for tried in [Health::Sound, Health::BrokenProof] {
            let is_possible = match tried {
                Health::Sound => best == Health::Sound && item.proof_end() != Some(ProofEnd::Missing),
                _ => item.proof.is_some() || item.command.program,
            };
            if is_possible {
                let using = known.and_then(|facts| facts.using.as_deref());
                let steps = steps_of(document, index, (treatment, tried, using), None);
                match attempt(job, &mut parked.repl, &steps, may_stay_open)? {
                    Ok(()) => health = tried,
                    Err(failure) => cause = Some(failure),
                }
            }
            if health != Health::Rejected {
                break;
            }
        }
        let is_fatal = health == Health::Rejected && (item.command.is_structure() || !parked.repl.is_alive());
        if let Some(failure) = cause.filter(|_| is_fatal) {
            let line = document.source.line(document.statement(index).span.start);
            return Ok(Err((format!("{path}:{line}"), failure)));
        }
        found.push(health);
    }
    Ok(Ok(found))
}

/// A failure leaves the REPL where it was.
fn attempt(job: &Job, repl: &mut Repl, steps: &[super::script::Step], may_stay_open: bool) -> Result<Reply<()>> {
    let before = repl.state();
    let mut reply = Ok(());
    for step in steps {
        if reply.is_ok() {
            reply = repl.send(step, SENTENCE_LIMIT, job.cancel)?.map(drop);
        }
    }
    if reply.is_ok() && !may_stay_open {
        reply =
            repl.open_obligations(job.cancel)?.and_then(|open| open.map_or(Ok(()), |it| Err(Failure::Rejected(it))));
    }
    Ok(if reply.is_ok() { reply } else { repl.back_to(before).and(reply) })
}
