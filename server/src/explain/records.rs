//! Records that hold functions, as instances do, are compared one field at a time.

use crate::error::Result;
use crate::syntax::{Command, split};
use crate::testing::{Detail, Finding, LIB, Session, Step, Tester, prepare};

const MOST_FIELDS: usize = 8;

/// The first difference in a field or, if all fields pass, the evidence for the least tested.
/// `None` if the terms give no record, or a field is untestable.
pub fn by_field(tester: &mut Tester, left: &str, right: &str) -> Result<Option<Finding>> {
    let fields = tester.session(|session| data_fields(session, left))?.unwrap_or_default();
    let mut findings = Vec::new();
    for field in fields.iter().take(MOST_FIELDS) {
        match tester.first_difference(&field_of(field, left), &field_of(field, right))? {
            found @ Finding::Refuted(_) => return Ok(Some(found)),
            finding => findings.push(finding),
        }
    }
    let have_passed = findings.iter().filter(|finding| matches!(finding, Finding::Passed(_))).count() == fields.len();
    Ok(findings.into_iter().min_by_key(Finding::cases).filter(|_| have_passed))
}

fn field_of(field: &str, term: &str) -> String {
    format!("ltac:({LIB}.field_of (@{field}) ({term}))")
}

/// The names of those that are not proofs.
fn data_fields(session: &mut Session, term: &str) -> Step<Vec<String>> {
    prepare(session)?;
    let name = session.print(&format!("{LIB}.say_result_type ({term})"), Detail::Full)?.unwrap_or_default();
    let name = name.trim_start_matches('@');
    let printed = session.require(format!("Print {name}."))?.0 + " .\n";
    let sentences = split(printed.as_bytes(), &mut Vec::new()).sentences;
    let records = sentences
        .first()
        .map(|it| Command::read(&it.text))
        .filter(|command| ["Record", "Class"].contains(&&*command.keyword));
    let modules = &name[..name.rfind('.').map_or(0, |dot| dot + 1)];
    let mut fields = Vec::new();
    // After the type and its constructor.
    for field in records.iter().flat_map(|record| record.names.iter().skip(2)) {
        let field = format!("{modules}{}", field.text);
        if session.send(format!("Check {}.", field_of(&field, term)))?.is_ok() {
            fields.push(field);
        }
    }
    Ok(fields)
}
