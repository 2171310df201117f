//! Finds all edits of one definition, with Coq's help.

use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

use super::edit::spelling;
use super::place::Place;
use super::printed::Meanings;
use super::probe::{Prober, Wrap};
use super::resolver::Resolver;
use super::role::role;
use super::rules::{self, Meaning};
use super::site::{Site, name_at, sites};
use super::{Edit, Operator, further};
use crate::error::Result;
use crate::process::Cancel;
use crate::prover::{Failure, Located, Repl, Reply};
use crate::syntax::{Body, Document, Form, Grammar, Tree, parse_definition};

/// The most mutants that one definition can have.
const MOST_MUTANTS: usize = 5000;

/// Serves the definitions between two changes of notations or imports.
#[derive(Debug)]
pub struct Finder {
    grammar: Grammar,
    /// Names that no operator cares about. A later definition can only shadow one with another such.
    plain_names: FxHashSet<String>,
}

impl Finder {
    pub fn new(repl: &mut Repl, cancel: &Cancel) -> Result<Reply<Self>> {
        Ok(repl.grammar(cancel)?.map(|grammar| Self { grammar, plain_names: FxHashSet::default() }))
    }

    /// The edits of mCoq's operators, and `with_further` of all others, in the order of the text.
    /// `repl` stands before the definition, and is left in some later state. A rejection says why
    /// the definition is not analysed.
    pub fn edits(
        &mut self,
        repl: &mut Repl,
        document: &Document,
        item: usize,
        with_further: bool,
        cpu_limit: Duration,
        cancel: &Cancel,
    ) -> Result<Reply<Vec<Edit>>> {
        let (text, command) = (&document.statement(item).text[..], &document.items[item].command);
        let body = match parse_definition(text, command, &self.grammar) {
            Ok(body) => body,
            Err(reason) => return Ok(Err(Failure::Rejected(reason))),
        };
        let prober =
            Prober { repl, text, command, tree: &body.tree, reduction: body.reduction.clone(), cpu_limit, cancel };
        let mut resolver = Resolver::new(prober, document.section_names(item));
        let found = match self.search(&mut resolver, text, &body)?.map(|edits| distinct(edits, text)) {
            Ok(edits) if with_further => further::extend(edits, &mut resolver, &body, &self.grammar)?,
            found => found,
        };
        if !resolver.prober.repl.is_alive() {
            return Ok(Err(Failure::Lost("Coq died while reading the definition".to_owned())));
        }
        Ok(found.map(|mut edits| {
            edits.sort_by_key(|edit| edit.span.start);
            edits
        }))
    }

    fn search(&mut self, resolver: &mut Resolver, text: &[u8], body: &Body) -> Result<Reply<Vec<Edit>>> {
        let tree = &body.tree;
        let mut candidates = Vec::new();
        for site in sites(text, body) {
            if !site.applied && self.is_candidate(resolver, &site)? {
                candidates.push(site);
            }
        }
        if candidates.len() > MOST_MUTANTS {
            return Ok(Err(Failure::Rejected(format!("it has more than {MOST_MUTANTS} places to mutate"))));
        }
        let mut edits = rules::for_constructors(text, &body.constructors);
        if candidates.is_empty() {
            return Ok(Ok(edits));
        }
        resolver.prober.prepare()?;

        // First the heads alone, since most subterms turn out to be of no interest.
        let mut meanings = Meanings::default();
        let named = candidates.iter().filter(|site| branches(tree, site).is_none());
        let marks: Vec<_> = named.map(|site| vec![Wrap::Marked(site.node)]).collect();
        if !marks.is_empty() {
            match resolver.prober.reveal(&marks, &mut meanings)? {
                Ok(passed) if passed.contains(&true) && meanings.is_empty() => {
                    return Ok(Err(Failure::Rejected("Coq does not show what its subterms mean".to_owned())));
                }
                Ok(_) => {}
                Err(failure) => return Ok(Err(failure)),
            }
        }
        let (mut chosen, mut groups, mut roles) = (Vec::new(), Vec::new(), FxHashMap::default());
        for site in &candidates {
            let group = match (branches(tree, site), resolver.role(site, &meanings)?) {
                (Some(branches), _) => branches,
                (None, None) => continue,
                (None, Some(role)) => {
                    roles.insert(site.node, role);
                    let skipped = usize::from(matches!(tree[site.node].form, Form::Application(_)));
                    let operands = tree.children(site.node).into_iter().skip(skipped).map(|(node, _)| node);
                    operands.chain([site.node]).map(Wrap::Marked).collect()
                }
            };
            chosen.push(site);
            groups.push(group);
        }
        if chosen.is_empty() && (marks.is_empty() || !meanings.is_empty()) {
            return Ok(Ok(edits));
        }

        // Then the operands, and whether Coq sees the same subterms as our parser.
        let confirmed = match resolver.prober.print(&[])? {
            Ok(plain) => resolver.prober.sift(&groups, Some(&plain), &mut meanings)?,
            Err(failure) => Err(failure),
        };
        let confirmed = match confirmed {
            Ok(confirmed) => confirmed,
            Err(failure) => return Ok(Err(failure)),
        };
        for (site, _) in chosen.into_iter().zip(confirmed).filter(|(_, confirmed)| *confirmed) {
            let arguments = meanings.get(&site.node).map_or_default(|meaning| &meaning.arguments[..]);
            let meaning = Meaning { place: Place { text, tree, site }, roles: &roles, arguments };
            edits.extend(rules::for_site(&meaning, resolver)?);
        }
        Ok(Ok(without_respellings(edits, &mut resolver.prober)?))
    }

