//! The operators that change which branch is taken, or what it does.

use super::Choice;
use super::subterm::Subterm;
use crate::error::Result;
use crate::mutate::resolver::Resolver;
use crate::mutate::{Edit, Operator};
use crate::syntax::{Branch, Form, level, words};

/// How many of a branch's siblings are looked at.
const NEAREST: usize = 4;

pub(super) fn choices(at: &Subterm, resolver: &mut Resolver) -> Result<Vec<Choice>> {
    match *at.form() {
        Form::If { condition, then, otherwise } => {
            let between = &at.text[at.tree[condition].span.end..at.tree[then].span.start];
            if words(between).any(|word| word.is("is") || word.is("isn't")) {
                let matched = Branch { names: at.tree[at.node()].binds.clone(), body: then };
                return sibling_bodies(at, &[matched, Branch { names: Vec::new(), body: otherwise }], resolver);
            }
            Ok(["true", "false"].map(|value| vec![at.put(Operator::ConstantCondition, condition, value)]).to_vec())
        }
        Form::Match { ref branches, .. } => sibling_bodies(at, branches, resolver),
        _ => Ok(Vec::new()),
    }
}

/// For each branch, the nearest bodies that differ from its own and keep their variables there.
fn sibling_bodies(at: &Subterm, branches: &[Branch], resolver: &mut Resolver) -> Result<Vec<Choice>> {
    let mut choices = Vec::new();
    for (index, branch) in branches.iter().enumerate() {
        let near = (1..=NEAREST / 2).flat_map(|distance| [index.checked_sub(distance), Some(index + distance)]);
        let mut choice = Vec::new();
        for sibling in near.filter_map(|other| branches.get(other?)) {
            let differs = at.survey.source(sibling.body) != at.survey.source(branch.body);
            if differs && at.moves(sibling.body, &sibling.names, &branch.names, resolver)? {
                let (span, pieces) = (at.tree[branch.body].span.clone(), at.copy(sibling.body, level::ANY));
                choice.push(Edit { operator: Operator::SiblingBody, span, pieces });
            }
        }
        choices.push(choice);
    }
    Ok(choices)
}
