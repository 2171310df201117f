//! What each of mCoq's operators does to a subterm whose meaning is known.

use rustc_hash::FxHashMap;

use super::edit::Piece;
use super::place::{Place, fit, splice, text};
use super::resolver::Resolver;
use super::role::Role;
use super::site::name_at;
use super::{Edit, Operator};
use crate::error::Result;
use crate::syntax::{Form, NodeId, Span, level, words};

pub(super) struct Meaning<'a> {
    pub place: Place<'a>,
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

impl<'a> std::ops::Deref for Meaning<'a> {
    type Target = Place<'a>;

    fn deref(&self) -> &Place<'a> {
        &self.place
    }
}

impl Meaning<'_> {
    fn role_of(&self, node: NodeId) -> Option<Role> {
        match self.tree[node].form {
            Form::Parentheses(inner) | Form::Scoped(inner) => self.role_of(inner),
            _ => self.roles.get(&node).copied(),
        }
    }

    /// Replaces the subterm with the application of known constants.
    fn constant(&self, operator: Operator, names: &[&str], resolver: &mut Resolver) -> Result<Option<Edit>> {
        let spelled = names.iter().map(|name| resolver.spell(name, &self.site.scope));
        let Some(spelled) = spelled.collect::<Result<Option<Vec<String>>>>()? else { return Ok(None) };
        let level = if names.len() > 1 { level::APPLICATION } else { level::ATOM };
        Ok(Some(self.replace(operator, fit(vec![Piece::Text(spelled.join(" "))], level, self.site.limit))))
    }

    /// Changes only the sign or the name where the file has a counterpart for it.
    fn subtraction(&self, minus: &str, left: NodeId, right: NodeId, resolver: &mut Resolver) -> Result<Option<Edit>> {
        let respell = |span: &Span, new: &str| Ok(Some(self.change(Operator::PlusToMinus, span.clone(), text(new))));
        match &self.tree[self.site.node].form {
            Form::Notation { tokens, .. } if tokens.len() == 1 && name_at(self.text, &tokens[0]) == "+" => {
                return respell(&tokens[0], "-");
            }
            Form::Application(parts) => {
                let name = name_at(self.text, &self.tree[parts[0]].span);
                let counterpart = name.replace("plus", "minus");
                if counterpart != name && resolver.is_abbreviation(&counterpart)? {
                    return respell(&self.tree[parts[0]].span, &counterpart);
                }
            }
            _ => {}
        }
        let Some(minus) = resolver.spell(minus, &self.site.scope)? else { return Ok(None) };
        Ok(Some(self.call(Operator::PlusToMinus, &minus, &[left, right])))
    }
}
