//! Text for people at a terminal.

use annotate_snippets::{AnnotationKind, Group, Level, Patch, Renderer, Snippet};

use super::summary::{COLUMNS, Table};
use super::wording::{self, printable};
use super::{Entry, Report};
use crate::engine::Verdict;
use crate::syntax::one_line;

/// Each live mutant and brittle kill, the tables, and the score.
pub fn report(report: &Report, colour: bool) -> String {
    let mutants = report.live().chain(report.brittle()).map(|entry| mutant(entry, colour));
    let parts: Vec<_> = mutants.chain(report.tables().iter().map(table)).chain([report.headline() + "\n"]).collect();
    parts.join("\n")
}

/// One line for each mutant.
pub fn listing(report: &Report) -> String {
    let line = |entry: Entry| {
        let Entry { file, definition, mutant } = entry;
        let [from, to] = [&*file.source.slice(mutant.span.clone()), &mutant.replacement].map(one_line);
        let skipped = if matches!(mutant.verdict, Verdict::Skipped(_)) { "  (skipped)" } else { "" };
        let (id, code, name) = (&mutant.id, mutant.operator.code(), &definition.name);
        printable(&format!("{id}  {}  {code}  {name}: `{from}` -> `{to}`{skipped}", entry.place())) + "\n"
    };
    report.entries().map(line).collect()
}

/// The mutant in its source, its change, its verdict and why.
pub fn mutant(entry: Entry, colour: bool) -> String {
    let Entry { file, definition, mutant } = entry;
    let lines = wording::touched_lines(&file.source, &mutant.span);
    // Offsets are taken again after decoding, which widens bytes that are not UTF-8.
    let [head, original, tail] = [lines.start..mutant.span.start, mutant.span.clone(), mutant.span.end..lines.end]
        .map(|span| file.source.slice(span).replace('\r', ""));
    let (text, span) = (format!("{head}{original}{tail}"), head.len()..head.len() + original.len());
    let (first_line, path) = (entry.start().line, printable(&file.path.to_string_lossy()));

    let level = match &mutant.verdict {
        verdict if verdict.is_live() && mutant.is_note() => Level::NOTE.with_name("live"),
        verdict if verdict.is_live() => Level::WARNING.with_name("live"),
        _ if mutant.is_brittle() => Level::WARNING.with_name("brittle"),
        Verdict::Error(_) => Level::ERROR,
        verdict => Level::NOTE.with_name(wording::word(verdict)),
    };
    let label = printable(&format!("{} in `{}`", wording::word(&mutant.verdict), definition.name));
    let marked = AnnotationKind::Primary.span(span.clone()).label(label);
    let site = level.primary_title(printable(&entry.description())).id(mutant.operator.code());
    let site = site.element(Snippet::source(&text).line_start(first_line).path(&path).annotation(marked));
    let patch = Patch::new(span, mutant.replacement.replace('\r', ""));
    let change = Level::NOTE
        .with_name(format!("mutant {}", printable(&mutant.id)))
        .secondary_title(mutant.operator.summary())
        .element(Snippet::source(&text).line_start(first_line).path(&path).patch(patch));
    let fix = entry.fix().map(|(offer, example)| Level::HELP.message(format!("{offer}\n{example}")));
    let notes = notes(entry).into_iter().map(|note| Level::NOTE.message(note));
    let groups: [Group; 2] = [site, change.elements(notes.chain(fix))];
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&groups) + "\n"
}

fn notes(Entry { definition, mutant, .. }: Entry) -> Vec<String> {
    let killer = mutant.verdict.killer();
    let killer =
        killer.map(|killer| format!("`{}` is at {}:{}", killer.name, killer.path.display(), killer.start.line));
    let reason = wording::reason(&mutant.verdict).filter(|reason| !reason.is_empty()).map(str::to_owned);
    let uncounted = (mutant.verdict.is_live() && definition.proofs_not_counted > 0).then(|| {
        format!("not counted: {} of it, admitted or failing", wording::count(definition.proofs_not_counted, "proof"))
    });
    let notes = [killer, reason, uncounted].into_iter().flatten().chain(wording::plain_explanation(mutant));
    notes.map(|note| note.lines().map(printable).collect::<Vec<_>>().join("\n")).collect()
}

fn table(table: &Table) -> String {
    let header = (table.subject.to_owned(), COLUMNS.map(str::to_owned));
    let rows =
        table.rows.iter().map(|row| (printable(format!("{} {}", row.name, row.gloss).trim_end()), row.cells.clone()));
    let rows: Vec<_> = [header].into_iter().chain(rows).collect();
    let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let line = |(name, cells): &(String, [String; COLUMNS.len()])| {
        format!("{name:width$}{}\n", cells.each_ref().map(|cell| format!("{cell:>10}")).concat())
    };
    rows.iter().map(line).collect()
}
