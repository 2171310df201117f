//! Tests the statements that depend on a definition, with a mutant in its place and their proofs skipped.

use std::path::Path;

use super::explanations::Inquiry;
use super::round::Round;
use super::script::{Script, Step, steps};
use super::slicer::Slicer;
use super::{Kill, Killer, Refutation};
use crate::digest::Digest;
use crate::error::Result;
use crate::explain::BUDGET;
use crate::graph::{Impact, ItemRef, Slice};
use crate::prover::{Failure, Repl};
use crate::syntax::label;
use crate::testing::{Directives, Finding, Tester, listed};

/// For one mutant. If none of these is refuted, later ones are not likely to be.
const MOST_STATEMENTS: usize = 40;

/// What testing has shown so far.
#[derive(Default)]
struct Tests {
    /// It ends the tests.
    refuted: Option<(ItemRef, Refutation)>,
    passed: usize,
    /// The first reason why a statement neither passed nor failed.
    doubt: Option<String>,
    /// Coq cannot read on.
    is_stuck: bool,
}

impl Inquiry<'_> {
    /// Whether the mutant makes a proved statement false, or only breaks a script.
    pub fn question_kill(&mut self, mutant: &[u8], killer: &Killer) -> Result<Option<Kill>> {
        let all = self.dependents(|impact| impact.lemmas);
        let files = &self.round.job.workspace.files;
        let is_killer = |it: &ItemRef| files[it.file()].path == killer.path && self.name(*it) == killer.name;
        let first = all.iter().copied().find(is_killer);
        let others = all.iter().copied().filter(|it| Some(*it) != first);
        let others: Vec<ItemRef> = others.take(MOST_STATEMENTS).collect();
        self.remembered(("kill", mutant, &killer.name, self.stamp(&all)), |inquiry| {
            let mut tests = Tests::default();
            inquiry.test(Some(mutant), first.as_slice(), &mut tests)?;
            inquiry.test(Some(mutant), &others, &mut tests)?;
            Ok(match (tests.refuted, tests.doubt) {
                (Some((_, refutation)), _) => Kill::Refuted(refutation),
                _ if first.is_none() => Kill::Unknown { reason: format!("`{}` is not a lemma", killer.name) },
                (_, Some(reason)) => Kill::Unknown { reason },
                _ if tests.passed < all.len() => {
                    Kill::Unknown { reason: format!("only {} of {} statements were tested", tests.passed, all.len()) }
                }
                _ => Kill::Brittle { statements: tests.passed },
            })
        })
    }

    /// An unproved statement that is false of the mutant, and not of the original.
    pub fn would_kill(&mut self, mutant: &[u8]) -> Result<Option<Refutation>> {
        let mut open = self.dependents(|impact| impact.unproved);
        open.truncate(MOST_STATEMENTS);
        let found = self.remembered(("would kill", mutant, self.stamp(&open)), |inquiry| {
            let mut open = open.clone();
            loop {
                let (mut mutated, mut control) = (Tests::default(), Tests::default());
                inquiry.test(Some(mutant), &open, &mut mutated)?;
                let Some((statement, refutation)) = mutated.refuted else { return Ok(None) };
                inquiry.test(None, &[statement], &mut control)?;
                if control.passed > 0 {
                    return Ok(Some(refutation));
                }
                open.retain(|&later| later > statement);
            }
        })?;
        Ok(found.flatten())
    }

    /// Those in files that are built.
    fn dependents(&self, kind: fn(Impact) -> Vec<ItemRef>) -> Vec<ItemRef> {
        let mut found = kind(self.round.impact(self.unit.file, self.item));
        found.retain(|statement| self.round.job.build_of(statement.file()).is_some());
        found
    }

    /// `statements` are in order.
    fn test(&mut self, mutant: Option<&[u8]>, statements: &[ItemRef], tests: &mut Tests) -> Result<()> {
        let (unit, definition) = (self.unit, ItemRef::new(self.unit.file, self.item));
        let (own, later) = statements.split_at(statements.partition_point(|it| it.file == definition.file));
        if !own.is_empty() && !tests.is_over() {
            let slice = self.slice(mutant, own);
            let walk = Walk { round: self.round, definition, mutant, slice: &slice, statements };
            match self.repl()? {
                Ok(repl) => walk.read(repl, unit.file, tests)?,
                Err(failure) => tests.stick(&unit.document.name(definition.item()), &failure),
            }
        }
        if later.is_empty() || tests.is_over() { Ok(()) } else { self.test_in_later_files(mutant, later, tests) }
    }

    /// Coq checks the digests of libraries, so the files on the way are compiled.
    fn test_in_later_files(&mut self, mutant: Option<&[u8]>, statements: &[ItemRef], tests: &mut Tests) -> Result<()> {
        let (round, job, definition) = (self.round, self.round.job, ItemRef::new(self.unit.file, self.item));
        let slice = self.slice(mutant, statements);
        let changed: Vec<usize> = slice.files.keys().copied().collect();
        let walk = Walk { round, definition, mutant, slice: &slice, statements };
        self.prepare()?;
        let folder = job.folder_with(job.workspace.order.imports_of(&changed))?;
        for &file in &changed {
            let (source, unit, mut script) = (&job.workspace.files[file], round.unit(file), Script::default());
            (0..slice.files[&file].len()).for_each(|item| script.add(item, walk.steps(ItemRef::new(file, item))));
            script.close_blocks(&unit.document);
            folder.write(&source.path, &script.text)?;
            let mut reply = Ok(());
            if statements.iter().any(|it| it.file() == file) {
                let flags = [&source.flags[..], &self.library.flags()].concat();
                match job.prover.repl(&folder.root, &source.path, &flags, job.cancel)? {
                    Ok(mut repl) => {
                        walk.read(&mut repl, file, tests)?;
                        reply = repl.status();
                    }
                    Err(failure) => reply = Err(failure),
                }
            }
            let is_required = job.workspace.order.descendants[file].iter().any(|later| changed.contains(later));
            if reply.is_ok() && !tests.is_over() && is_required {
                let limit = job.time_limit((0..unit.nodes.len()).map(|item| unit.cpu(item)).sum());
                reply = job.prover.compile(&folder.root, &source.path, &source.flags, Some(limit), job.cancel)?.reply;
            }
            if reply.as_ref().is_err_and(Failure::is_lost) {
                self.guest.record_loss();
            }
            reply.unwrap_or_else(|failure| tests.stick(&source.path.to_string_lossy(), &failure));
            if tests.is_over() {
                break;
            }
        }
        Ok(())
    }

    fn slice(&self, mutant: Option<&[u8]>, statements: &[ItemRef]) -> Slice {
        let mutants = Vec::from_iter(mutant.map(<[u8]>::to_vec));
        Slicer::new(ItemRef::new(self.unit.file, self.item), mutants).statements(self.round, statements)
    }

    fn name(&self, item: ItemRef) -> String {
        self.round.unit(item.file()).document.name(item.item())
    }

    fn stamp(&self, statements: &[ItemRef]) -> Digest {
        let of = |it: &ItemRef| (self.round.unit(it.file()).nodes[it.item()].meaning, directives(self.round, *it));
        Digest::of(statements.iter().map(of).collect::<Vec<_>>())
    }
}

