//! Hands out a REPL parked before chosen items, for work other than mutation.

use std::path::{Path, PathBuf};

use super::guest::{self, Guest};
use super::job::Job;
use super::round::{Extent, Round};
use super::seat::Gait;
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
    /// Changes with the text of every item before it, here and in the files required.
    pub context_key: Digest,
    round: &'a Round<'a>,
    file: usize,
    guest: &'a mut Guest,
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

    /// See [`guest::answer`].
    pub(super) fn answer<T>(&mut self, work: impl FnMut(&mut Self) -> Result<T>) -> Result<(T, bool)> {
        guest::answer(self, |visited| visited.guest, work)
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
            let gait = if visit.run_proofs { Gait::Proofs } else { Gait::Statements };
            let (unit, mut guest) = (round.unit(file), Guest::new(visit.flags.to_vec(), gait));
            for item in chosen(&unit.document).into_iter().filter(|&item| unit.health(item) != Health::Rejected) {
                let before: Vec<Digest> = unit.nodes[..item].iter().map(|node| node.identity).collect();
                visitor(Visited {
                    path: &job.workspace.files[file].path,
                    document: &unit.document,
                    item,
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
