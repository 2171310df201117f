//! What each command prints, and its exit status, when all goes well.

use rocq_mutants_tests::{Output, Sandbox, repository};

use crate::{assert_says, run, two_files};

#[test]
fn the_example_prints_what_the_manual_shows_and_its_missing_lemma_fixes_it() {
    let manual = std::fs::read_to_string(repository().join("docs/getting-started.md")).unwrap();
    let block = |language: &str| manual.split("```").filter_map(|block| block.strip_prefix(language)).last().unwrap();
    let sandbox = Sandbox::copy_of("examples/weak-spec");
    let printed = run(&sandbox, "run", 2).stdout;
    // The manual says in brackets what it leaves out.
    for paragraph in block("text\n").split("\n\n").filter(|paragraph| !paragraph.starts_with('[')) {
        assert_says(&printed, paragraph);
    }
    sandbox.write("Order.v", sandbox.read("Order.v") + block("coq\n"));
    assert_says(&run(&sandbox, "run", 0).stdout, "score 100.0%");
}

#[test]
fn paths_count_from_the_current_folder_and_proofs_from_anywhere() {
    let sandbox = two_files();
    let output = Output::of(sandbox.command(&["run", "b"]).current_dir(sandbox.root.join("src")));
    assert_says(&output.stdout, "src/b/B.v:1:18");
    assert_says(&output.stdout, "1 of 2 mutants detected");
}

#[test]
fn fail_under_judges_the_score_instead_of_the_live_mutants() {
    let sandbox = two_files();
    run(&sandbox, "run", 2);
    run(&sandbox, "run --fail-under 50", 0);
    assert_says(&run(&sandbox, "run --fail-under 50.1", 2).stderr, "below 50.1%");
}

#[test]
fn list_gives_ids_that_show_explains() {
    let sandbox = two_files();
    let listed = run(&sandbox, "list src/A.v", 0).stdout;
    let (ids, rest): (Vec<_>, Vec<_>) = listed.lines().map(|line| line.split_once("  ").unwrap()).unzip();
    assert_eq!(rest, ["src/A.v:1:18  BTF  a: `true` -> `false`", "src/A.v:1:24  BFT  a: `false` -> `true`"]);
    let killed = run(&sandbox, &format!("show {}", ids[0]), 0).stdout;
    for part in ["`on_a` fails if this `true` is `false`", "Definition a := (false, false).", "src/Spec.v:2", "unify"] {
        assert_says(&killed, part);
    }
    assert_says(&run(&sandbox, &format!("show {}", ids[1]), 0).stdout, "every proof still passes");
    assert_says(&run(&sandbox, "show nothing", 1).stderr, "no mutant has the id `nothing`");
}

#[test]
fn settings_leave_out_files_and_definitions_and_options_override_them() {
    let sandbox = two_files();
    sandbox.write("rocq-mutants.toml", "operators = 'BTF'\nexclude_files = ['src/b']");
    assert_says(&run(&sandbox, "run", 0).stdout, "1 of 1 mutant detected");
    assert_says(&run(&sandbox, "run --operators BFT --no-explain -j 1", 2).stdout, "0 of 1 mutant detected");
    assert_says(&run(&sandbox, "run src/b", 1).stderr, "exclude_files");
    sandbox.write("rocq-mutants.toml", "exclude_definitions = ['a']");
    assert_says(&run(&sandbox, "run", 2).stdout, "1 of 2 mutants detected");
}

#[test]
fn the_report_goes_to_a_file_in_the_format_that_its_name_suggests() {
    let sandbox = two_files();
    let output = run(&sandbox, "run --output out.html", 2);
    assert_eq!(output.stdout, "");
    assert_says(&output.stderr, "score 50.0%");
    assert!(sandbox.read("out.html").starts_with("<!DOCTYPE html>"));
}

#[test]
fn a_report_to_dev_stdout_keeps_what_a_redirected_log_already_holds() {
    let sandbox = two_files();
    sandbox.write("log", "earlier\n");
    let log = std::fs::File::options().append(true).open(sandbox.root.join("log")).unwrap();
    assert_eq!(Output::of(sandbox.command(&["run", "--output", "/dev/stdout"]).stdout(log)).code, 2);
    assert!(sandbox.read("log").starts_with("earlier\nlive["));
}

#[test]
fn clean_makes_the_next_run_check_again() {
    let sandbox = two_files();
    let checked = || sandbox.report(&["src/A.v"])["config"]["work"]["mutantsChecked"].clone();
    assert_eq!([checked(), checked()], [2, 0]);
    run(&sandbox, "clean", 0);
    assert_eq!(checked(), 2);
}

#[test]
fn doctor_reports_what_it_finds_and_only_suggests_a_local_switch() {
    let sandbox = two_files();
    sandbox.write("_opam/bin/coqc", "");
    let found = run(&sandbox, "doctor", 0).stdout;
    for part in ["3 files in", "-Q src T", "pass --coqbin", "Landlock"] {
        assert_says(&found, part);
    }
    sandbox.write("rocq-mutants.toml", "job = 1");
    let found = run(&sandbox, "doctor --coqbin src", 1).stdout;
    assert_says(&found, "Coq was not found");
    assert_says(&found, "did you mean `jobs`?");
}

#[test]
fn help_and_completions_need_no_project() {
    let sandbox = Sandbox::with_files(&[]);
    assert_says(&run(&sandbox, "--help", 0).stdout, "130  interrupted");
    for shell in ["bash", "zsh", "fish"] {
        assert_says(&run(&sandbox, &format!("completions {shell}"), 0).stdout, "fail-under");
    }
}

#[test]
fn bash_completes_a_commands_options() {
    let script = run(&Sandbox::with_files(&[]), "completions bash", 0).stdout;
    let tab = "COMP_WORDS=(rocq-mutants run --fa) COMP_CWORD=2; _rocq__mutants rocq-mutants --fa run; echo $COMPREPLY";
    assert_eq!(Output::of(std::process::Command::new("bash").args(["-c", &(script + tab)])).stdout, "--fail-under\n");
}

#[test]
fn the_manual_names_every_command_and_option() {
    let manual = std::fs::read_to_string(repository().join("docs/command-line.md")).unwrap();
    let sandbox = Sandbox::with_files(&[]);
    let help = run(&sandbox, "--help", 0).stdout;
    let commands =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).map_while(|line| line.split_whitespace().next());
    let commands: Vec<_> = commands.filter(|command| *command != "help").collect();
    assert!(commands.contains(&"run"));
    commands.iter().for_each(|command| assert_says(&manual, &format!("`{command}")));
    let options = run(&sandbox, "run -h", 0).stdout;
    for option in options.split_whitespace().filter(|word| word.starts_with("--") && *word != "--help") {
        assert_says(&manual, option.trim_end_matches([',', ']']));
    }
}
