//! One worker's REPLs, and the walk that parks one before an item.

use std::sync::Arc;
use std::time::Duration;

use super::Audience;
use super::joined::JOINED;
use super::round::Round;
use super::script::{Step, steps, written_steps};
use crate::digest::Digest;
use crate::error::Result;
use crate::graph::{Treatment, Unit};
use crate::mutate::Finder;
use crate::pool::Parked;
use crate::prover::{Failure, Repl, Reply};
use crate::syntax::Kind;

pub(super) struct Worker<'a> {
    pub round: &'a Round<'a>,
    seat: Option<Seat>,
    /// For slices across files: at most one for each errand, with its file. The last used comes last.
    others: Vec<(Errand, usize, Parked)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Errand {
    /// The joined slices that start in a file.
    Joining,
    /// The overlays in a file.
    Hosting,
}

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

impl Gait {
    fn steps(self, unit: &Unit, item: usize, treatment: Treatment) -> Vec<Step<'_>> {
        if self == Self::Proofs {
            written_steps(unit, item, treatment, None)
        } else {
            steps(unit, item, treatment, None)
        }
    }
}

impl<'a> Worker<'a> {
    pub fn new(round: &'a Round<'a>) -> Self {
        Self { round, seat: None, others: Vec::new() }
    }

    /// A REPL that stands just before `item`.
    pub fn park(&mut self, file: usize, item: usize) -> Result<Reply<&mut Seat>> {
        self.park_beyond(file, item, &[])
    }

    /// The same, but it keeps as much as it has passed of the `further` route from there.
    pub fn park_beyond(&mut self, file: usize, item: usize, further: &[Digest]) -> Result<Reply<&mut Seat>> {
        let (job, unit) = (self.round.job, self.round.unit(file));
        if self.seat.as_ref().is_some_and(|seat| seat.unit.file != file || !seat.parked.repl.is_alive()) {
            self.leave();
        }
        self.others.retain(|&(errand, first, _)| errand != Errand::Joining || first == file);
        if self.seat.is_none() {
            self.make_room();
        }
        let seat = match &mut self.seat {
            Some(seat) => seat,
            empty => {
                let waiting = job.imports_key(file).and_then(|place| job.engine.pool.take(place));
                let gait = if job.engine.audience == Audience::Batch { Gait::Needed } else { Gait::Statements };
                match waiting.map_or_else(|| job.start_repl(file, &[]), |parked| Ok(Ok(parked)))? {
                    Ok(parked) => empty.insert(Seat::new(parked, unit.clone(), gait)),
                    Err(failure) => return Ok(Err(failure)),
                }
            }
        };
        Ok(seat.walk_beyond(self.round, item, further)?.map(|()| seat))
    }

    /// A REPL that can load all that a joined slice which starts in `file` requires.
    pub fn joined_repl(&mut self, file: usize) -> Result<Reply<&mut Parked>> {
        let (job, order) = (self.round.job, &self.round.job.workspace.order);
        self.other_repl(Errand::Joining, file, || {
            let mut imports = order.imports_of(&[&[file], &order.descendants[file][..]].concat());
            imports.retain(|&import| job.build_of(import).is_some());
            let path = job.workspace.files[file].path.with_file_name(format!("{JOINED}.v"));
            job.start_repl_as(&path, file, &imports, &[])
        })
    }

    /// A REPL in a later file, whose requirements are built.
    pub fn host_repl(&mut self, file: usize) -> Result<Reply<&mut Parked>> {
        let job = self.round.job;
        self.other_repl(Errand::Hosting, file, || job.start_repl(file, &[]))
    }

    fn other_repl(
        &mut self,
        errand: Errand,
        file: usize,
        start: impl FnOnce() -> Result<Reply<Parked>>,
    ) -> Result<Reply<&mut Parked>> {
        let former = self.others.extract_if(.., |other| other.0 == errand).next();
        let parked = match former.filter(|(_, then, parked)| *then == file && parked.repl.is_alive()) {
            Some((.., parked)) => Ok(parked),
            None => {
                self.make_room();
                start()?
            }
        };
        Ok(parked.map(|parked| &mut self.others.push_mut((errand, file, parked)).2))
    }

    /// To be called between definitions.
    pub fn replace_if_bloated(&mut self) {
        let share = self.round.job.memory_share();
        self.seat.take_if(|seat| seat.parked.is_bloated(share));
        self.drop_others_until(|held| held.iter().sum::<u64>() <= share);
    }

    /// Gives up the REPLs beside which one more as large would not fit in this worker's memory.
    pub fn make_room(&mut self) {
        let share = self.round.job.memory_share();
        let has_room = |held: &[u64]| held.iter().chain(held.iter().max()).sum::<u64>() <= share;
        self.drop_others_until(has_room);
        if !has_room(&self.held()) {
            self.leave();
        }
    }

    fn drop_others_until(&mut self, fits: impl Fn(&[u64]) -> bool) {
        while !self.others.is_empty() && !fits(&self.held()) {
            self.others.remove(0);
        }
    }

    /// The bytes that each REPL holds.
    fn held(&self) -> Vec<u64> {
        let all = self.others.iter().map(|(.., parked)| parked).chain(self.seat.as_ref().map(|seat| &seat.parked));
        all.map(|parked| parked.repl.usage().memory_bytes).collect()
    }

    /// An editor keeps the REPL for the next save.
    fn leave(&mut self) {
        let job = self.round.job;
        if let Some(seat) = self.seat.take().filter(|_| job.engine.audience == Audience::Editor) {
            job.engine.pool.put(seat.parked);
            job.shrink_pool();
        }
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        self.leave();
    }
}

impl Seat {
    pub fn new(parked: Parked, unit: Arc<Unit>, gait: Gait) -> Self {
        let (treatments, route) = route(&unit, gait);
        Self { parked, unit, gait, treatments, route, finder: None }
    }

    pub fn walk_to(&mut self, round: &Round, item: usize) -> Result<Reply<()>> {
        self.walk_beyond(round, item, &[])
    }

    fn walk_beyond(&mut self, round: &Round, item: usize, further: &[Digest]) -> Result<Reply<()>> {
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
            let limit = round.job.time_limit(leg.iter().map(|&index| cpu_of(&self.unit, index)).sum());
            let steps = leg.iter().flat_map(|&index| self.gait.steps(&self.unit, index, self.treatments[index]));
            if let Err(failure) = self.parked.repl.send_all(&Vec::from_iter(steps), limit, round.job.cancel)? {
                return Ok(Err(failure));
            }
            self.parked.passed(&self.route[leg[0]..][..leg.len()]);
        }
        Ok(Ok(()))
    }
}

/// What the item took in the last build that had it.
pub(super) fn cpu_of(unit: &Unit, item: usize) -> Duration {
    unit.facts(item).map_or_default(|facts| facts.cpu)
}

fn route(unit: &Unit, gait: Gait) -> (Vec<Treatment>, Vec<Digest>) {
    let idle = if gait == Gait::Needed { unit.idle_lemmas() } else { Vec::new() };
    let leg = |item: usize| {
        let treatment = match gait {
            Gait::Proofs => Treatment::Run,
            Gait::Needed if idle[item] => Treatment::Omit,
            _ => unit.in_passing(item),
        };
        (treatment, Digest::of(gait.steps(unit, item, treatment)))
    };
    (0..unit.nodes.len()).map(leg).unzip()
}
