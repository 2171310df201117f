//! Hands out a REPL parked before chosen items, for work other than mutation.

use std::path::{Path, PathBuf};

use super::job::Job;
use super::round::{Round, Scope};
use super::worker::Seat;
use super::{Engine, Request, schedule};
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::graph::Health;
use crate::process::Cancel;
use crate::project::{Project, Settings};
use crate::prover::{Repl, Reply};
use crate::syntax::Document;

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
    visit: &'a Visit<'a>,
    file: usize,
    seat: &'a mut Option<Seat>,
}

impl Visited<'_> {
    /// Stands just before the item, each time that it is asked for. No process starts until then,
    /// and a lost one is replaced.
    pub fn repl(&mut self) -> Result<Reply<&mut Repl>> {
        self.seat.take_if(|seat| !seat.parked.repl.is_alive());
        let seat = match self.seat {
            Some(seat) => seat,
            None => match self.round.job.start_repl(self.file, self.visit.flags)? {
                Ok(parked) => {
                    self.seat.insert(Seat::new(parked, self.round.unit(self.file).clone(), self.visit.run_proofs))
                }
                Err(failure) => return Ok(Err(failure)),
            },
        };
        Ok(seat.walk_to(self.round, self.item)?.map(|()| &mut seat.parked.repl))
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
        let round = Round::new(&job, Scope::All);
        schedule::run(&round, &[], &files)?;
        for file in files {
            if let Some(Err(cause)) = job.builds[file].get() {
                return Err(Error::Unbuildable(cause.clone()));
            }
            let (unit, mut seat) = (round.unit(file), None);
            for item in chosen(&unit.document).into_iter().filter(|&item| unit.health(item) != Health::Rejected) {
                let before: Vec<Digest> = unit.nodes[..item].iter().map(|node| node.identity).collect();
                visitor(Visited {
                    path: &job.workspace.files[file].path,
                    document: &unit.document,
                    item,
                    key: unit.nodes[item].meaning,
                    context_key: Digest::of((job.imports_key(file), before)),
                    round: &round,
                    visit,
                    file,
                    seat: &mut seat,
                })?;
            }
        }
        Ok(())
    }
}
