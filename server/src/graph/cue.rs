//! When an item that acts without being named can matter: an instance only to a goal about its
//! subjects, a section's variables only to what is in that section.

use super::facts::is_anonymous_instance;
use super::names::Names;
use super::outline::{Foreign, Outline};
use super::slice::is_always_kept;
use super::{ItemRef, Unit};
use crate::syntax::{Kind, Word, WordKind, label, words};

/// It is met once each of its groups has an item that qualifies.
#[derive(Clone, Debug, Default)]
pub(super) struct Cue {
    /// An item qualifies if Coq reads or loads it.
    pub present: Vec<Vec<ItemRef>>,
    /// An item qualifies if it can appear in a goal.
    pub in_goals: Vec<Vec<ItemRef>>,
    /// All of them have to be able to appear in a goal.
    pub foreign: Vec<Foreign>,
}

impl Cue {
    pub fn groups(&self) -> impl Iterator<Item = &Vec<ItemRef>> {
        self.present.iter().chain(&self.in_goals)
    }

    fn any_of(items: Vec<ItemRef>) -> Vec<Self> {
        vec![Self { present: vec![items], ..Self::default() }]
    }
}

#[derive(Clone, Copy)]
enum Inference {
    Instance,
    Canonical,
    Coercion,
}

/// The item can matter if any of them is met. One with no cue is reached by name alone.
pub(super) fn cues(unit: &Unit, index: usize, names: &mut Names) -> Vec<Cue> {
    let item = unit.item(index);
    if !is_always_kept(item) {
        return Vec::new();
    }
    let all: Vec<Word> = words(&unit.document.statement(index).text).collect();
    let rest = &all[all.partition_point(|word| word.span.end <= item.command.keyword_end)..];
    let has_commands = item.proof.is_some_and(|proof| proof.has_commands);
    let known = if has_commands { None } else { Reader { unit, index, names }.cues(rest) };
    let mut cues = known.unwrap_or_else(|| vec![Cue::default()]);
    if let Some(block) = unit.nodes[index].block.filter(|_| !has_commands && ends_with_block(unit, index)) {
        cues.iter_mut().for_each(|cue| cue.present.push(vec![ItemRef::new(unit.file, block)]));
    }
    cues
}

/// Whether its effect ends with the section, module or file that it is in.
pub(super) fn ends_with_block(unit: &Unit, index: usize) -> bool {
    let item = unit.item(index);
    let prefix = &unit.document.statement(index).text[..item.command.keyword_end];
    let says = |attributes: &[&str]| words(prefix).any(|word| attributes.contains(&word.as_str()));
    let is_local = match (item.command.kind, item.command.keyword.as_str()) {
        (Kind::Setting, "Import" | "Implicit") => true,
        // An option outlasts a section, though not a module.
        (Kind::Setting, "Set" | "Unset") => item.section.is_none(),
        (Kind::Variable | Kind::Let | Kind::Hint | Kind::Notation, _) | (Kind::Setting, "Open" | "Close") => {
            item.section.is_some()
        }
        _ => false,
    };
    says(&["Local", "local"]) || (is_local && !says(&["Global", "global", "export"]))
}

struct Reader<'a, 'b> {
    unit: &'a Unit,
    index: usize,
    names: &'a mut Names<'b>,
}

