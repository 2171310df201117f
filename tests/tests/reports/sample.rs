//! A report with every verdict, in which each text that a user controls tries to be markup.

use std::path::Path;
use std::sync::Arc;

use rocq_mutants::engine::{
    Analysis, DefinitionOutcome, Explanation, FileOutcome, Fix, Kill, Killer, MutantOutcome, Refutation, Verdict,
};
use rocq_mutants::explain::{Difference, Method, Witness};
use rocq_mutants::mutate::{Operator, OperatorSet};
use rocq_mutants::report::{Parameters, Report};
use rocq_mutants::syntax::{Position, Source};

pub const HOSTILE: &str = "<img src=x onerror=alert(1)></pre>``` [a](http://example.test) {0} %0A|\u{1b}[2J";
pub const PATH: &str = "a b,é:<img src=x>|`\n::error::.v";

pub fn verdicts() -> Vec<Verdict> {
    let at = Position { line: 9, column: 7 };
    let killer =
        Killer { name: "f_spec".into(), path: "Spec.v".into(), start: at, end: at, message: format!("no\n{HOSTILE}") };
    vec![
        Verdict::Killed(killer.clone()),
        Verdict::Timeout(killer),
        Verdict::Underspecified,
        Verdict::Unspecified,
        Verdict::Invalid(HOSTILE.into()),
        Verdict::Skipped(HOSTILE.into()),
        Verdict::Error(format!("lost\n::error::{HOSTILE}")),
        Verdict::Pending,
        Verdict::Equivalent,
        Verdict::Skipped("equivalent, I think".into()),
    ]
}

pub fn hostile() -> Report {
    let line = format!("\t(* 𝔹é {HOSTILE} *) true;\r\n");
    let text = format!("Definition f := [\r\n{}].\r\n", line.repeat(verdicts().len()));
    report(vec![file(PATH, text.as_bytes(), verdicts())])
}

/// One definition that spans the file, with a mutant on each `true` for as long as there are verdicts.
pub fn file(path: impl AsRef<Path>, text: &[u8], verdicts: Vec<Verdict>) -> FileOutcome {
    let sites = (0..text.len()).filter(|&at| text[at..].starts_with(b"true"));
    let mutants = sites.zip(verdicts).map(|(at, verdict)| MutantOutcome {
        id: format!("m{at}"),
        operator: Operator::TrueToFalse,
        span: at..at + 4,
        replacement: "false".into(),
        explanation: explanation(&verdict, text.len()),
        verdict,
    });
    let definition = DefinitionOutcome {
        name: "f".into(),
        name_span: 11..12,
        span: 0..text.len(),
        mutants: mutants.collect(),
        proofs_not_counted: 1,
        not_analysed: None,
    };
    let source = Arc::new(Source::new(text));
    FileOutcome { path: path.as_ref().into(), source, definitions: vec![definition], blocked: None }
}

pub fn report(files: Vec<FileOutcome>) -> Report {
    let parameters = Parameters {
        operators: OperatorSet::default(),
        shard: None,
        fingerprint: String::new(),
        release: "0.1.0".into(),
        prover: "8.16".into(),
        path_in_repository: "proofs".into(),
    };
    Report::new(Analysis { root: "/<img src=x>".into(), files, ..Analysis::default() }, parameters)
}

fn explanation(verdict: &Verdict, end_of_file: usize) -> Explanation {
    let hostile = || HOSTILE.to_owned();
    let refutation = Refutation { lemma: hostile(), counterexample: hostile() };
    let with = |difference| Explanation { difference: Some(difference), ..Explanation::default() };
    match verdict {
        Verdict::Killed(_) => Explanation { kill: Some(Kill::Refuted(refutation)), ..Explanation::default() },
        Verdict::Timeout(_) => {
            Explanation { kill: Some(Kill::Unknown { reason: hostile() }), ..Explanation::default() }
        }
        Verdict::Underspecified => Explanation {
            fix: Some(Fix { offset: end_of_file, text: format!("\r\nExample e : {HOSTILE}.\r\n::error::\r\n") }),
            would_kill: Some(refutation),
            ..with(Difference::Witness(Witness { input: hostile(), original: hostile(), mutant: hostile() }))
        },
        Verdict::Unspecified => with(Difference::NoneFound(1200)),
        Verdict::Equivalent => with(Difference::Equivalent(Method::Induction)),
        _ => Explanation::default(),
    }
}
