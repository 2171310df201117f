//! Replaces a definition's body with a default value of its result type.

use super::Choice;
use super::sorts::{self, Sort};
use super::subterm::Subterm;
use super::survey::{LAMBDAS, Survey, label};
use crate::error::Result;
use crate::mutate::Operator;
use crate::mutate::edit::Piece;
use crate::mutate::finder::Resolver;
use crate::mutate::place::{fit, text};
use crate::syntax::{Form, level};

/// A body that is itself a function becomes a constant one.
const ABSTRACTIONS: [&str; 3] = ["", "fun _ => ", "fun _ _ => "];

/// The plain choices, and those for a definition that has no other mutant. The latter keep the old
/// body as dead code, since the definition's type can depend on what that mentions.
pub(super) fn choices(survey: &Survey, result: &Sort, resolver: &mut Resolver) -> Result<(Vec<Choice>, Vec<Choice>)> {
    let result = match result {
        Sort::Value(printed) => printed.split_whitespace().next().unwrap_or_default().trim_start_matches('@'),
        _ => "Prop",
    };
    let (mut plain, mut guarded) = (Vec::new(), Vec::new());
    for at in survey.subterms().filter(|at| at.site.parent.is_none()).filter_map(under_binders) {
        let values = defaults(&at, result, resolver)?;
        let is_complete = at.own_type().is_some_and(|it| it.text.split(' ').next() == Some(result));
        let abstractions = ABSTRACTIONS[..if is_complete { 1 } else { ABSTRACTIONS.len() }].iter();
        let terms: Vec<String> =
            abstractions.flat_map(|it| values.iter().map(move |value| format!("{it}{value}"))).collect();
        let write = |pieces, level| at.replace(Operator::DefaultBody, fit(pieces, level, at.site.limit));
        let guard = |term: &str| [text("if false then "), vec![Piece::Copy(at.span())], text(&format!(" else {term}"))];
        plain.push(terms.iter().map(|it| write(text(it), if it.contains(' ') { level::ANY } else { 1 })).collect());
        let others = terms.iter().filter(|it| *it != at.survey.source(at.node()));
        guarded.push(others.map(|it| write(guard(it).concat(), level::ANY)).collect());
    }
    Ok((plain, guarded))
}

/// Inside the `fun` and `fix` that a body starts with. Nothing for a body that Coq is left to infer.
fn under_binders(at: Subterm<'_>) -> Option<Subterm<'_>> {
    let source = at.survey.source(at.node());
    let inner = match at.form() {
        Form::Parentheses(inner) => *inner,
        Form::Notation { operands, .. } if LAMBDAS.contains(&at.sign()) => operands.last()?.0,
        Form::Other(bodies) if source.starts_with("fix ") => bodies[0],
        _ => return (source != "_").then_some(at),
    };
    under_binders(at.survey.subterms().find(|it| it.node() == inner)?)
}

fn defaults(at: &Subterm, result: &str, resolver: &mut Resolver) -> Result<Vec<String>> {
    let known = match label(result) {
        "Prop" => vec!["True".to_owned()],
        "bool" => vec!["false".to_owned(), "true".to_owned()],
        number @ ("nat" | "N" | "Z" | "Q" | "R") => vec!["0".to_owned(), format!("0%{number}")],
        "positive" => vec!["1".to_owned(), "1%positive".to_owned()],
        "simpl_fun" => vec!["pred0".to_owned()],
        "set_type" => vec!["set0".to_owned()],
        _ => {
            let constructors = sorts::constructors(result, &mut resolver.prober)?;
            let constant = constructors.into_iter().find(|(_, arity)| *arity == 0).map(|(name, _)| name);
            let empty = at.survey.grammar.has_keyword("∅").then(|| "∅".to_owned());
            constant.or(empty).into_iter().chain(parameter(at)).collect()
        }
    };
    Ok(known)
}

/// For a type with no constant, a name of that type from the body.
fn parameter(at: &Subterm) -> Option<String> {
    let mut names = at.survey.subterms().filter(|it| matches!(it.form(), Form::Name) && it.node() != at.node());
    let is_visible = |it: &Subterm| {
        let name = at.survey.source(it.node());
        at.site.scope.binds(name, true) || !it.site.scope.binds(name, false)
    };
    let fits = |it: &Subterm| it.own_type().is_some() && it.own_type() == at.own_type() && is_visible(it);
    names.find(fits).map(|it| at.survey.source(it.node()).to_owned())
}
