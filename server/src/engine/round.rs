//! One consistent view of the graph. Files are linked when first needed, with the facts known then.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::Audience;
use super::build::Build;
use super::control::Controls;
use super::job::Job;
use super::workspace::with_keywords;
use crate::digest::Digest;
use crate::graph::{Health, Impact, ItemRef, Knowledge, Unit, affected_since};
use crate::syntax::{Document, Source};

/// Less than this is sooner checked than built.
const WORTH_BUILDING: Duration = Duration::from_millis(200);

pub(super) struct Round<'a> {
    pub job: &'a Job<'a>,
    pub extent: Extent,
    pub controls: Controls,
    units: Vec<OnceLock<(Digest, Arc<Unit>)>>,
    affected: OnceLock<FxHashSet<ItemRef>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Extent {
    /// A save cannot wait for `coqc`, so edited definitions are checked with the last build's facts.
    Edited,
    All,
}

/// A file's last build, with its text and its items' `check`s at the time.
type Latest = (Digest, Digest, Arc<Vec<Digest>>);

impl<'a> Round<'a> {
    pub fn new(job: &'a Job<'a>, extent: Extent) -> Self {
        Self {
            job,
            extent,
            controls: Controls::default(),
            affected: OnceLock::new(),
            units: job.builds.iter().map(|_| OnceLock::new()).collect(),
        }
    }

    /// Not to be asked before the builds of this round that the file needs are done.
    pub fn unit(&self, file: usize) -> &Arc<Unit> {
        &self.keyed_unit(file).1
    }

    pub fn units(&self, item: ItemRef) -> (&Unit, usize) {
        (self.unit(item.file()), item.item())
    }

    /// The file as it is known now, which this round does not keep.
    pub fn link(&self, file: usize) -> Arc<Unit> {
        self.linked(file).1
    }

    /// The impact of a definition on the whole project.
    pub fn impact(&self, file: usize, item: usize) -> Impact {
        let order = &self.job.workspace.order;
        let mut impact = Impact::new(self.unit(file), item);
        for &later in &order.descendants[file] {
            impact.extend(self.unit(later), &order.requires[later]);
        }
        impact
    }

    /// The files that a survivor can reach, and of which no build has told enough.
    pub fn unknown_files(&self, mutated: usize, impact: &Impact) -> Vec<usize> {
        let (job, own) = (self.job, self.unit(mutated));
        // Only its own build tells what is still rejected, and so which later files can be loaded.
        if job.build_of(mutated).is_none() && (0..own.nodes.len()).any(|item| own.health(item) == Health::Rejected) {
            return vec![mutated];
        }
        let is_unknown = |item: &ItemRef| {
            let (unit, index) = self.units(*item);
            let may_be_mended = unit.health(index) != Health::Sound && !unit.nodes[index].is_current;
            let is_new = item.file() != mutated && unit.facts(index).is_none();
            job.build_of(item.file()).is_none() && (may_be_mended || is_new)
        };
        let reached = impact.targets.iter().map(|target| target.item);
        let mut needs: Vec<usize> = reached.clone().filter(is_unknown).map(ItemRef::file).collect();
        // Their other imports are used as they are, and so have to exist.
        let imports = job.workspace.order.with_ancestors(reached.map(ItemRef::file));
        let is_apart = |&file: &usize| !job.workspace.order.sees(file, mutated);
        needs.extend(
            imports
                .into_iter()
                .filter(|file| job.builds[*file].get().is_none() && (is_apart(file) || self.unit(*file).is_unseen())),
        );
        needs.dedup();
        needs
    }

    /// The later files in which `impact` is mostly a guess from an outdated build. Building them
    /// costs less than checking all that with each mutant.
    pub fn outdated_files(&self, mutated: usize, impact: &Impact) -> Vec<usize> {
        let mut guessed: BTreeMap<usize, Duration> = BTreeMap::new();
        for target in impact.targets.iter().filter(|target| target.distance.is_none()) {
            let (unit, item) = self.units(target.item);
            if unit.file != mutated && !unit.nodes[item].is_current && self.job.builds[unit.file].get().is_none() {
                *guessed.entry(unit.file).or_default() += unit.cpu(item);
            }
        }
        let whole = |unit: &Unit| (0..unit.nodes.len()).map(|item| unit.cpu(item)).sum::<Duration>();
        guessed.retain(|&file, cpu| *cpu > WORTH_BUILDING && *cpu * 2 > whole(self.unit(file)));
        guessed.into_keys().collect()
    }

