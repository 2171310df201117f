//! Results that hold functions, as instances do, are compared one part at a time.

use crate::error::Result;
use crate::syntax::{Command, split};
use crate::testing::{Detail, Dialogue, Finding, LIB, Stoppable, Tester, prepare};

const MOST_PARTS: usize = 8;

/// The head of the type that `term` has once it is applied in full.
pub fn result_type(dialogue: &mut Dialogue, term: &str) -> Stoppable<String> {
    let tactic = format!("{LIB}.say_result_type ({term})");
    let name = dialogue.aside(|dialogue| prepare(dialogue).and_then(|()| dialogue.print(&tactic, Detail::Full)))?;
    Ok(name.unwrap_or_default().trim_start_matches('@').to_owned())
}

/// The first difference in a part or, if all parts pass, the evidence for the least tested.
/// `None` if the result has no parts, or one is untestable.
pub fn by_part(tester: &mut Tester, result_type: &str, left: &str, right: &str) -> Result<Option<Finding>> {
    let parts = tester.dialogue(|dialogue| parts(dialogue, result_type, left))?.unwrap_or_default();
    let mut findings = Vec::new();
    for part in parts.iter().take(MOST_PARTS) {
        match tester.first_difference(&taken(part, left), &taken(part, right))? {
            found @ Finding::Refuted(_) => return Ok(Some(found)),
            finding => findings.push(finding),
        }
    }
    let have_passed = findings.iter().filter(|finding| matches!(finding, Finding::Passed(_))).count() == parts.len();
    Ok(findings.into_iter().min_by_key(Finding::cases).filter(|_| have_passed))
}

/// Whether `term` is an instance of a class with a proof among its fields. An operation on such records is not.
pub fn has_laws(dialogue: &mut Dialogue, term: &str) -> Stoppable<bool> {
    prepare(dialogue)?;
    if dialogue.send(format!("Check ltac:({LIB}.gives_a_record ({term}); exact I)."))?.is_err() {
        return Ok(false);
    }
    let result_type = result_type(dialogue, term)?;
    let values = parts(dialogue, &result_type, term)?.len();
    Ok(fields(dialogue, &result_type)?.is_some_and(|fields| fields.len() > values))
}

fn taken(part: &str, term: &str) -> String {
    format!("ltac:({LIB}.{part} ({term}))")
}

/// The tactics that take the fields which are not proofs, or else the function that it is coerced to.
fn parts(dialogue: &mut Dialogue, result_type: &str, term: &str) -> Stoppable<Vec<String>> {
    prepare(dialogue)?;
    let candidates = match fields(dialogue, result_type)? {
        Some(fields) => fields.iter().map(|field| format!("field_of (@{field})")).collect(),
        None => vec!["as_function".to_owned()],
    };
    let mut parts = Vec::new();
    for part in candidates {
        if dialogue.send(format!("Check {}.", taken(&part, term)))?.is_ok() {
            parts.push(part);
        }
    }
    Ok(parts)
}

/// `None` if the type is no record.
fn fields(dialogue: &mut Dialogue, of_type: &str) -> Stoppable<Option<Vec<String>>> {
    let printed = dialogue.require(format!("Print {of_type}."))?.0 + " .\n";
    let declaration = split(printed.as_bytes(), &mut Vec::new()).sentences.first().map(|it| Command::read(&it.text));
    let record = declaration.filter(|command| ["Record", "Class"].contains(&&*command.keyword));
    let modules = &of_type[..of_type.rfind('.').map_or(0, |dot| dot + 1)];
    // After the type and its constructor.
    Ok(record.map(|record| record.names.iter().skip(2).map(|field| format!("{modules}{}", field.text)).collect()))
}
