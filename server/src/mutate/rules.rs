//! What each operator does to a subterm whose meaning is known.

use rustc_hash::FxHashMap;

use super::edit::Piece;
use super::finder::Resolver;
use super::role::Role;
use super::site::{Site, name_at};
use super::{Edit, Operator};
use crate::error::Result;
use crate::syntax::{Form, NodeId, Span, Tree, WordKind, level, words};

pub(super) struct Meaning<'a> {
    pub text: &'a [u8],
    pub tree: &'a Tree,
    pub site: &'a Site<'a>,
    pub roles: &'a FxHashMap<NodeId, Role>,
    /// For each explicit argument of the head, the operand that it is.
    pub arguments: &'a [Option<NodeId>],
}

pub(super) fn for_constructors(text: &[u8], types: &[Vec<Span>]) -> Vec<Edit> {
    let reversed = |constructors: &Vec<Span>| {
        let span = constructors.first()?.start..constructors.last()?.end;
        let changes = constructors.iter().zip(constructors.iter().rev());
        let changes = changes.map(|(place, other)| (place.clone(), vec![Piece::Copy(other.clone())]));
        let mut edit = splice(Operator::ReverseConstructors, span, changes.collect());
        // Without a bar before it, `c {x : A}` would start a record.
        let has_braces = words(&text[constructors.last()?.clone()]).nth(1).is_some_and(|word| word.is("{"));
        if has_braces && !text[..edit.span.start].trim_ascii_end().ends_with(b"|") {
            edit.pieces.insert(0, Piece::Text("| ".to_owned()));
        }
        Some(edit)
    };
    types.iter().filter_map(reversed).collect()
}

pub(super) fn for_site(at: &Meaning, resolver: &mut Resolver) -> Result<Vec<Edit>> {
    let node = &at.tree[at.site.node];
    let mut edits = Vec::new();
    match &node.form {
        Form::If { then, otherwise, .. } => {
            if at.moves(*then, &node.binds, &[], resolver)? && at.moves(*otherwise, &[], &node.binds, resolver)? {
                edits.push(at.swap(Operator::SwapBranches, *then, *otherwise));
            }
        }
        Form::Match { branches, .. } => {
            let (first, second) = (&branches[0], &branches[1]);
            if at.moves(first.body, &first.names, &second.names, resolver)? {
                let (span, pieces) = (at.tree[second.body].span.clone(), at.copy(first.body, level::ANY));
                edits.push(Edit { operator: Operator::CopyFirstBranch, span, pieces });
            }
        }
        _ => edits = for_role(at, resolver)?.into_iter().flatten().collect(),
    }
    Ok(edits)
}

fn for_role(at: &Meaning, resolver: &mut Resolver) -> Result<Vec<Option<Edit>>> {
    let Some(&role) = at.roles.get(&at.site.node) else { return Ok(Vec::new()) };
    let mut constant = |operator, names: &[&str]| at.constant(operator, names, resolver);
    let is_literal = matches!(at.tree[at.site.node].form, Form::Number);
    Ok(match (role, at.arguments) {
        (Role::True, _) => vec![constant(Operator::TrueToFalse, &["Datatypes.false"])?],
        (Role::False, _) => vec![constant(Operator::FalseToTrue, &["Datatypes.true"])?],
        (Role::Zero(_), _) if is_literal => {
            vec![Some(at.replace(Operator::ZeroToOne, vec![Piece::Text("1".to_owned())]))]
        }
        (Role::Zero(one), _) => vec![constant(Operator::ZeroToOne, one)?],
        (Role::Successor(zero, key), &[Some(argument)]) => {
            let to_zero = zero.map(|zero| constant(Operator::SuccessorToZero, &[zero])).transpose()?.flatten();
            let is_same = to_zero.is_some() && matches!(at.role_of(argument), Some(Role::Zero(_)));
            vec![to_zero, (!is_same).then(|| at.keep_in_scope(Operator::DropSuccessor, argument, key))]
        }
        (Role::Cons, &[.., Some(_), Some(tail)]) if at.role_of(tail) == Some(Role::Nil) => {
            vec![Some(at.keep(Operator::KeepTail, tail))]
        }
        (Role::Cons, &[.., Some(_), Some(tail)]) => {
            let empty = constant(Operator::EmptyList, &["Datatypes.nil"])?;
            let changes = empty.as_ref().map(|empty| vec![(at.tree[tail].span.clone(), empty.pieces.clone())]);
            let head_only = changes.map(|changes| splice(Operator::KeepHead, at.span(), changes));
            vec![head_only, Some(at.keep(Operator::KeepTail, tail)), empty]
        }
        (Role::Append, &[.., Some(left), Some(right)]) => vec![
            Some(at.swap(Operator::SwapAppended, left, right)),
            Some(at.keep(Operator::KeepFirstAppended, left)),
            Some(at.keep(Operator::KeepSecondAppended, right)),
        ],
        (Role::Plus(minus), &[Some(left), Some(right)]) => vec![at.subtraction(minus, left, right, resolver)?],
        _ => Vec::new(),
    })
}

