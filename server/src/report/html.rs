//! One page that needs no script and no other file. The template escapes all text.

use std::collections::BTreeMap;

use askama::Template;

use super::summary::{self, COLUMNS, Table};
use super::{Entry, Remark, Report, wording};
use crate::engine::{FileOutcome, Score, Verdict};
use crate::syntax::Span;

/// Lines further than this from a definition with mutants are folded away.
const CONTEXT_LINES: usize = 2;

pub fn write(report: &Report) -> String {
    let files = report.analysis.files.iter().filter(|file| file.mutants().next().is_some());
    let page = Page {
        project: report.analysis.root.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        report,
        tables: report.tables(),
        remarks: report.remarks(),
        files: files.map(FileView::new).collect(),
    };
    page.to_string()
}

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    project: String,
    report: &'a Report,
    tables: Vec<Table>,
    remarks: Vec<Remark<'a>>,
    files: Vec<FileView<'a>>,
}

struct FileView<'a> {
    path: String,
    score: Score,
    stretches: Vec<Stretch<'a>>,
}

/// Consecutive lines that are all shown, or all folded.
struct Stretch<'a> {
    folded: bool,
    lines: Vec<Line<'a>>,
}

struct Line<'a> {
    number: usize,
    /// Text, with the gravest fate among the mutants that cover it.
    pieces: Vec<(Option<Mark>, String)>,
    /// Those that start on this line.
    entries: Vec<Entry<'a>>,
}

/// Verdicts by colour, the gravest last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    LeftOut,
    Detected,
    Live,
}

impl<'a> FileView<'a> {
    fn new(file: &'a FileOutcome) -> Self {
        let source = &file.source;
        let mut starting = BTreeMap::<_, Vec<_>>::new();
        for entry in Entry::all_in(file) {
            starting.entry(entry.start().line).or_default().push(entry);
        }
        let mutated = file.definitions.iter().filter(|definition| !definition.mutants.is_empty());
        let shown = mutated.map(|definition| {
            source.line(definition.span.start).saturating_sub(CONTEXT_LINES)
                ..=source.line(definition.span.end) + CONTEXT_LINES
        });
        let shown: Vec<_> = shown.collect();
        let mut stretches = Vec::<Stretch>::new();
        let mut offset = 0;
        while offset < source.bytes().len() {
            let (number, span) = (source.line(offset), source.line_span(offset));
            offset = span.end;
            let folded = !shown.iter().any(|lines| lines.contains(&number));
            let line =
                Line { number, pieces: pieces(file, span), entries: starting.remove(&number).unwrap_or_default() };
            match stretches.last_mut() {
                Some(last) if last.folded == folded => last.lines.push(line),
                _ => stretches.push(Stretch { folded, lines: vec![line] }),
            }
        }
        Self { path: file.path.to_string_lossy().into_owned(), score: Score::of(file.mutants()), stretches }
    }
}

impl Mark {
    fn of(verdict: &Verdict) -> Self {
        match verdict.killer() {
            Some(_) => Self::Detected,
            None if verdict.is_live() => Self::Live,
            None => Self::LeftOut,
        }
    }

    fn class(self) -> &'static str {
        match self {
            Self::LeftOut => "left-out",
            Self::Detected => "detected",
            Self::Live => "live",
        }
    }
}

/// Cuts a line wherever a mutant starts or ends.
fn pieces(file: &FileOutcome, line: Span) -> Vec<(Option<Mark>, String)> {
    let overlaps = |a: &Span, b: &Span| a.start < b.end && b.start < a.end;
    let near = file.definitions.iter().filter(|definition| overlaps(&definition.span, &line));
    let mutants: Vec<_> = near.flat_map(|definition| &definition.mutants).collect();
    let cuts = mutants.iter().flat_map(|mutant| [mutant.span.start, mutant.span.end]).filter(|cut| line.contains(cut));
    let mut cuts: Vec<_> = cuts.chain([line.start, line.end]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    let piece = |span: Span| {
        let covering = mutants.iter().filter(|mutant| overlaps(&mutant.span, &span));
        (covering.map(|mutant| Mark::of(&mutant.verdict)).max(), file.source.slice(span).replace(['\r', '\n'], ""))
    };
    cuts.array_windows().map(|&[start, end]| piece(start..end)).collect()
}
