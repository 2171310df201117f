//! JSON that any release wrote, back to a report.

use std::collections::BTreeMap;
use std::sync::Arc;

use line_index::{LineIndex, WideEncoding, WideLineCol};

use super::{Document, FRAMEWORK, File, Location, Mutant, SKIPPED, Status, Test};
use crate::engine::{Analysis, DefinitionOutcome, FileOutcome, Killer, MutantOutcome, Verdict, Work};
use crate::report::{Parameters, Report};
use crate::syntax::{Position, Source, Span};

/// Each killer's file and name, by id.
type Tests<'a> = BTreeMap<&'a str, (&'a str, &'a Test)>;

pub fn read(text: &str) -> Result<Report, String> {
    let Document { framework, project_root, config, files, test_files, .. } =
        serde_json::from_str(text).map_err(|error| format!("not a JSON report of rocq-mutants: {error}"))?;
    if framework.name != FRAMEWORK {
        return Err(format!("written by {}, not by {FRAMEWORK}", framework.name));
    }
    let tests =
        test_files.iter().flat_map(|(path, file)| file.tests.iter().map(move |test| (&*test.id, (&**path, test))));
    let tests: Tests = tests.collect();
    let analysis = Analysis {
        root: project_root.into(),
        files: files.into_iter().map(|(path, written)| file(path, written, &tests)).collect::<Result<_, _>>()?,
        work: Work { files_built: config.work.files_built, mutants_checked: config.work.mutants_checked },
    };
    let parameters = Parameters {
        operators: config.operators.parse()?,
        shard: config.shard,
        fingerprint: config.fingerprint,
        release: framework.version,
        prover: config.prover,
        path_in_repository: config.path_in_repository,
    };
    Ok(Report::new(analysis, parameters))
}

fn file(path: String, file: File, tests: &Tests) -> Result<FileOutcome, String> {
    let source = Source::new(file.source.as_bytes());
    let text = source.text();
    let lines = LineIndex::new(&text);
    let span = |location| span(&text, &lines, location).ok_or_else(|| format!("a location lies outside {path}"));
    let mut definitions = Vec::new();
    for definition in file.definitions {
        definitions.push(DefinitionOutcome {
            name: definition.name,
            name_span: span(definition.name_location)?,
            span: span(definition.location)?,
            mutants: Vec::new(),
            proofs_not_counted: definition.proofs_not_counted,
            not_analysed: definition.not_analysed,
        });
    }
    for mutant in file.mutants {
        let definition = definitions.get_mut(mutant.definition);
        definition.ok_or_else(|| format!("mutant {} has no definition", mutant.id))?.mutants.push(MutantOutcome {
            verdict: verdict(&mutant, tests).ok_or_else(|| format!("mutant {} has no killer", mutant.id))?,
            operator: mutant.mutator_name.parse()?,
            span: span(mutant.location)?,
            explanation: mutant.explanation.read(|start| Ok(span(Location { start, end: start })?.start))?,
            id: mutant.id,
            replacement: mutant.replacement,
        });
    }
    Ok(FileOutcome { path: path.into(), source: Arc::new(source), definitions, blocked: file.blocked })
}

fn verdict(mutant: &Mutant, tests: &Tests) -> Option<Verdict> {
    let reason = mutant.status_reason.clone().unwrap_or_default();
    let killer = |message| {
        let (path, Test { name, location, .. }) = *tests.get(mutant.killed_by.first()?.as_str())?;
        Some(Killer { name: name.clone(), path: path.into(), start: location.start, end: location.end, message })
    };
    Some(match mutant.status {
        Status::Pending => Verdict::Pending,
        Status::Killed => Verdict::Killed(killer(reason)?),
        Status::Timeout => Verdict::Timeout(killer(reason)?),
        Status::Survived => Verdict::Underspecified,
        Status::NoCoverage => Verdict::Unspecified,
        Status::CompileError => Verdict::Invalid(reason),
        Status::Ignored if mutant.explanation.is_equivalent() => Verdict::Equivalent,
        Status::Ignored => {
            let written = reason.strip_prefix(SKIPPED).filter(|rest| rest.starts_with("equivalent"));
            Verdict::Skipped(written.unwrap_or(&reason).to_owned())
        }
        Status::RuntimeError => Verdict::Error(reason),
    })
}

fn span(text: &str, lines: &LineIndex, location: Location) -> Option<Span> {
    let offset = |Position { line, column }| {
        let from_zero =
            |number: usize| u32::try_from(number.checked_sub(1).filter(|&number| number <= text.len())?).ok();
        let position = WideLineCol { line: from_zero(line)?, col: from_zero(column)? };
        lines.offset(lines.to_utf8(WideEncoding::Utf16, position)?).map(usize::from)
    };
    Some(offset(location.start)?..offset(location.end)?).filter(|span| text.get(span.clone()).is_some())
}