impl Meaning<'_> {
    fn span(&self) -> Span {
        self.tree[self.site.node].span.clone()
    }

    fn role_of(&self, node: NodeId) -> Option<Role> {
        match self.tree[node].form {
            Form::Parentheses(inner) | Form::Scoped(inner) => self.role_of(inner),
            _ => self.roles.get(&node).copied(),
        }
    }

    fn replace(&self, operator: Operator, pieces: Vec<Piece>) -> Edit {
        Edit { operator, span: self.span(), pieces }
    }

    fn keep(&self, operator: Operator, operand: NodeId) -> Edit {
        self.replace(operator, self.copy(operand, self.site.limit))
    }

    /// An operand with literals or notations takes along the scope that its function gave it.
    fn keep_in_scope(&self, operator: Operator, operand: NodeId, key: Option<&str>) -> Edit {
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

    /// Replaces the subterm with the application of known constants.
    fn constant(&self, operator: Operator, names: &[&str], resolver: &mut Resolver) -> Result<Option<Edit>> {
        let spelled = names.iter().map(|name| resolver.spell(name, &self.site.scope));
        let Some(spelled) = spelled.collect::<Result<Option<Vec<String>>>>()? else { return Ok(None) };
        let level = if names.len() > 1 { level::APPLICATION } else { level::ATOM };
        Ok(Some(self.replace(operator, fit(vec![Piece::Text(spelled.join(" "))], level, self.site.limit))))
    }

    fn swap(&self, operator: Operator, one: NodeId, other: NodeId) -> Edit {
        let places = self.tree.children(self.site.node).into_iter().filter(|(node, _)| [one, other].contains(node));
        let changes = places.map(|(node, limit)| {
            (self.tree[node].span.clone(), self.copy(if node == one { other } else { one }, limit))
        });
        splice(operator, self.span(), changes.collect())
    }

    /// Changes only the sign or the name where the file has a counterpart for it.
    fn subtraction(&self, minus: &str, left: NodeId, right: NodeId, resolver: &mut Resolver) -> Result<Option<Edit>> {
        let respell = |span: &Span, text: String| {
            Ok(Some(splice(Operator::PlusToMinus, self.span(), vec![(span.clone(), vec![Piece::Text(text)])])))
        };
        match &self.tree[self.site.node].form {
            Form::Notation { tokens, .. } if tokens.len() == 1 && name_at(self.text, &tokens[0]) == "+" => {
                return respell(&tokens[0], "-".to_owned());
            }
            Form::Application(parts) => {
                let name = name_at(self.text, &self.tree[parts[0]].span);
                let counterpart = name.replace("plus", "minus");
                if counterpart != name && resolver.is_abbreviation(&counterpart)? {
                    return respell(&self.tree[parts[0]].span, counterpart);
                }
            }
            _ => {}
        }
        let Some(minus) = resolver.spell(minus, &self.site.scope)? else { return Ok(None) };
        let argument = |node| [vec![Piece::Text(" ".to_owned())], self.copy(node, level::ARGUMENT)].concat();
        let pieces = [vec![Piece::Text(minus)], argument(left), argument(right)].concat();
        Ok(Some(self.replace(Operator::PlusToMinus, fit(pieces, level::APPLICATION, self.site.limit))))
    }

    /// A subterm for a place of level `limit`, with the parentheses that it needs there.
    fn copy(&self, node: NodeId, limit: u16) -> Vec<Piece> {
        let copied = &self.tree[node];
        match copied.form {
            Form::Parentheses(inner) if self.tree[inner].level <= limit.min(level::APPLICATION) => {
                self.copy(inner, limit)
            }
            _ => fit(vec![Piece::Copy(copied.span.clone())], copied.level, limit),
        }
    }

    /// Whether `body` keeps its variables when it goes from under the pattern `from` to under `to`.
    fn moves(&self, body: NodeId, from: &[Span], to: &[Span], resolver: &mut Resolver) -> Result<bool> {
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
fn splice(operator: Operator, span: Span, changes: Vec<(Span, Vec<Piece>)>) -> Edit {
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

fn fit(pieces: Vec<Piece>, level: u16, limit: u16) -> Vec<Piece> {
    if level <= limit {
        pieces
    } else {
        [vec![Piece::Text("(".to_owned())], pieces, vec![Piece::Text(")".to_owned())]].concat()
    }
}
