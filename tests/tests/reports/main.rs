//! Each format, read by the schemas, renderers and browser that users have.

mod sample;

use std::process::Command;

use rocq_mutants::engine::Verdict;
use rocq_mutants::report::{Format, Report};
use rocq_mutants_tests::{Output, Sandbox, repository};
use sample::{HOSTILE, PATH, hostile};
use serde_json::{Value, json};

const FORMATS: [Format; 6] =
    [Format::Human, Format::Json, Format::Html, Format::Sarif, Format::Markdown, Format::Github];

fn inspect(format: &str, text: &str) -> Value {
    let name = format!("report.{format}");
    let sandbox = Sandbox::with_files(&[(&name, text)]);
    let script = repository().join("tests/tests/reports/inspect.js");
    let output = Output::of(Command::new("node").arg(script).arg(format).arg(sandbox.root.join(name)));
    assert_eq!(output.code, 0, "{}", output.stderr);
    serde_json::from_str(&output.stdout).unwrap()
}

fn parsed(report: &Report, format: Format) -> Value {
    serde_json::from_str(&report.render(format, false)).unwrap()
}

#[test]
fn json_fits_the_published_schema() {
    let text = hostile().render(Format::Json, false);
    assert_eq!(inspect("json", &text), json!([]));
    assert_ne!(inspect("json", &text.replace("Survived", "Alive")), json!([]));
}

#[test]
fn json_names_each_verdict_and_killer_and_counts_columns_in_utf16() {
    let report = parsed(&hostile(), Format::Json);
    let mutants = report["files"][PATH]["mutants"].as_array().unwrap();
    let statuses: Vec<_> = mutants.iter().map(|mutant| mutant["status"].as_str().unwrap()).collect();
    assert_eq!(statuses[..8].join(" "), "Killed Timeout Survived NoCoverage CompileError Ignored RuntimeError Pending");
    let claims_a_proof = |mutant: &Value| mutant["statusReason"].as_str().unwrap().starts_with("equivalent");
    assert_eq!((&statuses[8..], [&mutants[8], &mutants[9]].map(claims_a_proof)), (&["Ignored"; 2][..], [true, false]));
    assert_eq!(mutants[0]["location"]["start"], json!({ "line": 2, "column": 13 + HOSTILE.len() }));
    let lemma = &report["testFiles"]["Spec.v"]["tests"][0];
    assert_eq!((&lemma["name"], &lemma["id"]), (&json!("f_spec"), &mutants[0]["killedBy"][0]));
}

#[test]
fn every_format_is_the_same_after_a_trip_through_json() {
    let mut random = fastrand::Rng::with_seed(1);
    let words: [&[u8]; 9] = [b"true", b" true ", b"\n", b"\r\n", b"\r", b"\t", b"\xe9", "𝔹".as_bytes(), b"`<"];
    for _ in 0..100 {
        let body: Vec<_> = (0..random.usize(..30)).map(|_| random.choice(words).unwrap()).collect();
        let mut verdicts = sample::verdicts();
        random.shuffle(&mut verdicts);
        let report =
            sample::report(vec![sample::file("A.v", &[b"Definition f := ", &*body.concat()].concat(), verdicts)]);
        let read = Report::from_json(&report.render(Format::Json, false)).unwrap();
        for format in FORMATS {
            assert_eq!(read.render(format, false), report.render(format, false));
        }
    }
}

#[test]
fn a_damaged_json_report_is_refused() {
    let damages =
        [("location/start/line", json!(0)), ("location/end/column", json!(1 << 30)), ("definition", json!(7))];
    for (key, value) in damages {
        let mut report = parsed(
            &sample::report(vec![sample::file("A.v", b"Definition f := true.", sample::verdicts())]),
            Format::Json,
        );
        *report.pointer_mut(&format!("/files/A.v/mutants/0/{key}")).unwrap() = value;
        assert!(Report::from_json(&report.to_string()).is_err(), "{key}");
    }
}

