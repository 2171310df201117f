//! One worker's REPLs, within its share of memory.

use super::Audience;
use super::joined::JOINED;
use super::round::Round;
use super::seat::{Gait, Seat};
use crate::digest::Digest;
use crate::error::Result;
use crate::pool::Parked;
use crate::prover::Reply;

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
        if self.seat.as_ref().is_some_and(|seat| seat.file() != file || !seat.parked.repl.is_alive()) {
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
