//! Tests that two terms agree. They pass only if the inputs could have told them apart.

use super::dialogue::{Dialogue, Stop, Stoppable};
use super::plan::{Origin, Plan};
use super::search::Search;
use super::{Budget, Directives, Finding};

/// For the agreement that has been stated. The instances that Coq infers come first, since they make the
/// more natural witness.
pub fn compare(dialogue: &mut Dialogue, budget: Budget) -> Stoppable<Finding> {
    let (inferred, finding) = dialogue.aside(|dialogue| {
        let plan = Plan::build(dialogue, &Directives::default(), &budget, &[])?;
        let finding = test(dialogue, &plan, budget)?;
        Ok((plan, finding))
    })?;
    let (Some(&first), Finding::Passed(_)) = (inferred.instances.first(), &finding) else { return Ok(finding) };
    let has_inputs = inferred.variables.iter().any(|variable| matches!(variable.origin, Origin::Generated));
    let varied = Plan::build(dialogue, &Directives::default(), &budget, &inferred.instances)
        .and_then(|plan| if plan.varies_instances { test(dialogue, &plan, budget).map(Some) } else { Ok(None) });
    match varied {
        Err(failed @ Stop::Failed(_)) => Err(failed),
        Ok(Some(finding @ (Finding::Refuted(_) | Finding::Passed(_)))) => Ok(finding),
        // An instance with laws stands for all, as `nat` does for all types.
        Ok(None) if has_inputs => Ok(finding),
        _ => Ok(Finding::Untestable {
            reason: format!("only one instance was tried for `{}`", inferred.variables[first].name),
        }),
    }
}

fn test(dialogue: &mut Dialogue, plan: &Plan, budget: Budget) -> Stoppable<Finding> {
    Ok(match (Search::new(dialogue, plan, budget).test()?, &plan.partly_constant) {
        (Finding::Passed(_), Some(name)) => Finding::Untestable {
            reason: format!("the functions tried for `{name}` ignore all or part of an argument"),
        },
        (finding, _) => finding,
    })
}
