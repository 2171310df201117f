//! Writes a slice of several files as modules of one. Starting Coq and loading the imports costs
//! more than most slices do, and this pays it once.

use std::collections::BTreeSet;

use super::part::Part;
use super::round::Round;
use super::script::{Step, open_blocks, steps};
use crate::graph::{ItemRef, Slice, Treatment, Unit};
use crate::mutate::Edit;
use crate::syntax::{Kind, Requirement, label, words};

/// The name of the one file.
pub(super) const JOINED: &str = "MutantsJoined";

pub(super) fn can_join(round: &Round, slice: &Slice, targets: &[ItemRef]) -> bool {
    let obstacle = || obstacle(round, slice, targets).inspect(|obstacle| tracing::debug!("not joined: {obstacle}"));
    slice.files.len() > 1 && obstacle().is_none()
}

fn obstacle(round: &Round, slice: &Slice, targets: &[ItemRef]) -> Option<&'static str> {
    let (workspace, files) = (&round.job.workspace, || slice.files.keys().copied());
    let (order, unit) = (&workspace.order, |file: usize| &**round.unit(file));
    // A module sees all the earlier ones, so a target has to come after a `Require` of them all.
    let sees_all = |target: &ItemRef| {
        let later = &unit(target.file()).document.items[target.item()..];
        files().take_while(|&file| file < target.file()).all(|file| order.sees(target.file(), file))
            && (target.file == slice.from.file || !later.iter().any(|item| item.command.is_require()))
    };
    let is_understood = |file: usize| {
        !unit(file).library().is_empty()
            && workspace.files[file].flags == workspace.files[slice.from.file()].flags
            && unit(file).document.has_plain_requires()
    };
    let is_shadowed = |loaded: usize| files().any(|file| unit(loaded).has_module(module(round, file)));
    Some(if !targets.iter().all(|target| infers_nothing(unit(target.file()), target.item()) || sees_all(target)) {
        "a target would see more than it does"
    } else if !files().all(is_understood) {
        "a file has flags or imports of its own"
    } else if files().map(|file| module(round, file)).collect::<BTreeSet<_>>().len() < slice.files.len()
        || order.with_ancestors(files()).into_iter().any(is_shadowed)
    {
        "a file has a namesake"
    } else if slice.has_rivals(order, unit) {
        "two instances could swap places"
    } else if slice.renames_hypotheses(targets, order, unit) {
        "a hypothesis could get another name"
    } else {
        return None;
    })
}

/// Whether it is a setting, or a module's header without a term.
fn infers_nothing(unit: &Unit, item: usize) -> bool {
    let has_term = || words(&unit.document.statement(item).text).any(|word| word.is("Definition"));
    match unit.item(item).command.kind {
        Kind::Module => !has_term(),
        kind => kind == Kind::Setting,
    }
}

pub(super) fn parts<'a>(round: &'a Round, slice: &Slice, mutant: Option<(ItemRef, &Edit)>) -> Vec<Part<'a>> {
    slice.files.keys().flat_map(|&file| as_module(round, slice, file, mutant)).collect()
}

fn as_module<'a>(round: &'a Round, slice: &Slice, file: usize, mutant: Option<(ItemRef, &Edit)>) -> Vec<Part<'a>> {
    let (unit, name) = (round.unit(file), module(round, file));
    let document = &unit.document;
    let part = |item: usize, steps: Vec<Step<'a>>| Part::new(ItemRef::new(file, item), steps);
    let joined_module = |requirement: &Requirement, name: &str| {
        let mut required = round.job.workspace.order.requires[file].iter().filter(|it| slice.files.contains_key(it));
        required.find(|&&it| requirement.names_library(name, round.unit(it).library())).map(|&it| module(round, it))
    };
    let sentence = |text: String| Step::from(text.into_bytes());
    let load = |requirement: &Requirement| {
        let others = requirement.names.iter().copied().filter(|name| joined_module(requirement, name).is_none());
        Some(Vec::from_iter(others)).filter(|others| !others.is_empty()).map(|others| requirement.of(&others, ""))
    };
    let mut parts = Vec::new();
    // What a module requires is loaded again at its end, unless it was there before.
    let header = document.items.iter().take_while(|it| it.command.is_require() || it.command.keyword == "Import");
    for (item, leading) in (0..header.count()).filter_map(|item| Some((item, document.requirement(item)?))) {
        parts.extend(load(&leading).map(|text| part(item, vec![sentence(text)])));
    }
    parts.push(part(0, vec![sentence(format!("Module {name}."))]));
    for (item, &treatment) in slice.files[&file].iter().enumerate().filter(|(_, it)| **it != Treatment::Omit) {
        let rewrite = |requirement: Requirement| {
            let path = |name: &&str| joined_module(&requirement, name).map(|module| format!("{JOINED}.{module}"));
            // One command imports what its modules share just once.
            let command = |run: &[&str]| match (run.iter().map(path).collect::<Option<Vec<_>>>(), requirement.mode) {
                (None, mode) => Some(requirement.of(run, mode)),
                (Some(_), "") => None,
                (Some(modules), mode) => Some(format!("{mode} {}.", modules.join(" "))),
            };
            let runs = requirement.names.chunk_by(|one, next| path(one).is_some() == path(next).is_some());
            let is_split = runs.clone().count() > 1;
            load(&requirement).filter(|_| is_split).into_iter().chain(runs.filter_map(command)).map(sentence).collect()
        };
        let edit = mutant.filter(|(mutated, _)| *mutated == ItemRef::new(file, item)).map(|(_, edit)| edit);
        parts.push(part(item, document.requirement(item).map_or_else(|| steps(unit, item, treatment, edit), rewrite)));
    }
    if slice.files[&file].len() == unit.nodes.len() {
        // Open obligations fail here, and not in the item before.
        let ends = open_blocks(document).chain([name]).map(|name| sentence(format!("End {name}.")));
        parts.push(Part { steps: ends.collect(), ..Part::default() });
    }
    parts
}

fn module<'a>(round: &'a Round, file: usize) -> &'a str {
    label(round.unit(file).library())
}