/// One pass over a slice.
struct Walk<'a> {
    round: &'a Round<'a>,
    definition: ItemRef,
    mutant: Option<&'a [u8]>,
    slice: &'a Slice,
    statements: &'a [ItemRef],
}

impl<'a> Walk<'a> {
    fn read(&self, repl: &mut Repl, file: usize, tests: &mut Tests) -> Result<()> {
        let (job, unit) = (self.round.job, self.round.unit(file));
        let first = if file == self.slice.from.file() { self.slice.from.item() } else { 0 };
        let end = self.statements.iter().rfind(|it| it.file() == file).map_or(0, |last| last.item() + 1);
        for item in first..end {
            let (here, name) = (ItemRef::new(file, item), || unit.document.name(item));
            if self.statements.contains(&here) {
                let (sentence, name) = (&unit.document.statement(item).text, name());
                let mut tester = Tester { repl, budget: BUDGET, cancel: job.cancel };
                let finding = tester.test_statement(sentence, label(&name), &directives(self.round, here))?;
                tests.record(here, name, finding);
            }
            if tests.is_over() || item + 1 == end {
                break;
            }
            for step in self.steps(here) {
                if let Err(failure) = repl.send(&step, job.time_limit(unit.cpu(item)), job.cancel)? {
                    tests.stick(&name(), &failure);
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn steps(&self, item: ItemRef) -> Vec<Step<'a>> {
        let treatment = self.slice.files[&item.file()][item.item()];
        let mut steps = steps(self.round.unit(item.file()), item.item(), treatment, None);
        if let (Some(mutant), Some(first)) = (self.mutant.filter(|_| item == self.definition), steps.first_mut()) {
            *first = mutant.into();
        }
        steps
    }
}

impl Tests {
    fn is_over(&self) -> bool {
        self.refuted.is_some() || self.is_stuck
    }

    fn record(&mut self, item: ItemRef, lemma: String, finding: Finding) {
        match finding {
            Finding::Refuted(found) => {
                self.refuted = Some((item, Refutation { lemma, counterexample: listed(&found.bindings) }))
            }
            Finding::Passed(_) => self.passed += 1,
            Finding::Untestable { reason } => {
                _ = self.doubt.get_or_insert(format!("`{lemma}` is untestable: {reason}"))
            }
        }
    }

    fn stick(&mut self, name: &str, failure: &Failure) {
        tracing::debug!("{name} fails with its proofs skipped: {failure}");
        self.doubt.get_or_insert(format!("Coq rejects `{name}` even with other proofs skipped"));
        self.is_stuck = true;
    }
}

/// The user's generators for a statement. Conjecture testing is where faulty ones are reported.
fn directives(round: &Round, item: ItemRef) -> Directives {
    let folder = round.job.root.join(round.job.workspace.files[item.file()].path.parent().unwrap_or(Path::new("")));
    Directives::before(&round.unit(item.file()).document, item.item(), &folder).unwrap_or_default()
}
