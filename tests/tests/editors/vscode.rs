//! The packaged extension, in code-server and Chromium. The journeys are in `editors/vscode/test/journey.mts`.

use std::process::Command;
use std::sync::Mutex;

use rocq_mutants::project::Settings;
use rocq_mutants_tests::{Output, Sandbox, binary};
use serde_json::{Map, Value, json};

use super::{client, travel};

/// Where the generated settings are in `package.json`.
const GROUP: usize = 1;

/// `$SCREENSHOT` names the file for the manual's picture.
#[test]
fn the_warning_goes_when_the_missing_lemma_is_saved() {
    travel_in_code_server("lemma");
}

#[test]
fn nothing_runs_until_the_workspace_is_trusted() {
    travel_in_code_server("untrusted");
}

#[test]
fn without_the_binary_it_says_how_to_get_it() {
    travel_in_code_server("missing");
}

#[test]
fn its_settings_are_those_of_the_server() {
    let schema = Settings::schema();
    let settings = schema["properties"].as_object().expect("an object").iter().map(|(key, property)| {
        let mut property = property.as_object().expect("an object").clone();
        let description = property.remove("description").expect("every setting is documented");
        property.remove("format");
        property.extend([("markdownDescription".into(), description), ("scope".into(), json!("resource"))]);
        (format!("rocq-mutants.{key}"), Value::Object(property))
    });
    // Node writes 10.0 as 10, so the comparison is left to it.
    let settings = Value::Object(settings.collect::<Map<_, _>>());
    let key = format!("contributes.configuration[{GROUP}].properties");
    let manifest = std::fs::read_to_string(client("vscode").join("package.json")).expect("a manifest");
    let copy = Sandbox::with_files(&[("package.json", &manifest)]);
    succeed(Command::new("npm").args(["pkg", "set", "--json", &format!("{key}={settings}")]).current_dir(&copy.root));
    if std::env::var_os("UPDATE").is_some() {
        return std::fs::write(client("vscode").join("package.json"), copy.read("package.json")).expect("a manifest");
    }
    assert!(manifest == copy.read("package.json"), "package.json is out of date: run this test with UPDATE=1");
}

fn travel_in_code_server(journey: &str) {
    // One browser at a time is enough for a small machine.
    static IS_PACKAGED: Mutex<bool> = Mutex::new(false);
    let mut is_packaged = IS_PACKAGED.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    if !*is_packaged {
        succeed(Command::new("npm").args(["run", "package"]).current_dir(client("vscode")));
        *is_packaged = true;
    }

    // Chromium probes the network whatever it is told, so it gets one that has only loopback.
    let examples = Sandbox::copy_of("examples");
    let mut isolated = Command::new("unshare");
    isolated.args([
        "--net",
        "--map-root-user",
        "sh",
        "-c",
        "ip link set lo up && exec npm run journey \"$0\"",
        journey,
    ]);
    travel(
        isolated.env("PROJECT", examples.root.join("weak-spec")).env("SERVER", binary()).current_dir(client("vscode")),
        &examples,
    );
}

fn succeed(command: &mut Command) {
    let output = Output::of(command);
    assert_eq!(output.code, 0, "{command:?}: {}{}", output.stdout, output.stderr);
}
