//! The edges of modules. An argument and a signature are used whole. An applied functor's body is
//! only copied: whoever uses a copy gets an edge to its original, and the other copies stay unchanged.

use std::collections::BTreeSet;

use bstr::ByteSlice;

use super::exports::last_component;
use super::names::Names;
use super::unit::{Edge, Edges, add};
use super::{ItemRef, Unit};
use crate::prover::Reference;
use crate::syntax::{Item, Kind, Word, WordKind, words};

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
    let item = unit.item(index);
    let (header, flags) = match (item.command.kind, item.partner) {
        (Kind::ModuleExpression, _) => (index, WHOLE),
        (Kind::Module, _) => (index, Edge::STATEMENT | Edge::MEANING),
        (Kind::End, Some(opener)) if unit.item(opener).command.kind == Kind::Module => (opener, Edge::STATEMENT),
        _ => return Body::default(),
    };
    let command = &unit.item(header).command;
    let own_name = command.names.first().map_or(command.keyword_end, |name| name.span.end);
    let arguments: Vec<Word> =
        words(&unit.document.statement(header).text).filter(|word| word.span.start >= own_name).collect();
    let own = |items: std::ops::Range<usize>| items.map(|member| ItemRef::new(unit.file, member)).collect();
    if item.command.keyword == "Include" || arguments.iter().any(|word| word.is("<+")) {
        // An included functor takes what the module has so far as its argument.
        let is_open = |it: &Item| it.command.kind == Kind::Module && it.partner.is_none_or(|end| end > index);
        let opener = unit.document.items[..index].iter().rposition(is_open).unwrap_or(0);
        add(edges, with_copies(unit, names, own(opener..index)), Edge::STATEMENT);
    }
    if header != index {
        if !arguments.iter().any(|word| word.depth == 0 && word.text.contains(&b':')) {
            return Body::default();
        }
        add(edges, with_copies(unit, names, own(header..index)), flags);
    }
    let mut modules = arguments.iter().filter(|word| word.kind == WordKind::Name).map(Word::as_str).peekable();
    let head = modules.peek().filter(|_| only_copies(unit, index));
    let mut sources = head.map_or(Vec::new(), |head| names.members(unit, head));
    sources.retain(|members| has_all_originals(unit, index, names, members));
    let body = match &sources[..] {
        [members] => {
            modules.next();
            add_body(unit, names, members, edges)
        }
        _ => Body::default(),
    };
    for name in modules {
        add(edges, with_copies(unit, names, names.members(unit, name).concat()), flags);
    }
    body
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
        let namesakes = names.namesakes(unit, at, last_component(name));
        let copies = |module: &ItemRef, original: ItemRef| {
            let edges = &names.unit(unit, module.file()).nodes[module.item()].edges;
            edges.binary_search_by_key(&original, |edge| edge.to).is_ok_and(|at| edges[at].has(Edge::COPY))
        };
        found.extend(namesakes.into_iter().filter(|&it| modules.iter().any(|module| copies(module, it))));
    }
    found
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
        unit.facts(item).into_iter().flat_map(|facts| &facts.constants).map(|name| last_component(name))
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
            Kind::Module | Kind::End => Edge::STATEMENT,
            Kind::ModuleExpression => WHOLE,
            _ if holder.has_terms(member.item()) => Edge::COPY,
            Kind::Variable | Kind::Let if item.section.is_some() => Edge::COPY,
            Kind::Notation | Kind::Tactic | Kind::Hint | Kind::Arguments | Kind::Query => Edge::COPY,
            Kind::Setting | Kind::Section => Edge::COPY,
            _ => WHOLE,
        };
        add(edges, [*member], flags);
        if flags != Edge::STATEMENT {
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