    fn is_candidate(&mut self, resolver: &mut Resolver, site: &Site) -> Result<bool> {
        let Prober { text, tree, .. } = resolver.prober;
        let node = &tree[site.node];
        let head = match &node.form {
            Form::Name => node,
            Form::Application(parts) if matches!(tree[parts[0]].form, Form::Name) => &tree[parts[0]],
            Form::Number => return Ok(&text[node.span.clone()] == b"0"),
            Form::If { .. } => return Ok(true),
            Form::Match { branches, .. } => return Ok(branches.len() > 1),
            Form::Notation { tokens, operands } => {
                return Ok(node.binds.is_empty() && operands.len() <= 2 && name_at(text, &tokens[0]) != "->");
            }
            _ => return Ok(false),
        };
        let name = name_at(text, &head.span);
        if site.scope.binds(name, true) || self.plain_names.contains(name) {
            return Ok(false);
        }
        let matters = match resolver.locate(name)? {
            Located::Abbreviation(_) => true,
            Located::Constant(full) | Located::Constructor(full) => role(&full).is_some(),
            Located::Inductive(_) | Located::Other => false,
        };
        self.plain_names.extend((!matters).then(|| name.to_owned()));
        Ok(matters)
    }
}

/// For an `if` or a `match`, the bodies that its operator moves.
fn branches(tree: &Tree, site: &Site) -> Option<Vec<Wrap>> {
    let bodies = match &tree[site.node].form {
        Form::If { then, otherwise, .. } => [*then, *otherwise],
        Form::Match { branches, .. } => [branches[0].body, branches[1].body],
        _ => return None,
    };
    Some(bodies.map(Wrap::Parenthesised).to_vec())
}

/// A branch that is copied can be, in another spelling, the constant that a later operator writes there.
fn without_respellings(mut edits: Vec<Edit>, prober: &mut Prober) -> Result<Vec<Edit>> {
    use Operator::*;
    let mut repeats = Vec::new();
    for copy in edits.iter().filter(|edit| edit.operator == CopyFirstBranch) {
        let is_rival = |edit: &&Edit| {
            edit.span == copy.span && matches!(edit.operator, KeepHead | EmptyList | ZeroToOne | SuccessorToZero)
        };
        let mut rivals = edits.iter().filter(is_rival).peekable();
        let Some(term) = rivals.peek().map(|_| prober.term_of(copy)).transpose()?.flatten() else { continue };
        for rival in rivals {
            repeats.extend((prober.term_of(rival)? == Some(term)).then(|| rival.clone()));
        }
    }
    edits.retain(|edit| !repeats.contains(edit));
    Ok(edits)
}

/// Drops an edit that gives the original, or what an earlier operator gives.
fn distinct(mut edits: Vec<Edit>, text: &[u8]) -> Vec<Edit> {
    let mut seen = FxHashSet::from_iter([spelling(text)]);
    edits.sort_by_key(|edit| edit.operator);
    edits.retain(|edit| seen.insert(spelling(&edit.apply(text))));
    edits
}