#[test]
fn sarif_fits_its_schema_and_keeps_names_as_text() {
    assert_eq!(inspect("sarif", &hostile().render(Format::Sarif, false)), json!([]));
    let run = &parsed(&hostile(), Format::Sarif)["runs"][0];
    let levels: Vec<_> = run["results"].as_array().unwrap().iter().map(|result| &result["level"]).collect();
    assert_eq!(levels, ["warning", "note"]);
    assert!(run["results"][0]["fixes"].to_string().contains("Example e :"));
    let uri = &run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"];
    assert_eq!(uri, "proofs/a%20b%2C%C3%A9%3A%3Cimg%20src%3Dx%3E%7C%60%0A%3A%3Aerror%3A%3A.v");
    let remark = run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"].as_str().unwrap();
    assert!(remark.contains(r"\[a\](http://example.test) {{0}}"), "{remark}");
}

#[test]
fn html_works_alone_in_chromium_and_keeps_source_as_text() {
    let page = inspect("html", &hostile().render(Format::Html, false));
    assert_eq!((&page["foreignElements"], &page["requests"]), (&json!(0), &json!(1)));
    assert_eq!(page["lines"][1], format!("\t(* 𝔹é {HOSTILE} *) true;"));
    assert_eq!(page["liveMarks"], json!(["true", "true"]));
    assert_eq!(page["atFirst"], json!(["underspecified", "unspecified"]));
    assert_eq!(
        page["filtered"],
        json!(["killed", "timeout", "invalid", "skipped", "error", "pending", "equivalent", "skipped"])
    );
    let text = page["text"].as_str().unwrap();
    for part in [
        "50.0%",
        "Scores by file",
        "Scores by operator",
        "Killer: f_spec at Spec.v:9",
        "*) false;",
        "Not checked",
        "Example e :",
    ] {
        assert!(text.contains(part), "{part} is missing from {text}");
    }
}

#[test]
fn markdown_keeps_source_and_names_as_text() {
    let html = inspect("markdown", &hostile().render(Format::Markdown, false));
    let html = html.as_str().unwrap();
    assert!(html.contains("&lt;img src=x onerror") && !html.contains("<img") && !html.contains("<a "), "{html}");
    assert_eq!((html.matches("<pre>").count(), html.matches("</pre>").count()), (3, 3));
    assert_eq!(html.matches("50.0%</td>").count(), 2, "{html}");
}

#[test]
fn markdown_fits_a_comment_and_says_what_it_leaves_out() {
    let file = |number| sample::file(format!("F{number}.v"), b"Definition f := true.", vec![Verdict::Unspecified]);
    let text = sample::report((0..3000).map(file).collect()).render(Format::Markdown, false);
    assert!(text.len() < 65_536);
    assert!(text.contains(&format!("has {} more", 3000 - text.matches("```diff").count())));
}

#[test]
fn annotations_cannot_be_forged() {
    let text = hostile().render(Format::Github, false);
    let commands: Vec<_> = text.split(['\r', '\n']).filter_map(|line| line.split_whitespace().next()).collect();
    assert_eq!(commands, ["::warning", "::notice", "::notice", "::notice"]);
    assert!(text.starts_with("::warning file=proofs/a b%2Cé%3A<img src=x>|`%0A%3A%3Aerror%3A%3A.v,line=4,"), "{text}");
    assert!(text.contains("%250A"));
}

#[test]
fn source_cannot_steer_a_terminal() {
    let text = hostile().render(Format::Human, false);
    assert!(text.contains("onerror") && !text.contains(['\u{1b}', '\r']) && !text.contains("\n::error"), "{text}");
}

#[test]
fn a_definition_that_was_not_analysed_is_named_in_every_format_for_machines() {
    let mut file = sample::file("A.v", b"Definition f := true.", Vec::new());
    file.definitions[0].not_analysed = Some("too deep".into());
    let report = sample::report(vec![file]);
    assert_eq!(report.remarks()[0].text, "`f` was not analysed: too deep");
    for format in &FORMATS[1..] {
        assert!(report.render(*format, false).contains("too deep"), "{format:?}");
    }
}
