//! SARIF 2.1.0, for code scanning.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Report, wording};
use crate::engine::FileOutcome;
use crate::syntax::Position;

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn write(report: &Report) -> String {
    let artifact = |file: &FileOutcome| {
        let uri = utf8_percent_encode(&report.path_in_repository(file), ESCAPED_IN_PATHS).to_string();
        json!({ "uri": uri, "uriBaseId": "%SRCROOT%" })
    };
    let location = |file: &FileOutcome, region: Value| json!([{ "physicalLocation": { "artifactLocation": artifact(file), "region": region } }]);
    let rules = report.parameters.operators.iter().map(|operator| {
        json!({
            "id": operator.code(),
            "shortDescription": { "text": format!("Live mutant: {}", operator.summary()) },
            "help": { "text": "The proofs cannot tell this change from the definition. Prove a lemma that can." },
        })
    });
    let results = report.live().map(|entry| {
        let (start, end) = (entry.start(), entry.end());
        let region =
            json!({ "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column });
        let mut result = json!({
            "ruleId": entry.mutant.operator.code(),
            "level": if entry.mutant.is_note() { "note" } else { "warning" },
            "message": message(&format!("In `{}`, {}", entry.definition.name, entry.full_description())),
            "locations": location(entry.file, region),
            "partialFingerprints": { "mutantId/v1": entry.mutant.id },
            "properties": { "verdict": wording::word(&entry.mutant.verdict), "replacement": entry.mutant.replacement },
        });
        if let (Some(fix), Some((offer, _))) = (&entry.mutant.explanation.fix, entry.fix()) {
            let Position { line, column } = entry.file.source.position(fix.offset);
            let region = json!({ "startLine": line, "startColumn": column, "endLine": line, "endColumn": column });
            let insertion = json!({ "deletedRegion": region, "insertedContent": { "text": fix.text } });
            let change = json!({ "artifactLocation": artifact(entry.file), "replacements": [insertion] });
            result["fixes"] = json!([{ "description": message(&offer), "artifactChanges": [change] }]);
        }
        result
    });
    let notifications = report.remarks().into_iter().map(|remark| {
        let locations = location(remark.file, json!({ "startLine": remark.line }));
        json!({ "level": "warning", "message": message(&remark.text), "locations": locations })
    });
    let driver = json!({ "name": env!("CARGO_PKG_NAME"), "version": env!("CARGO_PKG_VERSION"), "rules": Value::from_iter(rules) });
    let run = json!({
        "tool": { "driver": driver },
        "columnKind": "utf16CodeUnits",
        "invocations": [{ "executionSuccessful": true, "toolExecutionNotifications": Value::from_iter(notifications) }],
        "results": Value::from_iter(results),
    });
    format!("{:#}\n", json!({ "version": "2.1.0", "runs": [run] }))
}

/// In a message, braces would be placeholders, and brackets links.
fn message(text: &str) -> Value {
    let text = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}
