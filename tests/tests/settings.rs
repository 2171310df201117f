//! `rocq-mutants.toml`, and the manual page and schema that are generated from its definition.

use std::path::Path;

use rocq_mutants::mutate::OperatorSet;
use rocq_mutants::project::Settings;
use rocq_mutants_tests::{Sandbox, repository};
use serde_json::{Value, json};

const INTRODUCTION: &str = r#"# Settings

<!-- Generated from server/src/project/settings.rs: UPDATE_GENERATED=1 cargo test --test settings -->

Settings live in `rocq-mutants.toml` at the project's root. Every key is optional, and an unknown key is an error.
An editor's settings and the command line's options take precedence over the file.
[`rocq-mutants.schema.json`](rocq-mutants.schema.json) is its JSON schema, for editors that complete and check TOML.

```toml
operators = "mcoq"
exclude_files = ["theories/Examples", "**/*Test.v"]
exclude_definitions = ["show_*", "Debug.*"]
timeout = 30
```

Globs for files start at the root. In them `*` stops at `/`, and `**` does not.
No setting chooses the Coq to run: see [the command line](command-line.md#environment).

| key | type | default | meaning |
| --- | --- | --- | --- |
"#;

fn load(text: &str, overrides: &Value) -> Result<Settings, String> {
    Settings::load(&Sandbox::with_files(&[("rocq-mutants.toml", text)]).root, overrides)
        .map_err(|error| error.to_string())
}

#[test]
fn an_editors_keys_win_unless_they_are_null() {
    let text = "\u{feff}jobs = 3\r\nexplain = false\r\ntimeout = 1\r\n";
    let settings = load(text, &json!({ "jobs": null, "explain": true, "operators": ["mcoq"] })).unwrap();
    assert_eq!(
        settings,
        Settings { jobs: Some(3), timeout: 1.0, operators: OperatorSet::mcoq(), ..Settings::default() }
    );
}

#[test]
fn a_bad_setting_names_its_file_and_cause() {
    let faults = [
        ("exclude-file = []", "did you mean `exclude_files`?"),
        ("zebra = 1", "the keys are"),
        ("coqbin = '/bin'", "use --coqbin"),
        ("jobs = 0", "`jobs` must be between 1 and"),
        ("timeout = -1", "`timeout` must be between"),
        ("timeout = nan", "`timeout`"),
        ("memory = 'lots'", "`memory`: invalid type: string \"lots\", expected a whole number"),
        ("operators = 'XYZ'", "`XYZ` is not an operator"),
        ("include_files = ['[']", "`include_files`: error parsing glob"),
        ("\njobs", "line 2"),
    ];
    for (text, cause) in faults {
        let message = load(text, &Value::Null).unwrap_err();
        assert!(message.contains(cause) && message.contains("rocq-mutants.toml"), "{text}: {message}");
    }
    assert!(load("", &json!({ "job": 1 })).unwrap_err().contains("editor's settings: unknown key `job`"));
}

#[test]
fn globs_choose_files_by_path_or_folder() {
    let settings = load("include_files = ['./src/', '*.v']\nexclude_files = ['**/*Test.v']", &Value::Null).unwrap();
    let chosen = ["A.v", "src/a/B.v", "other/A.v", "src/a/BTest.v"].map(|path| settings.includes_file(Path::new(path)));
    assert_eq!(chosen, [true, true, false, false]);
}

#[test]
fn globs_choose_definitions_with_or_without_their_modules() {
    let settings = load("exclude_definitions = ['show_*', 'Debug.*']", &Value::Null).unwrap();
    let chosen = ["M.show_nat", "M.Debug.f", "reshow_nat", "NoDebug.f"].map(|name| settings.includes_definition(name));
    assert_eq!(chosen, [false, false, true, true]);
}

#[test]
fn the_manuals_example_is_valid() {
    let example = INTRODUCTION.split("```").nth(1).unwrap().trim_start_matches("toml");
    assert_eq!(load(example, &Value::Null).unwrap().timeout, 30.0);
}

#[test]
fn the_manual_and_the_schema_are_current() {
    let schema = Settings::schema();
    let rows = schema["properties"].as_object().unwrap().iter().map(|(key, property)| {
        let default = if property["default"].is_null() { String::new() } else { format!("`{}`", property["default"]) };
        let meaning = property["description"].as_str().unwrap().replace('\n', " ");
        format!("| `{key}` | {} | {default} | {meaning} |\n", type_of(property))
    });
    let page = INTRODUCTION.to_owned() + &rows.collect::<String>();
    for (name, text) in [("settings.md", page), ("rocq-mutants.schema.json", format!("{schema:#}\n"))] {
        let path = repository().join("docs").join(name);
        if std::env::var_os("UPDATE_GENERATED").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        assert!(std::fs::read_to_string(path).unwrap() == text, "docs/{name} is stale: run with UPDATE_GENERATED=1");
    }
}

fn type_of(property: &Value) -> String {
    if let Some(choices) = property["anyOf"].as_array() {
        return choices.iter().map(type_of).collect::<Vec<_>>().join(" or ");
    }
    match (property["type"].as_str().or(property["type"][0].as_str()).unwrap(), property.get("maximum")) {
        ("array", _) => format!("list of {}s", type_of(&property["items"])),
        (name, Some(most)) => format!("{name}, {} to {most}", property["minimum"]),
        (name, None) => name.to_owned(),
    }
}
