//! Bad input gets its cause and its exit status.

use std::process::Command;

use rocq_mutants_tests::report::mutants;
use rocq_mutants_tests::{Output, Sandbox, binary, read_tree};

use crate::{assert_says, run, two_files};

#[test]
fn bad_usage_or_set_up_exits_with_1_and_names_the_cause() {
    let sandbox = two_files();
    sandbox.write("src/Unlisted.v", "");
    let faults = [
        ("lits", "'list'"),
        ("run --shard 3/2", "K from 1 to N"),
        ("run --shard 0/2", "K from 1 to N"),
        ("run --jobs 0", "--jobs"),
        ("run --fail-under 101", "from 0 to 100"),
        ("run --operators XYZ", "`XYZ` is not an operator"),
        ("run --coqbin src", "Coq was not found"),
        ("run Gone.v", "Gone.v: No such file"),
        ("run src/Unlisted.v", "lists no Coq file there"),
        ("run --output gone/report.json", "gone/report.json"),
        ("run --output src", "is a folder"),
        ("run --output src/A.v", "not to replace src/A.v"),
        ("run --output _CoqProject", "not to replace _CoqProject"),
        ("run --since HEAD", "needs a git repository"),
        ("merge _CoqProject", "_CoqProject: not a JSON report"),
    ];
    for (arguments, cause) in faults {
        let output = run(&sandbox, arguments, 1);
        assert_says(&output.stderr, cause);
        assert_eq!(output.stdout, "");
    }
    assert_says(&run(&Sandbox::with_files(&[]), "run", 1).stderr, "no Coq project");
}

#[test]
fn a_project_that_does_not_build_exits_with_4_and_leaves_the_old_report() {
    let sandbox = Sandbox::with_files(&[("A.v", "Definition a := true.\nCheck absent.\n"), ("old.json", "old")]);
    let before = read_tree(&sandbox.root);
    let message = run(&sandbox, "run --output old.json", 4).stderr;
    for part in ["A.v", "line 2", "absent was not found"] {
        assert_says(&message, part);
    }
    assert_eq!(read_tree(&sandbox.root), before);
}

#[test]
fn a_report_that_cannot_be_written_whole_is_not_written() {
    let sandbox = two_files();
    run(&sandbox, "run --output whole.json", 2);
    sandbox.write("old.html", "old");
    let before = read_tree(&sandbox.root);
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" merge whole.json --output old.html";
    let output = Output::of(Command::new("sh").args(["-c", script]).arg(binary()).current_dir(&sandbox.root));
    assert_eq!(output.code, 1);
    assert_says(&output.stderr, "old.html: File too large");
    assert_eq!(read_tree(&sandbox.root), before);
}

#[test]
fn a_string_that_imitates_commands_stays_a_string_in_a_fix() {
    let string = r#""*) ""x"". Quit. (* @end""#;
    let text = format!("Require Import String.\nDefinition say := (if true then {string} else \"\")%string.\n");
    let sandbox = Sandbox::with_files(&[("A.v", &text)]);
    let [fixed, _] = mutants(&sandbox.explained_report(&["--operators", "BTF"])).remove(0).fixed.expect("a fix");
    assert_eq!(fixed.matches(string).count(), 2, "{fixed}");
    sandbox.write("A.v", fixed);
    assert_says(&run(&sandbox, "run --operators BTF", 0).stdout, "1 killed");
}
