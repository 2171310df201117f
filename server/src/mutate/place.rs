//! Writes edits at one subterm, with the parentheses that precedence needs.

use super::edit::Piece;
use super::resolver::Resolver;
use super::site::{Site, name_at};
use super::{Edit, Operator};
use crate::error::Result;
use crate::syntax::{Form, NodeId, Span, Tree, WordKind, level, words};

#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub text: &'a [u8],
    pub tree: &'a Tree,
    pub site: &'a Site<'a>,
}

impl Place<'_> {
    pub fn span(&self) -> Span {
        self.tree[self.site.node].span.clone()
    }

    pub fn replace(&self, operator: Operator, pieces: Vec<Piece>) -> Edit {
        Edit { operator, span: self.span(), pieces }
    }

    pub fn keep(&self, operator: Operator, operand: NodeId) -> Edit {
        self.replace(operator, self.copy(operand, self.site.limit))
    }

    /// An operand with literals or notations takes along the scope that its function gave it.
    pub fn keep_in_scope(&self, operator: Operator, operand: NodeId, key: Option<&str>) -> Edit {
        let mut text = words(&self.text[self.tree[operand].span.clone()]);
        let needs_scope = text
            .any(|word| word.kind != WordKind::Name && !word.is("(") && !word.is(")") && !word.text.starts_with(b"."));
        match key.filter(|_| needs_scope) {
            Some(key) => {
                self.replace(operator, [self.copy(operand, level::ATOM), vec![Piece::Text(key.to_owned())]].concat())
            }
            None => self.keep(operator, operand),
        }
    }

    /// Replaces the subterm with `function`, applied to some subterms or to none.
    pub fn call(&self, operator: Operator, function: &str, arguments: &[NodeId]) -> Edit {
        let written = arguments.iter().flat_map(|&node| [text(" "), self.copy(node, level::ARGUMENT)].concat());
        let level = if arguments.is_empty() { level::ATOM } else { level::APPLICATION };
        self.replace(operator, fit(text(function).into_iter().chain(written).collect(), level, self.site.limit))
    }

    /// Changes one part of the subterm.
    pub fn change(&self, operator: Operator, part: Span, pieces: Vec<Piece>) -> Edit {
        splice(operator, self.span(), vec![(part, pieces)])
    }

    pub fn swap(&self, operator: Operator, one: NodeId, other: NodeId) -> Edit {
        let places = self.tree.children(self.site.node).into_iter().filter(|(node, _)| [one, other].contains(node));
        let changes = places.map(|(node, limit)| {
            (self.tree[node].span.clone(), self.copy(if node == one { other } else { one }, limit))
        });
        splice(operator, self.span(), changes.collect())
    }

    /// A subterm for a place of level `limit`, with the parentheses that it needs there.
    pub fn copy(&self, node: NodeId, limit: u16) -> Vec<Piece> {
        let copied = &self.tree[node];
        match copied.form {
            Form::Parentheses(inner) if self.tree[inner].level <= limit.min(level::APPLICATION) => {
                self.copy(inner, limit)
            }
            _ => fit(vec![Piece::Copy(copied.span.clone())], copied.level, limit),
        }
    }

    /// Whether `body` keeps its variables when it goes from under the pattern `from` to under `to`.
    pub fn moves(&self, body: NodeId, from: &[Span], to: &[Span], resolver: &mut Resolver) -> Result<bool> {
        let names = words(&self.text[self.tree[body].span.clone()]).filter(|word| word.kind == WordKind::Name);
        for name in names.map(|word| word.as_str()).filter(|&name| name != "_") {
            let is_in = |pattern: &[Span]| pattern.iter().any(|span| name_at(self.text, span) == name);
            if is_in(from) != is_in(to) && resolver.is_variable(name)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Replaces `span` with a copy of itself in which `changes`, in the order of the text, are made.
pub(super) fn splice(operator: Operator, span: Span, changes: Vec<(Span, Vec<Piece>)>) -> Edit {
    let (mut pieces, mut copied) = (Vec::new(), span.start);
    for (place, replacement) in changes {
        pieces.push(Piece::Copy(copied..place.start));
        pieces.extend(replacement);
        copied = place.end;
    }
    pieces.push(Piece::Copy(copied..span.end));
    pieces.retain(|piece| !matches!(piece, Piece::Copy(span) if span.is_empty()));
    Edit { operator, span, pieces }
}

pub(super) fn fit(pieces: Vec<Piece>, level: u16, limit: u16) -> Vec<Piece> {
    if level <= limit {
        pieces
    } else {
        [vec![Piece::Text("(".to_owned())], pieces, vec![Piece::Text(")".to_owned())]].concat()
    }
}

pub(super) fn text(literal: &str) -> Vec<Piece> {
    vec![Piece::Text(literal.to_owned())]
}
