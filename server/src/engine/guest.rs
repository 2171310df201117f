//! A REPL in one file, apart from those that give verdicts. No process starts until it is asked
//! for, and a lost one is replaced.

use super::job::Job;
use super::round::Round;
use super::seat::{Gait, Seat};
use crate::error::Result;
use crate::process::retried;
use crate::prover::{Repl, Reply};

pub(super) struct Guest {
    /// On top of the file's own.
    flags: Vec<String>,
    gait: Gait,
    seat: Option<Seat>,
    /// Since [`Self::take_loss`], a process has been lost.
    has_loss: bool,
}

impl Guest {
    pub fn new(flags: Vec<String>, gait: Gait) -> Self {
        Self { flags, gait, seat: None, has_loss: false }
    }

    /// Stands just before the item.
    pub fn repl(&mut self, round: &Round, file: usize, item: usize) -> Result<Reply<&mut Repl>> {
        self.remove_if_lost();
        let seat = match &mut self.seat {
            Some(seat) => seat,
            empty => match round.job.start_repl(file, &self.flags)? {
                Ok(parked) => empty.insert(Seat::new(parked, round.unit(file).clone(), self.gait)),
                Err(failure) => {
                    self.has_loss |= failure.is_lost();
                    return Ok(Err(failure));
                }
            },
        };
        Ok(seat.walk_to(round, item)?.map(|()| &mut seat.parked.repl))
    }

    /// For another process that the same work needed.
    pub fn record_loss(&mut self) {
        self.has_loss = true;
    }

    pub fn replace_if_bloated(&mut self, job: &Job) {
        self.seat.take_if(|seat| seat.parked.is_bloated(job.memory_share()));
    }

    fn take_loss(&mut self) -> bool {
        self.remove_if_lost();
        std::mem::take(&mut self.has_loss)
    }

    fn remove_if_lost(&mut self) {
        self.has_loss |= self.seat.take_if(|seat| !seat.parked.repl.is_alive()).is_some();
    }
}

/// Does `work` again if it loses a process. Also tells whether the answer can be kept, which it
/// cannot after a second loss.
pub(super) fn answer<Host, T>(
    host: &mut Host,
    guest: fn(&mut Host) -> &mut Guest,
    mut work: impl FnMut(&mut Host) -> Result<T>,
) -> Result<(T, bool)> {
    guest(host).take_loss();
    retried(|| Ok((work(host)?, !guest(host).take_loss())), |(_, is_lasting)| !is_lasting)
}
