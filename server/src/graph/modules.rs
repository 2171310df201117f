//! The edges of modules. An argument and a signature are used whole. An applied functor's body is
//! only copied: whoever uses a copy gets an edge to its original, and the other copies stay unchanged.

use std::collections::BTreeSet;
use std::ops::Range;

use bstr::ByteSlice;

use super::names::Names;
use super::unit::{Edge, Edges, add};
use super::{ItemRef, Unit};
use crate::prover::Reference;
use crate::syntax::{Kind, Word, WordKind, label, words};

const WHOLE: u8 = Edge::STATEMENT | Edge::MEANING | Edge::USE;

/// The functor that an item applies, or the module that it includes or renames.
#[derive(Default)]
pub(super) struct Body {
    members: Vec<ItemRef>,
    /// The earlier items whose changes reach the members.
    uses: BTreeSet<ItemRef>,
}

impl Body {
    /// Whether a change to `target` arrives by way of an original, so that its copy needs no edge.
    pub fn passes_on(&self, target: ItemRef, reference: &Reference) -> bool {
        self.uses.contains(&target)
            || (reference.library != Reference::PARAMETER && self.members.binary_search(&target).is_ok())
    }
}

pub(super) fn add_modules(unit: &Unit, index: usize, names: &Names, edges: &mut Edges) -> Body {
    // What constrains a signature shows in no term of those who use the parameter.
    let constraints = headers(unit, index).flat_map(|header| &unit.nodes[header].edges);
    add(edges, constraints.filter(|edge| edge.has(Edge::USE)).map(|edge| edge.to), WHOLE);

    let item = unit.item(index);
    let header = match (item.command.kind, item.partner) {
        (Kind::ModuleExpression | Kind::Module, _) => index,
        (Kind::End, Some(opener)) if unit.item(opener).command.kind == Kind::Module => opener,
        _ => return Body::default(),
    };
    let arguments = arguments(unit, header);
    let own = |items: Range<usize>| with_copies(unit, names, items.map(|it| ItemRef::new(unit.file, it)).collect());
    if item.command.keyword == "Include" || arguments.iter().any(|word| word.is("<+")) {
        // An included functor takes what the module has so far as its argument.
        add(edges, own(headers(unit, index).next().unwrap_or(0)..index), Edge::STATEMENT);
    }
    match item.command.kind {
        Kind::ModuleExpression => return add_expression(unit, index, names, &arguments, edges),
        Kind::Module => add_header(unit, names, &arguments, edges),
        _ if arguments.iter().any(|word| word.depth == 0 && word.text.contains(&b':')) => {
            let signatures = unit.nodes[header].edges.iter().map(|edge| edge.to);
            add(edges, own(header..index).into_iter().chain(signatures), Edge::STATEMENT);
        }
        _ => {}
    }
    Body::default()
}

/// The applications of the functors around `item`. Named from outside, it is one of their copies.
pub(super) fn holders(own: &Unit, names: &Names, item: ItemRef) -> Vec<ItemRef> {
    let applications = |functor: ItemRef| {
        let all = names.module_expressions(own);
        all.filter(move |it| names.unit(own, it.file()).nodes[it.item()].edge_to(functor).is_some())
    };
    functors(names.unit(own, item.file()), item.item()).flat_map(applications).collect()
}

/// The headers of the functors around an item.
pub(super) fn functors(unit: &Unit, item: usize) -> impl Iterator<Item = ItemRef> {
    let is_functor = |header: &usize| arguments(unit, *header).iter().any(|word| word.is("("));
    headers(unit, item).filter(is_functor).map(|header| ItemRef::new(unit.file, header))
}

/// Adds the originals of what the modules among `found` hold under this name.
pub(super) fn with_originals(
    unit: &Unit,
    at: usize,
    names: &mut Names,
    name: &str,
    mut found: Vec<ItemRef>,
) -> Vec<ItemRef> {
    let is_module = |it: &ItemRef| names.unit(unit, it.file()).item(it.item()).command.kind == Kind::ModuleExpression;
    let modules: Vec<ItemRef> = found.iter().copied().filter(is_module).collect();
    if !modules.is_empty() {
        let namesakes = names.namesakes(unit, at, label(name));
        let copies = |module: &ItemRef, original: ItemRef| {
            names.unit(unit, module.file()).nodes[module.item()]
                .edge_to(original)
                .is_some_and(|edge| edge.has(Edge::COPY))
        };
        found.extend(namesakes.into_iter().filter(|&it| modules.iter().any(|module| copies(module, it))));
    }
    found
}

/// The items that open the modules around this one, innermost first.
fn headers(unit: &Unit, item: usize) -> impl Iterator<Item = usize> {
    let blocks = std::iter::successors(unit.nodes[item].block, |&opener| unit.nodes[opener].block);
    blocks.filter(|&opener| unit.item(opener).command.kind == Kind::Module)
}

/// The words after a module's name.
fn arguments(unit: &Unit, item: usize) -> Vec<Word<'_>> {
    let command = &unit.item(item).command;
    let start = command.names.first().map_or(command.keyword_end, |name| name.span.end);
    words(&unit.document.statement(item).text).filter(|word| word.span.start >= start).collect()
}

