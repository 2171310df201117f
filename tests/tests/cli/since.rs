//! `--since`, against real git.

use std::process::Command;

use rocq_mutants_tests::{Output, Sandbox};

use crate::{IMPORTS, ON_A, ON_B, assert_says, run, two_files};

fn git(sandbox: &Sandbox, arguments: &[&str]) {
    let mut command = Command::new("git");
    command.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]).args(arguments);
    let output = Output::of(command.env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(sandbox.root.parent().unwrap()));
    assert_eq!(output.code, 0, "{}", output.stderr);
}

/// The project is a folder of its repository, not the top.
fn committed(sandbox: Sandbox) -> Sandbox {
    for arguments in [&["init"][..], &["add", "."], &["commit", "-m", "Start"]] {
        git(&sandbox, arguments);
    }
    sandbox
}

fn files_with_mutants(sandbox: &Sandbox) -> Vec<String> {
    let report = sandbox.report(&["--since", "HEAD"]);
    let files = report["files"].as_object().unwrap().iter();
    files.filter(|(_, file)| file["mutants"][0].is_object()).map(|(path, _)| path.clone()).collect()
}

#[test]
fn only_a_changed_definition_is_analysed_and_line_endings_are_no_change() {
    let sandbox = committed(two_files());
    sandbox.write("src/A.v", sandbox.read("src/A.v").replace('\n', "\r\n"));
    assert_says(&run(&sandbox, "run --since HEAD", 0).stdout, "no mutants");
    sandbox.write("src/b/B.v", "Definition b := (false, false).\n");
    assert_eq!(files_with_mutants(&sandbox), ["src/b/B.v"]);
    let annotations = run(&sandbox, "run --since HEAD --format github", 2).stdout;
    assert_says(&annotations, "::warning file=my projéct/src/b/B.v,line=1,");
}

#[test]
fn a_weakened_lemma_brings_back_its_definition() {
    let sandbox = committed(two_files());
    sandbox.write("src/Spec.v", format!("{IMPORTS}{}{ON_B}", ON_A.replace("true", "fst a")));
    assert_eq!(files_with_mutants(&sandbox), ["src/A.v"]);
}

#[test]
fn a_changed_project_file_or_setting_or_a_deleted_file_means_everything() {
    for changed in ["_CoqProject", "rocq-mutants.toml", "src/Spec.v"] {
        let sandbox = two_files();
        sandbox.write("_CoqProject", "-Q src T");
        let sandbox = committed(sandbox);
        match changed {
            "_CoqProject" => sandbox.write(changed, "-R src T"),
            "rocq-mutants.toml" => sandbox.write(changed, "timeout = 20"),
            _ => std::fs::remove_file(sandbox.root.join(changed)).unwrap(),
        }
        let output = run(&sandbox, "list --since HEAD", 0);
        assert_eq!(output.stdout.lines().count(), 4);
        assert_says(&output.stderr, &format!("{changed} changed"));
    }
}

#[test]
fn neither_a_revision_nor_the_repositorys_configuration_makes_git_run_or_write_anything() {
    let sandbox = committed(two_files());
    let marker = sandbox.root.join("marker");
    for key in ["core.fsmonitor", "filter.mine.clean", "diff.external"] {
        git(&sandbox, &["config", key, &format!("touch '{}'", marker.display())]);
    }
    sandbox.write(".gitattributes", "* filter=mine");
    sandbox.write("src/A.v", "Definition a := (true, true).\n");
    assert_eq!(files_with_mutants(&sandbox), ["src/A.v"]);
    assert_says(&run(&sandbox, "run --since=--output=marker", 1).stderr, "cannot read the revision");
    assert!(!marker.exists());
}
