//! The walk that parks a REPL before an item of one file.

use std::sync::Arc;

use super::round::Round;
use super::script::steps;
use crate::digest::Digest;
use crate::error::Result;
use crate::graph::{Treatment, Unit};
use crate::mutate::Finder;
use crate::pool::Parked;
use crate::prover::{Failure, Repl, Reply};
use crate::syntax::Kind;

/// A REPL, and what we know of the file that it is in.
pub(super) struct Seat {
    pub parked: Parked,
    unit: Arc<Unit>,
    gait: Gait,
    treatments: Vec<Treatment>,
    /// For each item, a hash of what the walk sends.
    route: Vec<Digest>,
    /// With the last item before it that can change notations or names.
    finder: Option<(Option<usize>, Finder)>,
}

/// How much of the earlier items a walk sends.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gait {
    /// Only the lemmas that the file uses. An edit could use any other, so this is not for editors.
    Needed,
    Statements,
    /// Skipping proofs has failed in this file, or is not wanted.
    Proofs,
}

impl Seat {
    pub fn new(parked: Parked, unit: Arc<Unit>, gait: Gait) -> Self {
        let (treatments, route) = route(&unit, gait);
        Self { parked, unit, gait, treatments, route, finder: None }
    }

    pub fn file(&self) -> usize {
        self.unit.file
    }

    pub fn walk_to(&mut self, round: &Round, item: usize) -> Result<Reply<()>> {
        self.walk_beyond(round, item, &[])
    }

    /// It keeps as much as it has passed of the `further` route from there.
    pub fn walk_beyond(&mut self, round: &Round, item: usize, further: &[Digest]) -> Result<Reply<()>> {
        let reply = self.walk(round, item, further)?;
        if matches!(reply, Err(Failure::Rejected(_)))
            && self.gait != Gait::Proofs
            && round.job.build_of(self.unit.file).is_some()
        {
            tracing::info!(
                "walking {} with its proofs: {reply:?}",
                round.job.workspace.files[self.unit.file].path.display()
            );
            (self.gait, (self.treatments, self.route)) = (Gait::Proofs, route(&self.unit, Gait::Proofs));
            return self.walk(round, item, further);
        }
        Ok(reply)
    }

    /// The finder for `item`, before which the REPL stands.
    pub fn finder(&mut self, round: &Round, item: usize) -> Result<Reply<(&mut Finder, &mut Repl)>> {
        let keeps_syntax = |it: &crate::syntax::Item| {
            use Kind::*;
            let is_plain = matches!(
                it.command.kind,
                Definition | Type | Let | Lemma | Axiom | Variable | Declaration | Hint | Arguments | Query | Section
            );
            is_plain && it.command.notations.is_empty() && !it.proof.is_some_and(|proof| proof.has_commands)
        };
        let epoch = self.unit.document.items[..item].iter().rposition(|it| !keeps_syntax(it));
        let finder = match self.finder.take().filter(|(then, _)| *then == epoch) {
            Some((_, finder)) => finder,
            None => match Finder::new(&mut self.parked.repl, round.job.cancel)? {
                Ok(finder) => finder,
                Err(failure) => return Ok(Err(failure)),
            },
        };
        Ok(Ok((&mut self.finder.insert((epoch, finder)).1, &mut self.parked.repl)))
    }

    fn walk(&mut self, round: &Round, item: usize, further: &[Digest]) -> Result<Reply<()>> {
        let passed = match self.parked.rewind(&[&self.route[..item], further].concat()) {
            Ok(passed) => passed,
            Err(failure) => return Ok(Err(failure)),
        };
        // It stops before each definition, so that it can return there.
        for leg in Vec::from_iter(passed..item).chunk_by(|_, &next| !self.unit.item(next).is_mutable()) {
            let limit = round.job.time_limit(leg.iter().map(|&index| self.unit.cpu(index)).sum());
            let steps = leg.iter().flat_map(|&index| steps(&self.unit, index, self.treatments[index], None));
            if let Err(failure) = self.parked.repl.send_all(&Vec::from_iter(steps), limit, round.job.cancel)? {
                return Ok(Err(failure));
            }
            self.parked.passed(&self.route[leg[0]..][..leg.len()]);
        }
        Ok(Ok(()))
    }
}

fn route(unit: &Unit, gait: Gait) -> (Vec<Treatment>, Vec<Digest>) {
    let idle = if gait == Gait::Needed { unit.idle_lemmas() } else { Vec::new() };
    let leg = |item: usize| {
        let treatment = match gait {
            Gait::Proofs => Treatment::Run,
            Gait::Needed if idle[item] => Treatment::Omit,
            _ => unit.in_passing(item),
        };
        (treatment, Digest::of(steps(unit, item, treatment, None)))
    };
    (0..unit.nodes.len()).map(leg).unzip()
}
