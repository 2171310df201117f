//! Hands out a REPL parked before chosen items, for work other than mutation.

use std::path::{Path, PathBuf};

use super::job::Job;
use super::round::{Extent, Round};
use super::worker::{Gait, Seat};
use super::{Engine, Request, schedule};
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::graph::Health;
use crate::process::Cancel;
use crate::project::{Project, Settings};
use crate::prover::{Repl, Reply};
use crate::syntax::Document;
use crate::testing::TestingLibrary;

pub struct Visit<'a> {
    pub project: &'a Project,
    pub settings: &'a Settings,
    /// Relative to the root.
    pub files: &'a [PathBuf],
    /// Picks items by their document and index.
    pub select: &'a dyn Fn(&Document, usize) -> bool,
    /// For the REPL, on top of the file's own.
    pub flags: &'a [String],
    /// Run the proofs on the way instead of admitting them. Broken ones are admitted anyway.
    pub run_proofs: bool,
}

/// One chosen item.
pub struct Visited<'a> {
    pub path: &'a Path,
    pub document: &'a Document,
    pub item: usize,
    /// Changes with the meaning of its statement.
    pub key: Digest,
    /// Changes with the text of every item before it, here and in the files required.
    pub context_key: Digest,
    round: &'a Round<'a>,
    file: usize,
    guest: &'a mut Guest,
}

/// A REPL in one file, apart from those that give verdicts. No process starts until it is asked
/// for, and a lost one is replaced.
pub(super) struct Guest {
    /// On top of the file's own.
    flags: Vec<String>,
    run_proofs: bool,
    seat: Option<Seat>,
}

impl Guest {
    pub fn new(flags: Vec<String>, run_proofs: bool) -> Self {
        Self { flags, run_proofs, seat: None }
    }

    /// Stands just before the item.
    pub fn repl(&mut self, round: &Round, file: usize, item: usize) -> Result<Reply<&mut Repl>> {
        self.seat.take_if(|seat| !seat.parked.repl.is_alive());
        let seat = match &mut self.seat {
            Some(seat) => seat,
            empty => match round.job.start_repl(file, &self.flags)? {
                Ok(parked) => {
                    let gait = if self.run_proofs { Gait::Proofs } else { Gait::Statements };
                    empty.insert(Seat::new(parked, round.unit(file).clone(), gait))
                }
                Err(failure) => return Ok(Err(failure)),
            },
        };
        Ok(seat.walk_to(round, item)?.map(|()| &mut seat.parked.repl))
    }

    pub fn is_alive(&self) -> bool {
        self.seat.as_ref().is_some_and(|seat| seat.parked.repl.is_alive())
    }

    pub fn replace_if_bloated(&mut self, job: &Job) {
        self.seat.take_if(|seat| seat.parked.is_bloated(job.memory_share()));
    }
}

impl Visited<'_> {
    /// Stands just before the item, each time that it is asked for.
    pub fn repl(&mut self) -> Result<Reply<&mut Repl>> {
        self.guest.repl(self.round, self.file, self.item)
    }

    /// The same, once it can load the testing library.
    pub(super) fn repl_with(&mut self, library: &TestingLibrary) -> Result<Reply<&mut Repl>> {
        self.round.job.engine.install(library, self.round.job.cancel)?;
        self.repl()
    }

    pub fn recall<T: serde::de::DeserializeOwned>(&self, key: Digest) -> Option<T> {
        self.round.job.engine.cache.get(key)
    }

    pub fn remember(&self, key: Digest, value: &impl serde::Serialize) {
        self.round.job.engine.cache.put(key, value);
    }
}

impl Engine {
    /// Builds what it must, then calls `visitor` for each chosen item that Coq accepts, in order.
    pub fn visit(
        &mut self,
        visit: &Visit,
        cancel: &Cancel,
        visitor: &mut dyn FnMut(Visited) -> Result<()>,
    ) -> Result<()> {
        let request = Request { settings: visit.settings.clone(), ..Request::default() };
        let job = Job::new(self, visit.project, &request, cancel, &|_| {})?;
        let chosen = |document: &Document| {
            (0..document.items.len()).filter(|&item| (visit.select)(document, item)).collect::<Vec<_>>()
        };
        let mut files: Vec<usize> = visit.files.iter().filter_map(|path| job.workspace.index_of(path)).collect();
        files.retain(|&file| !chosen(&job.workspace.files[file].document).is_empty());
        let round = Round::new(&job, Extent::All);
        schedule::run(&round, &[], &files)?;
        for file in files {
            if let Some(Err(cause)) = job.builds[file].get() {
                return Err(Error::Unbuildable(cause.clone()));
            }
            let (unit, mut guest) = (round.unit(file), Guest::new(visit.flags.to_vec(), visit.run_proofs));
            for item in chosen(&unit.document).into_iter().filter(|&item| unit.health(item) != Health::Rejected) {
                let before: Vec<Digest> = unit.nodes[..item].iter().map(|node| node.identity).collect();
                visitor(Visited {
                    path: &job.workspace.files[file].path,
                    document: &unit.document,
                    item,
                    key: unit.nodes[item].meaning,
                    context_key: Digest::of((job.imports_key(file), before)),
                    round: &round,
                    file,
                    guest: &mut guest,
                })?;
            }
        }
        Ok(())
    }
}
