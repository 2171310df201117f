//! The meaning and the type of each subterm, and which subterms are worth mutating.

use rustc_hash::{FxHashMap, FxHashSet};

use super::sorts::{self, Sort};
use super::subterm::Subterm;
use crate::error::Result;
use crate::mutate::place::Place;
use crate::mutate::printed::{Meanings, Type};
use crate::mutate::probe::Wrap;
use crate::mutate::resolver::Resolver;
use crate::mutate::site::{Site, name_at};
use crate::prover::Reply;
use crate::syntax::{Body, Form, Grammar, Kind, NodeId, Tree, label};

/// The further operators look at this many subterms of a definition.
const MOST_SUBTERMS: usize = 600;
pub(super) const ARROWS: [&str; 2] = ["->", "→"];
pub(super) const FORALLS: [&str; 2] = ["forall", "∀"];
pub(super) const LAMBDAS: [&str; 2] = ["fun", "λ"];

pub(super) struct Survey<'a> {
    pub text: &'a [u8],
    pub tree: &'a Tree,
    pub grammar: &'a Grammar,
    pub meanings: Meanings,
    /// Its roots are constructors and fields.
    pub is_inductive: bool,
    sites: &'a [Site<'a>],
    /// Proofs, types, and all that is inside them.
    left_alone: FxHashSet<NodeId>,
}

impl<'a> Survey<'a> {
    pub fn new<'r: 'a>(
        resolver: &mut Resolver<'r>,
        body: &'a Body,
        sites: &'a [Site<'a>],
        grammar: &'a Grammar,
    ) -> Result<Reply<Self>> {
        let prober = &mut resolver.prober;
        let mut survey = Self {
            text: prober.text,
            tree: &body.tree,
            grammar,
            meanings: Meanings::default(),
            is_inductive: prober.command.kind == Kind::Type,
            sites: &sites[..sites.len().min(MOST_SUBTERMS)],
            left_alone: FxHashSet::default(),
        };
        let ends: Vec<usize> = body.constructors.iter().flatten().map(|constructor| constructor.end).collect();
        let constructors = body.roots.iter().filter(|&&root| ends.contains(&body.tree[root].span.end));
        let conclusions: Vec<NodeId> =
            constructors.filter(|_| prober.command.keyword != "Class").map(|&root| survey.conclusion(root)).collect();
        let typed = survey.sites.iter().filter(|site| survey.takes_cast(site) && !conclusions.contains(&site.node));
        let casts: Vec<_> = typed.map(|site| vec![Wrap::Typed(site.node)]).collect();
        if !casts.is_empty()
            && let Err(failure) = prober.sift(&casts, None, &mut survey.meanings)?
        {
            return Ok(Err(failure));
        }

        let mut by_head = FxHashMap::default();
        for site in survey.sites {
            let is_left_alone = match survey.meanings.get(&site.node).and_then(|it| it.of_type.as_ref()) {
                _ if site.parent.is_some_and(|parent| survey.left_alone.contains(&parent)) => true,
                Some(Type { head, .. }) if ["Type", "Set", "SProp"].contains(&head.as_str()) => true,
                Some(Type { head, .. }) if head != "Prop" && !site.scope.binds(head, false) => {
                    if !by_head.contains_key(head) {
                        by_head.insert(head, sorts::of_members(head, prober)?);
                    }
                    matches!(by_head[head], Sort::Proof | Sort::Type)
                }
                _ => false,
            };
            survey.left_alone.extend(is_left_alone.then_some(site.node));
        }
        Ok(Ok(survey))
    }

    /// Those worth mutating, outer ones first.
    pub fn subterms(&self) -> impl Iterator<Item = Subterm<'_>> {
        let sites = self.sites.iter().filter(|site| !self.left_alone.contains(&site.node));
        sites.map(|site| Subterm { place: Place { text: self.text, tree: self.tree, site }, survey: self })
    }

    pub fn source(&self, node: NodeId) -> &'a str {
        name_at(self.text, &self.tree[node].span)
    }

    /// The first token of a notation, or else nothing.
    pub fn sign(&self, node: NodeId) -> &'a str {
        match &self.tree[node].form {
            Form::Notation { tokens, .. } => tokens.first().map_or("", |token| name_at(self.text, token)),
            _ => "",
        }
    }

    /// The last part of the name that the subterm resolves to, or else nothing.
    pub fn label(&self, node: NodeId) -> &str {
        self.meanings.get(&self.bare(node)).map_or("", |meaning| label(&meaning.head))
    }

    /// Without parentheses and scope keys.
    pub fn bare(&self, node: NodeId) -> NodeId {
        match self.tree[node].form {
            Form::Parentheses(inner) | Form::Scoped(inner) => self.bare(inner),
            _ => node,
        }
    }

    /// The subterm around `node`, looking through parentheses and scope keys.
    pub fn surrounding(&self, node: NodeId) -> Option<NodeId> {
        let parent = self.sites.iter().find(|site| site.node == node)?.parent?;
        if self.bare(parent) == parent { Some(parent) } else { self.surrounding(parent) }
    }

    /// Nothing for proofs and types.
    pub fn type_of(&self, node: NodeId) -> Option<&Type> {
        let node = self.bare(node);
        match &self.tree[node].form {
            _ if self.left_alone.contains(&node) => None,
            Form::If { then, otherwise, .. } => self.type_of(*then).or_else(|| self.type_of(*otherwise)),
            Form::Match { branches, .. } => branches.iter().find_map(|branch| self.type_of(branch.body)),
            _ => self.meanings.get(&node)?.of_type.as_ref(),
        }
    }

    /// For a term in a place that asks for a type, where a boolean is coerced.
    pub fn states_something(&self, node: NodeId) -> bool {
        self.type_of(self.conclusion(node)).is_some_and(|it| it.text == "Prop" || it.text == "bool")
    }

    fn conclusion(&self, node: NodeId) -> NodeId {
        let node = self.bare(node);
        let is_product = ARROWS.contains(&self.sign(node)) || FORALLS.contains(&self.sign(node));
        self.tree.children(node).last().filter(|_| is_product).map_or(node, |&(last, _)| self.conclusion(last))
    }

    /// A cast hides from a term the type that is expected of it, and from a `match` its variable.
    fn takes_cast(&self, site: &Site) -> bool {
        let is_matched = |parent: NodeId| match &self.tree[parent].form {
            Form::Match { subjects, .. } => subjects.contains(&site.node),
            Form::If { condition, .. } => *condition == site.node,
            _ => false,
        };
        !site.applied
            && match self.tree[site.node].form {
                Form::Name => !site.parent.is_some_and(is_matched),
                Form::Number | Form::Application(_) => true,
                Form::Notation { .. } => ![ARROWS, FORALLS, LAMBDAS].as_flattened().contains(&self.sign(site.node)),
                _ => false,
            }
    }
}
