//! Gathers the items of a slice: those that Coq needs, and among them those that can appear in a goal.

use bstr::ByteSlice;
use rustc_hash::FxHashSet;

use super::cue::Cue;
use super::outline::Foreign;
use super::unit::Edge;
use super::{ItemRef, Purpose, Slice, Treatment, Unit};
use crate::syntax::Kind;

pub(super) struct Sight<'a> {
    /// By the file's number.
    files: Vec<Option<FileSight<'a>>>,
    /// Nothing before it is followed.
    horizon: ItemRef,
    /// The installed constants that can appear in a goal.
    foreign: FxHashSet<Foreign>,
}

#[derive(Clone)]
struct FileSight<'a> {
    unit: &'a Unit,
    treatments: Vec<Treatment>,
    in_goals: Vec<bool>,
}

impl<'a> Sight<'a> {
    pub fn new(purpose: &Purpose<'a>, horizon: ItemRef) -> Self {
        let mut files = vec![None; purpose.read.last().map_or(0, |(unit, _)| unit.file + 1)];
        for &unit in purpose.read.iter().map(|(unit, _)| unit).chain(&purpose.loaded) {
            let items = unit.nodes.len();
            files[unit.file] =
                Some(FileSight { unit, treatments: vec![Treatment::Omit; items], in_goals: vec![false; items] });
        }
        let mut sight = Self { files, horizon, foreign: FxHashSet::default() };
        purpose.run.iter().for_each(|&item| sight.keep(item, Treatment::Run));
        purpose.stated.iter().for_each(|&item| sight.keep(item, Treatment::Admit));
        sight
    }

    /// Keeps all that it needs, too.
    pub fn keep(&mut self, item: ItemRef, least: Treatment) {
        let mut pending = vec![(item, least)];
        while let Some((item, least)) = pending.pop() {
            let Some(file) = self.files[item.file()].as_mut().filter(|_| item >= self.horizon) else { continue };
            if file.treatments[item.item()] >= least {
                continue;
            }
            let treatment = if least == Treatment::Run { least } else { file.unit.in_passing(item.item()) };
            file.treatments[item.item()] = treatment;
            let node = &file.unit.nodes[item.item()];
            let edges = node.edges.iter().filter(|edge| !node.only_copies(edge));
            let edges = edges.map(|edge| (edge.to, edge.is_needed()));
            let block = node.block.map(|opener| (ItemRef::new(item.file(), opener), true));
            let needs = edges.chain(node.aids.iter().copied()).chain(block);
            let needs = needs.filter(|&(_, by_statement)| by_statement || treatment == Treatment::Run);
            pending.extend(needs.filter(|_| treatment != Treatment::Omit).map(|(to, _)| (to, Treatment::Admit)));
        }
    }

    /// For an item that is checked: whatever it names or used can appear in its goals.
    pub fn look_into(&mut self, item: ItemRef) {
        let Some(unit) = self.files[item.file()].as_ref().map(|file| file.unit) else { return };
        self.foreign.extend(unit.facts(item.item()).iter().flat_map(|facts| &facts.hidden.foreign));
        self.see(unit.nodes[item.item()].edges.iter().map(|edge| edge.to).chain([item]).collect());
    }

    /// Keeps the item if one of its cues is met.
    pub fn wakes(&mut self, item: ItemRef, cues: &[Cue], any_foreign: bool) -> bool {
        let holds = |groups: &[Vec<ItemRef>], qualifies: fn(&FileSight, usize) -> bool| {
            let any = |it: &ItemRef| self.files[it.file()].as_ref().is_some_and(|file| qualifies(file, it.item()));
            groups.iter().all(|group| group.iter().any(any))
        };
        let is_met = |cue: &Cue| {
            holds(&cue.present, |file, item| file.treatments[item] != Treatment::Omit)
                && holds(&cue.in_goals, |file, item| file.in_goals[item])
                && (any_foreign || cue.foreign.iter().all(|constant| self.foreign.contains(constant)))
        };
        let is_awake = cues.iter().any(is_met);
        if is_awake {
            self.keep(item, Treatment::Admit);
            self.see(vec![item]);
        }
        is_awake
    }

    pub fn into_slice(mut self, purpose: &Purpose, is_thin: bool) -> Slice {
        let treatments = |&(unit, end): &(&Unit, usize)| {
            let mut treatments = self.files[unit.file].take()?.treatments;
            treatments.truncate(end);
            treatments[..if unit.file == purpose.from.file() { purpose.from.item() } else { 0 }].fill(Treatment::Omit);
            Some((unit.file, treatments))
        };
        Slice {
            files: purpose.read.iter().filter_map(treatments).collect(),
            from: purpose.from,
            is_thin,
            is_joined: false,
        }
    }

    /// Follows what unfolding, applying or running each of them can put in a goal.
    fn see(&mut self, mut pending: Vec<ItemRef>) {
        while let Some(item) = pending.pop() {
            let Some(file) = self.files[item.file()].as_mut() else { continue };
            if std::mem::replace(&mut file.in_goals[item.item()], true) {
                continue;
            }
            let (unit, text) = (file.unit, &file.unit.document.statement(item.item()).text);
            self.foreign.extend(unit.facts(item.item()).iter().flat_map(|facts| &facts.visible.foreign));
            let wanted = match unit.item(item.item()).command.kind {
                Kind::Arguments | Kind::Setting => continue,
                // Its pattern only matches what is there already.
                Kind::Hint if text.contains_str("=>") => Edge::PREMISE,
                _ => Edge::USE,
            };
            let edges =
                unit.nodes[item.item()].edges.iter().filter(|edge| edge.has(wanted) && edge.has(Edge::STATEMENT));
            pending.extend(edges.map(|edge| edge.to));
        }
    }
}