impl Reader<'_, '_> {
    /// `None` if it can matter anywhere. `rest` follows its keyword.
    fn cues(&mut self, rest: &[Word]) -> Option<Vec<Cue>> {
        let (unit, item) = (self.unit, self.unit.item(self.index));
        let command = &item.command;
        let listed = rest.iter().take_while(|word| word.kind == WordKind::Name).map(Word::as_str);
        let listed: Vec<&str> = listed.collect();
        let label = command.names.first().map(|name| name.text.as_str());
        let has_symbols = command.notations.iter().all(|symbols| !symbols.is_empty());
        match (command.kind, command.keyword.as_str(), &listed[..]) {
            (Kind::Section | Kind::Module, ..) => item.partner.map(|_| Vec::new()),
            (Kind::End, ..) => Some(Cue::any_of(vec![ItemRef::new(unit.file, item.partner?)])),
            _ if let Some(of_type) = item.eliminates.filter(|_| !command.implicit && has_symbols) => {
                Some(Cue::any_of(vec![ItemRef::new(unit.file, of_type)]))
            }
            (Kind::Type, keyword, _) => {
                let is_instance = |word: &Word| {
                    (keyword == "Class" && word.text.starts_with(b":>")) || (word.is("::") && keyword != "Inductive")
                };
                (has_symbols && !rest.iter().any(is_instance)).then(Vec::new)
            }
            (Kind::Definition | Kind::Tactic, ..) if !command.implicit && !command.redefines => {
                has_symbols.then(Vec::new)
            }
            (Kind::Definition, "Instance", _) => self.by_outline(self.index, label, Inference::Instance),
            (Kind::Definition, "Canonical", _) => self.by_outline(self.index, label, Inference::Canonical),
            (Kind::Definition, "Coercion", _) => self.by_outline(self.index, label, Inference::Coercion),
            (Kind::Declaration, "Existing", ["Instance" | "Instances", all @ ..]) => {
                self.declared(all, Inference::Instance)
            }
            (Kind::Declaration, "Canonical", ["Structure", name] | [name]) => {
                self.declared(&[name], Inference::Canonical)
            }
            (Kind::Declaration, "Coercion", _) => {
                let [source, _] = rest.array_windows().find(|[_, sign]| sign.is(">->"))?;
                self.about(&[source.as_str()])
            }
            (Kind::Declaration, "Existing", ["Class", name])
            | (Kind::Hint, _, ["Mode", name, ..])
            | (Kind::Arguments, _, [name, ..]) => self.about(&[name]),
            (Kind::Hint, _, ["Unfold" | "Constructors" | "Opaque" | "Transparent", all @ ..])
            | (Kind::Setting, "Prenex", ["Implicits", all @ ..])
            | (Kind::Setting, "Typeclasses", ["Opaque" | "Transparent", all @ ..])
            | (Kind::Setting, "Opaque" | "Transparent", all) => self.about(all),
            (Kind::Setting, "Import" | "Export", all) if !all.is_empty() && all.len() + 1 == rest.len() => {
                let modules = all.iter().map(|name| self.names.own_modules(unit, name));
                Some(Cue::any_of(modules.collect::<Option<Vec<_>>>()?.concat()))
            }
            _ => None,
        }
    }

    /// For a command that changes only how these constants behave.
    fn about(&mut self, subjects: &[&str]) -> Option<Vec<Cue>> {
        let sure = subjects.iter().map(|name| self.names.sure(self.unit, self.index, name));
        let items = sure.map(|item| Some(ItemRef::new(self.unit.file, item?))).collect::<Option<Vec<_>>>()?;
        (!items.is_empty()).then(|| Cue::any_of(items))
    }

    fn declared(&mut self, constants: &[&str], inference: Inference) -> Option<Vec<Cue>> {
        let mut cues = Vec::new();
        for name in constants {
            let item = self.names.sure(self.unit, self.index, name)?;
            // A constructor has no outline, and is about its type.
            let is_of_a_type =
                matches!((inference, self.unit.item(item).command.kind), (Inference::Instance, Kind::Type));
            cues.extend(self.by_outline(item, Some(label(name)), inference).or(is_of_a_type.then(Vec::new))?);
        }
        // Terms show the use of a constant, and not of the command that let Coq infer it.
        Some(cues.into_iter().chain(self.about(constants)?).collect())
    }

    /// For the item's constant with its `own` label, or else for those that can be an anonymous instance.
    fn by_outline(&self, item: usize, own: Option<&str>, inference: Inference) -> Option<Vec<Cue>> {
        let facts = self.unit.facts(item).filter(|_| self.unit.nodes[item].is_current)?;
        let all = facts.constants.iter().zip(&facts.outlines);
        let wanted = all.filter(|(name, _)| own.map_or(is_anonymous_instance(name), |own| label(name) == own));
        Some(wanted.map(|(_, outline)| self.cue(outline, inference)).collect::<Vec<_>>())
            .filter(|cues| !cues.is_empty())
    }

    fn cue(&self, outline: &Outline, inference: Inference) -> Cue {
        let reference = |head: u32| &self.unit.facts.references[head as usize];
        let owners = |head: &u32| self.names.owners(self.unit, reference(*head));
        let mut cue = Cue::default();
        match inference {
            Inference::Instance => {
                cue.in_goals.extend(outline.conclusion.iter().filter_map(owners));
                // An output is not in the goal yet.
                if !outline.conclusion.is_some_and(|class| self.names.has_outputs(self.unit, reference(class))) {
                    cue.in_goals.extend(outline.subjects.iter().filter_map(owners));
                    cue.foreign.clone_from(&outline.foreign_subjects);
                }
            }
            // The other two also act where no term shows it, so any statement may need them.
            Inference::Coercion => cue.present.extend(outline.source.iter().filter_map(owners)),
            Inference::Canonical => {
                // A type among its arguments is its key, or part of its key's type.
                let is_type = |(head, is_inductive): &&(u32, bool)| {
                    *is_inductive || self.names.outline(self.unit, reference(*head)).is_none_or(|it| it.is_type)
                };
                let keys: Option<Vec<_>> =
                    outline.fields.iter().filter(is_type).map(|(head, _)| owners(head)).collect();
                cue.present.extend(outline.conclusion.iter().filter_map(owners));
                cue.present.extend(keys.filter(|keys| !keys.is_empty()).map(|keys| keys.concat()));
            }
        }
        cue
    }
}