/// All that a module's name can stand for, and apart from that the applications that it can be part of.
fn named(unit: &Unit, names: &Names, name: &str) -> (Vec<ItemRef>, Vec<ItemRef>) {
    let modules = names.members(unit, name);
    let holders = modules.iter().filter_map(|members| members.first()).flat_map(|&first| holders(unit, names, first));
    (with_copies(unit, names, modules.concat()), holders.collect())
}

/// A term shows the use of a parameter's field, so a signature's members are no uses of the header's.
fn add_header(unit: &Unit, names: &Names, arguments: &[Word], edges: &mut Edges) {
    for [before, name] in arguments.array_windows().filter(|[_, word]| word.kind == WordKind::Name) {
        let (members, holders) = named(unit, names, name.as_str());
        for member in members {
            let holder = names.unit(unit, member.file());
            let is_unknown =
                holder.item(member.item()).command.kind == Kind::ModuleExpression && !holder.has_terms(member.item());
            let is_field = before.text.ends_with(b":") && !is_unknown;
            add(edges, [member], if is_field { Edge::STATEMENT | Edge::MEANING } else { WHOLE });
        }
        add(edges, holders, WHOLE);
    }
}

fn add_expression(unit: &Unit, index: usize, names: &Names, arguments: &[Word], edges: &mut Edges) -> Body {
    let modules: Vec<&str> = arguments.iter().filter(|word| word.kind == WordKind::Name).map(Word::as_str).collect();
    let head = modules.first().filter(|_| only_copies(unit, index));
    let mut sources = head.map_or_default(|head| names.members(unit, head));
    sources.retain(|members| has_all_originals(unit, index, names, members));
    let body = if let [members] = &sources[..] { Some(add_body(unit, names, members, edges)) } else { None };
    for (place, name) in modules.iter().enumerate() {
        let (members, holders) = named(unit, names, name);
        add(edges, holders, WHOLE);
        add(edges, members.into_iter().filter(|_| place > 0 || body.is_none()), WHOLE);
    }
    // Only the header tells what a parameter holds.
    let is_named =
        |word: &Word| word.depth > 0 && modules.iter().any(|name| name.split('.').next() == Some(word.as_str()));
    let binders =
        headers(unit, index).filter(|&header| body.is_none() && self::arguments(unit, header).iter().any(is_named));
    add(edges, binders.map(|header| ItemRef::new(unit.file, header)), WHOLE);
    body.unwrap_or_default()
}

/// Whether its copies are known, and no signature is checked against them.
fn only_copies(unit: &Unit, index: usize) -> bool {
    let (command, text) = (&unit.item(index).command, &unit.document.statement(index).text);
    let signs = usize::from(command.body_sign.is_some());
    command.kind == Kind::ModuleExpression
        && unit.has_terms(index)
        && text.find_iter(":").count() == signs
        && !text.contains_str("<+")
}

/// Tells the module that was copied from its namesakes.
fn has_all_originals(unit: &Unit, index: usize, names: &Names, members: &[ItemRef]) -> bool {
    fn labels(unit: &Unit, item: usize) -> impl Iterator<Item = &str> {
        unit.facts(item).into_iter().flat_map(|facts| &facts.constants).map(|name| label(name))
    }
    let originals = members.iter().flat_map(|member| labels(names.unit(unit, member.file()), member.item()));
    let originals: BTreeSet<&str> = originals.collect();
    labels(unit, index).all(|label| originals.contains(label))
}

fn add_body(unit: &Unit, names: &Names, members: &[ItemRef], edges: &mut Edges) -> Body {
    let mut body = Body { members: with_copies(unit, names, members.to_vec()), uses: BTreeSet::new() };
    for member in &body.members {
        let holder = names.unit(unit, member.file());
        let item = holder.item(member.item());
        let flags = match item.command.kind {
            // The functor's header says what its arguments have to match.
            Kind::Module | Kind::End => Edge::STATEMENT | Edge::COPY,
            Kind::ModuleExpression => WHOLE,
            _ if holder.has_terms(member.item()) => Edge::COPY,
            Kind::Variable | Kind::Let if item.section.is_some() => Edge::COPY,
            Kind::Notation | Kind::Tactic | Kind::Hint | Kind::Arguments | Kind::Query => Edge::COPY,
            Kind::Setting | Kind::Section => Edge::COPY,
            _ => WHOLE,
        };
        add(edges, [*member], flags);
        if flags != Edge::STATEMENT | Edge::COPY {
            let used = holder.nodes[member.item()].edges.iter().filter(|edge| edge.has(Edge::MEANING));
            body.uses.extend(used.map(|edge| edge.to).filter(|to| Some(to) < members.first()));
        }
    }
    body
}

/// `members`, and the originals of all that the modules among them hold. In order.
fn with_copies(unit: &Unit, names: &Names, members: Vec<ItemRef>) -> Vec<ItemRef> {
    let edges = members.iter().flat_map(|member| &names.unit(unit, member.file()).nodes[member.item()].edges);
    let copied = edges.filter(|edge| edge.has(Edge::COPY)).map(|edge| edge.to);
    copied.chain(members.iter().copied()).collect::<BTreeSet<_>>().into_iter().collect()
}
