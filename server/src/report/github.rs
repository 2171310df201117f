//! Workflow commands that GitHub Actions shows as annotations on the source.

use super::Report;
use super::wording::printable;

pub fn write(report: &Report) -> String {
    let mut text = String::new();
    for entry in report.live() {
        let (start, end) = (entry.start(), entry.end());
        // GitHub takes columns only within one line, and counts the last one in.
        let columns = format!(",col={},endColumn={}", start.column, start.column.max(end.column - 1));
        let columns = if start.line == end.line { &columns } else { "" };
        let title = format!("Live mutant of {} ({})", entry.definition.name, entry.mutant.operator.code());
        let level = if entry.mutant.is_note() { "notice" } else { "warning" };
        let fix = entry.fix().map(|(offer, example)| format!("{offer}\n{example}")).unwrap_or_default();
        text += &format!(
            "::{level} file={},line={},endLine={}{columns},title={}::{}\n",
            property(&report.path_in_repository(entry.file)),
            start.line,
            end.line,
            property(&title),
            message(format!("{}\n{}{fix}", entry.full_description(), entry.diff()).trim_end()),
        );
    }
    for remark in report.remarks() {
        let file = property(&report.path_in_repository(remark.file));
        text += &format!("::notice file={file},line={},title=Not checked::{}\n", remark.line, message(&remark.text));
    }
    text + &format!("::notice title=rocq-mutants::{}\n", message(&report.headline()))
}

fn message(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

fn property(text: &str) -> String {
    message(text).replace(':', "%3A").replace(',', "%2C")
}
