//! A report to JSON.

use std::collections::BTreeMap;

use super::explanation::Fields;
use super::{
    Config, Definition, Document, FRAMEWORK, File, Framework, Location, Mutant, SKIPPED, Status, Test, TestFile,
    Thresholds, Work,
};
use crate::engine::{FileOutcome, Killer, MutantOutcome, Verdict};
use crate::report::{Report, wording};
use crate::syntax::{Source, Span};

pub fn write(Report { analysis, parameters }: &Report) -> String {
    let document = Document {
        schema_version: "2".to_owned(),
        framework: Framework { name: FRAMEWORK.to_owned(), version: parameters.release.clone() },
        project_root: analysis.root.to_string_lossy().into_owned(),
        thresholds: Thresholds { high: 80, low: 60 },
        config: Config {
            operators: parameters.operators.to_string(),
            shard: parameters.shard,
            fingerprint: parameters.fingerprint.clone(),
            prover: parameters.prover.clone(),
            path_in_repository: parameters.path_in_repository.to_string_lossy().into_owned().into(),
            work: Work { files_built: analysis.work.files_built, mutants_checked: analysis.work.mutants_checked },
        },
        files: analysis.files.iter().map(|outcome| (outcome.path.to_string_lossy().into(), file(outcome))).collect(),
        test_files: test_files(analysis.mutants().filter_map(|mutant| mutant.verdict.killer())),
    };
    serde_json::to_string_pretty(&document).expect("a report has only strings as keys") + "\n"
}

fn file(FileOutcome { source, definitions, blocked, .. }: &FileOutcome) -> File {
    let mutants = definitions
        .iter()
        .enumerate()
        .flat_map(|(index, definition)| definition.mutants.iter().map(move |outcome| mutant(source, index, outcome)));
    let definitions = definitions.iter().map(|definition| Definition {
        name: definition.name.clone(),
        name_location: location(source, &definition.name_span),
        location: location(source, &definition.span),
        proofs_not_counted: definition.proofs_not_counted,
        not_analysed: definition.not_analysed.clone(),
    });
    File {
        language: "coq".to_owned(),
        source: source.text().into_owned(),
        blocked: blocked.clone(),
        definitions: definitions.collect(),
        mutants: mutants.collect(),
    }
}

fn mutant(source: &Source, definition: usize, outcome: &MutantOutcome) -> Mutant {
    Mutant {
        id: outcome.id.clone(),
        mutator_name: outcome.operator.code().to_owned(),
        definition,
        location: location(source, &outcome.span),
        replacement: outcome.replacement.clone(),
        description: wording::describe(source, outcome),
        status: match outcome.verdict {
            Verdict::Pending => Status::Pending,
            Verdict::Killed(_) => Status::Killed,
            Verdict::Timeout(_) => Status::Timeout,
            Verdict::Underspecified => Status::Survived,
            Verdict::Unspecified => Status::NoCoverage,
            Verdict::Invalid(_) => Status::CompileError,
            Verdict::Equivalent | Verdict::Skipped(_) => Status::Ignored,
            Verdict::Error(_) => Status::RuntimeError,
        },
        status_reason: match &outcome.verdict {
            Verdict::Skipped(reason) if reason.starts_with("equivalent") => Some(format!("{SKIPPED}{reason}")),
            verdict => wording::reason(verdict).map(str::to_owned),
        },
        killed_by: outcome.verdict.killer().map(test_id).into_iter().collect(),
        explanation: Fields::of(&outcome.explanation, source),
    }
}

fn test_files<'a>(killers: impl Iterator<Item = &'a Killer>) -> BTreeMap<String, TestFile> {
    let killers: BTreeMap<_, _> = killers.map(|killer| ((killer.start, test_id(killer)), killer)).collect();
    let mut files = BTreeMap::<_, TestFile>::new();
    for ((_, id), Killer { name, path, start, end, .. }) in killers {
        let test = Test { id, name: name.clone(), location: Location { start: *start, end: *end } };
        files.entry(path.to_string_lossy().into()).or_default().tests.push(test);
    }
    files
}

fn test_id(killer: &Killer) -> String {
    format!("{}:{}:{}:{}", killer.path.display(), killer.start.line, killer.start.column, killer.name)
}

fn location(source: &Source, span: &Span) -> Location {
    Location { start: source.position(span.start), end: source.position(span.end) }
}