    /// Whether the request's `since`, if it has one, lets this item in. Every file has been built.
    pub fn is_affected(&self, item: ItemRef) -> bool {
        let (Some(changes), workspace) = (&self.job.request.since, &self.job.workspace) else { return true };
        let link_earlier = |(path, source): (&std::path::PathBuf, &Option<Arc<Source>>)| {
            let file = workspace.index_of(path)?;
            let source = source.clone().unwrap_or_else(|| Arc::new(Source::new(b"")));
            let document = Arc::new(Document::parse(source, self.unit(file).document.dotted.clone()));
            let ancestors: Vec<_> = workspace.order.ancestors[file].iter().map(|&it| self.unit(it).clone()).collect();
            Some(Unit::link(file, document, &Knowledge::default(), &ancestors, Digest::default()))
        };
        let find = || {
            let units: Vec<&Unit> = (0..self.units.len()).map(|file| &**self.unit(file)).collect();
            affected_since(&units, &workspace.order, &changes.iter().filter_map(link_earlier).collect::<Vec<_>>())
        };
        self.affected.get_or_init(find).contains(&item)
    }

    /// The file's latest build, if an editor may use its facts for the text as it is now.
    pub fn last_build(&self, file: usize) -> Option<(Arc<Build>, Arc<Vec<Digest>>)> {
        let engine =
            Some(self.job.engine).filter(|it| it.audience == Audience::Editor && !self.job.is_cut_off(file))?;
        let (key, _, checks): Latest = engine.cache.get(self.latest_key(file))?;
        let known =
            engine.memory.lock().builds.get(&self.job.workspace.files[file].path).filter(|it| it.key == key).cloned();
        Some((known.or_else(|| engine.cache.get(key).map(Arc::new))?, checks))
    }

    /// Whether it may block itself or later files: its text has changed since its last build, or it did so then.
    pub fn may_block(&self, file: usize) -> bool {
        let latest: Option<Latest> = self.job.engine.cache.get(self.latest_key(file));
        latest.is_some_and(|(_, text, _)| text != self.job.workspace.files[file].text)
            || self.last_build(file).is_some_and(|(build, _)| !self.job.users_of_rejected(file, &build).is_empty())
    }

    fn keyed_unit(&self, file: usize) -> &(Digest, Arc<Unit>) {
        self.units[file].get_or_init(|| self.linked(file))
    }

    fn linked(&self, file: usize) -> (Digest, Arc<Unit>) {
        let (job, source) = (self.job, &self.job.workspace.files[file]);
        let (keys, ancestors): (Vec<Digest>, Vec<Arc<Unit>>) =
            job.workspace.order.ancestors[file].iter().map(|&it| self.keyed_unit(it).clone()).unzip();
        let (build, checks_then) = match job.build_of(file) {
            Some(build) => (Some(build.clone()), None),
            None => self.last_build(file).unzip(),
        };
        let is_fresh = build.is_some() && checks_then.is_none();
        let key = Digest::of((file, source.environment, source.text, build.as_ref().map(|it| it.key), is_fresh, keys));
        let known = job.engine.memory.lock().units.get(&source.path).cloned();
        if let Some(known) = known.filter(|(then, unit)| *then == key && unit.document.source == source.document.source)
        {
            return known;
        }
        let keywords = build.iter().flat_map(|build| build.dotted.iter().cloned());
        let document = with_keywords(&source.document, keywords).unwrap_or_else(|| source.document.clone());
        let knowledge = Knowledge { facts: build.as_ref().map(|it| it.facts.clone()).unwrap_or_default(), checks_then };
        let unit = Arc::new(Unit::link(file, document, &knowledge, &ancestors, source.environment));
        if let Some(build) = build.filter(|_| is_fresh) {
            let latest: Latest = (build.key, source.text, Arc::new(unit.nodes.iter().map(|node| node.check).collect()));
            if job.engine.cache.get(self.latest_key(file)).as_ref() != Some(&latest) {
                job.engine.cache.put(self.latest_key(file), &latest);
            }
        }
        job.engine.memory.lock().units.insert(source.path.clone(), (key, unit.clone()));
        (key, unit)
    }

    fn latest_key(&self, file: usize) -> Digest {
        Digest::of(("latest", self.job.root, self.job.workspace.files[file].environment))
    }
}
