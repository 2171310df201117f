//! What releases wrote or accepted still opens whole. The files in `stored/` are never written again:
//! a release that stores something new adds one.

use rocq_mutants::project::Settings;
use rocq_mutants_tests::Sandbox;
use serde_json::{Value, json};

use crate::{assert_says, run};

fn stored() -> Sandbox {
    Sandbox::copy_of("tests/tests/cli/stored")
}

/// A description is worded anew from the rest.
fn without_descriptions(json: &str) -> Value {
    let mut report: Value = serde_json::from_str(json).unwrap();
    let mutants = report["files"]["Stored.v"]["mutants"].as_array_mut().unwrap();
    mutants.iter_mut().for_each(|mutant| drop(mutant["description"].take()));
    report
}

#[test]
fn a_stored_report_loses_nothing_and_takes_every_format() {
    let sandbox = stored();
    sandbox.write("other-release.json", sandbox.read("explained.json").replace("0.1.0", "0.0.1"));
    for name in ["verdicts.json", "explained.json", "notes.json", "other-release.json"] {
        let merged = |format| run(&sandbox, &format!("merge {name} --format {format}"), 2).stdout;
        assert_eq!(without_descriptions(&merged("json")), without_descriptions(&sandbox.read(name)), "{name}");
        for format in ["human", "html", "sarif", "markdown", "github"] {
            assert_says(&merged(format), "Stored.v");
        }
    }
    assert_says(&run(&sandbox, "merge explained.json other-release.json", 1).stderr, "releases of rocq-mutants");
}

#[test]
fn stored_settings_keep_their_values() {
    let settings = Settings::load(&stored().root, &Value::Null).unwrap();
    let expected = json!({
        "operators": "BFT,BTF",
        "include_files": ["*.v"],
        "exclude_files": ["Examples"],
        "include_definitions": ["*"],
        "exclude_definitions": ["show_*"],
        "explain": false,
        "explain_time": 300,
        "jobs": 1,
        "memory": 2048,
        "timeout": 20.0,
        "timeout_factor": 2.5,
        "warnings_per_definition": 3,
    });
    let settings = serde_json::to_value(settings).unwrap();
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&settings[key], value, "{key}");
    }
}
