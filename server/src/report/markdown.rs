//! A summary for pull requests. Users' text stands only inside code, where nothing links or renders.

use super::summary::{COLUMNS, Table};
use super::wording::{self, printable};
use super::{Entry, Report};

/// In bytes. Four short sections and a long one fit in a comment on GitHub, which takes 65,536 characters.
const SHORT_SECTION: usize = 6_000;
const LONG_SECTION: usize = 40_000;

pub fn write(report: &Report) -> String {
    let mut text = format!("## rocq-mutants: {}\n\n", report.headline());
    let remarks =
        report.remarks().into_iter().map(|remark| format!("- {} {}\n", code(&remark.place()), code(&remark.text)));
    text += &section("### Not checked\n\n", remarks, SHORT_SECTION);
    text += &section("### Live mutants\n", report.live().map(mutant), LONG_SECTION);
    text += &section("### Brittle kills\n", report.brittle().map(mutant), SHORT_SECTION);
    text + &report.tables().iter().map(table).collect::<String>()
}

/// `text` as a code span, whatever it holds.
pub fn code(text: &str) -> String {
    let fence = fence(text, 1);
    let padding = if text.contains('`') { " " } else { "" };
    format!("{fence}{padding}{}{padding}{fence}", printable(text))
}

/// More backticks in a row than `text` has.
pub fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

fn mutant(entry: Entry) -> String {
    let diff: String = entry.diff().lines().map(|line| printable(line) + "\n").collect();
    let findings = wording::explanation(entry.mutant, &code).into_iter().map(|finding| format!("- {finding}\n"));
    let fix = entry.fix().map(|(offer, example)| format!("- {offer}\n\n{}", block("coq", &(example + "\n"))));
    let explanation: String = findings.chain(fix).collect();
    let gap = if explanation.is_empty() { "" } else { "\n" };
    let (operator, verdict) = (entry.mutant.operator, wording::word(&entry.mutant.verdict));
    let [name, place, id] = [&entry.definition.name, &entry.place(), &entry.mutant.id].map(|text| code(text));
    let change = format!("{} ({}, {id})", operator.summary(), operator.code());
    format!("\n{name} is {verdict} at {place}: {change}\n\n{}{gap}{explanation}", block("diff", &diff))
}

fn block(language: &str, lines: &str) -> String {
    let fence = fence(lines, 3);
    format!("{fence}{language}\n{lines}{fence}\n")
}

fn table(table: &Table) -> String {
    let Table { subject, rows } = table;
    let alignments = " ---: |".repeat(COLUMNS.len());
    let heading = format!("### Scores by {subject}\n\n| {subject} | {} |\n| --- |{alignments}\n", COLUMNS.join(" | "));
    let rows = rows.iter().map(|row| {
        // No escape keeps a bar after a backslash inside its cell in every renderer.
        let name = format!("{} {}", code(&row.name.replace('|', "¦")), row.gloss);
        format!("| {} | {} |\n", name.trim_end(), row.cells.join(" | "))
    });
    section(&heading, rows, SHORT_SECTION)
}

/// The heading and as many parts as fit in `room` bytes, or nothing if there are no parts.
fn section(heading: &str, parts: impl Iterator<Item = String>, room: usize) -> String {
    let mut used = 0;
    let (kept, dropped): (Vec<_>, Vec<_>) = parts.partition(|part| {
        used += part.len();
        used <= room
    });
    match (kept.len(), dropped.len()) {
        (0, 0) => String::new(),
        (_, 0) => format!("{heading}{}\n", kept.concat()),
        (_, more) => format!("{heading}{}\nThe HTML report has {more} more.\n\n", kept.concat()),
    }
}
