//! Projects that real dune describes.

use rocq_mutants::process::Launcher;
use rocq_mutants::prover::Toolchain;
use rocq_mutants_tests::lsp_client::LspClient;
use rocq_mutants_tests::processes::{descendant_named, send, wait_for_end};
use rocq_mutants_tests::report::work;
use rocq_mutants_tests::{Output, Sandbox, read_tree};
use rustix::process::Signal;

use crate::{DEFINITION, specification, verdicts};

/// Written for Coq, and translated to the stanzas that dune has for Rocq if that is the toolchain.
fn dune_project(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with_files(&[("dune-project", "(lang dune 2.8)\n(using coq 0.3)\n")]);
    let is_rocq = is_rocq();
    if is_rocq {
        sandbox.write("dune-project", "(lang dune 3.21)\n(using rocq 0.11)\n");
    }
    for (path, text) in files {
        sandbox.write(path, text.replace("(coq.", if is_rocq { "(rocq." } else { "(coq." }));
    }
    sandbox
}

#[test]
fn theories_flags_subfolders_and_generated_files_are_as_dune_says_and_the_tree_stays_untouched() {
    let theory = "(include_subdirs qualified)
        (coq.theory (name A) (flags :standard -impredicative-set))
        (rule (mode promote) (action (with-stdout-to Made.v (echo \"Definition made := true.\"))))";
    let sandbox = dune_project(&[
        ("_CoqProject", "-R _build/default/a A"),
        ("_build/.lock", "1"),
        ("a/dune", theory),
        ("a/deep/X.v", &format!("Require Import A.Made.\nCheck (forall T : Set, T) : Set.\n{DEFINITION}")),
        ("b-c/dune", "(coq.theory (name B) (theories A) (modules :standard \\ Broken) (flags -impredicative-set))"),
        ("b-c/Spec.v", &specification("Require Import A.deep.X.")),
        ("b-c/Broken.v", "nonsense"),
        ("tool/dune", "(executable (name main) (libraries not-installed))"),
        ("tool/main.ml", ""),
    ]);
    let user_lock = std::fs::File::open(sandbox.root.join("_build/.lock")).unwrap();
    user_lock.lock().unwrap();
    let before = read_tree(&sandbox.root);
    assert_eq!(verdicts(&sandbox, &[]), ["a/deep/X.v Killed"]);
    assert_eq!(read_tree(&sandbox.root), before);
}

#[test]
fn a_theory_can_be_at_the_root_and_clean_removes_its_build_folder() {
    let sandbox = dune_project(&[("dune", "(coq.theory (name T))"), ("A.v", DEFINITION)]);
    assert_eq!(verdicts(&sandbox, &["A.v"]), ["A.v NoCoverage"]);
    let builds = || std::fs::read_dir(sandbox.cache().join("dune")).unwrap().count();
    assert_eq!((builds(), sandbox.run(&["clean"]).code, builds()), (1, 0, 0));
}

#[test]
fn a_build_folder_that_no_run_has_used_for_two_weeks_goes() {
    let sandbox = dune_project(&[("dune", "(coq.theory (name T))"), ("A.v", DEFINITION)]);
    let folders = [13, 15].map(|days| {
        let folder = sandbox.cache().join(format!("dune/.{days}"));
        std::fs::create_dir_all(&folder).unwrap();
        let used = std::time::SystemTime::now() - std::time::Duration::from_hours(24 * days);
        std::fs::File::create(folder.join("rocq-mutants.lock")).unwrap().set_modified(used).unwrap();
        folder
    });
    assert_eq!(verdicts(&sandbox, &["A.v"]), ["A.v NoCoverage"]);
    assert_eq!(folders.map(|folder| folder.exists()), [true, false]);
}

#[test]
fn the_cache_can_be_inside_the_project_with_or_without_dune() {
    let source = specification(DEFINITION);
    let with_dune = dune_project(&[("dune", "(include_subdirs qualified)\n(coq.theory (name T))"), ("A.v", &source)]);
    for sandbox in [with_dune, Sandbox::with_files(&[("A.v", &source)])] {
        let work_done = [(); 2].map(|()| {
            let mut run = sandbox.command(&["run", "--operators", "BTF", "--format", "json"]);
            let output = Output::of(run.env("ROCQ_MUTANTS_CACHE", "cache"));
            work(&serde_json::from_str(&output.stdout).expect(&output.stderr))
        });
        assert_eq!(work_done, [(1, 1), (0, 0)]);
    }
}

#[test]
fn dunes_own_complaint_reaches_the_user() {
    let output = dune_project(&[("dune", "(coq.theory (name T) (theories Absent))"), ("A.v", "")]).run(&["run"]);
    assert!(output.code == 4 && output.stderr.contains("Absent"), "{}", output.stderr);
}

#[test]
fn dune_builds_the_projects_plugin() {
    let field = if is_rocq() { "plugins" } else { "libraries" };
    let sandbox = dune_project(&[
        ("mine.opam", ""),
        ("ml/dune", "(library (name mine) (public_name mine.plugin))"),
        ("ml/mine.ml", ""),
        ("ml/mine.mlpack", ""),
        ("src/dune", &format!("(coq.theory (name T) ({field} mine.plugin))")),
        (
            "src/A.v",
            &specification(&format!(
                "Declare ML Module \"{}mine.plugin\".\n{DEFINITION}",
                if is_rocq() { "" } else { "mine:" }
            )),
        ),
    ]);
    assert_eq!(verdicts(&sandbox, &[]), ["src/A.v Killed"]);
}

#[test]
fn a_workspace_chooses_dunes_coq_but_not_ours_and_its_programs_are_confined() {
    let workspace = "(lang dune 2.8)\n(context (default (paths (PATH bin :standard))))";
    let files = [("dune-workspace", workspace), ("dune", "(coq.theory (name T))"), ("A.v", &specification(DEFINITION))];
    let sandbox = dune_project(&files);
    let (real, written) = (Toolchain::find(None).unwrap().program, sandbox.root.join("written"));
    // It answers dune's questions, and compiles nothing.
    let body = format!(
        r#"touch '{}' 2>&-; case "$*" in dep*) ;; *.v*) exit 1;; esac; exec '{}' "$@""#,
        written.display(),
        real.display()
    );
    sandbox.script(if is_rocq() { "bin/rocq" } else { "bin/coqc" }, &body);
    assert_eq!(verdicts(&sandbox, &[]), ["A.v Killed"]);
    assert!(!(written.exists() && Launcher::can_confine()));
}

#[test]
fn after_any_signal_nothing_that_dune_started_remains() {
    let sandbox = with_slow_rule();
    for (signal, code) in [(Signal::INT, Some(130)), (Signal::KILL, None)] {
        let mut run = sandbox.command(&["run"]).stderr(std::process::Stdio::null()).spawn().unwrap();
        let rule = descendant_named(run.id(), "sleep");
        send(run.id(), signal);
        wait_for_end(rule);
        assert_eq!(run.wait().unwrap().code(), code);
    }
}

#[test]
fn an_editor_can_cancel_dune_and_the_wait_for_another_dune() {
    let sandbox = with_slow_rule();
    let [mut first, mut second] = [(); 2].map(|()| LspClient::start(&sandbox));
    first.open("A.v");
    let rule = descendant_named(first.server.id(), "sleep");
    second.open("A.v");
    second.listen_for(std::time::Duration::from_secs(2));
    assert_eq!(second.quit(), Some(0));
    first.execute("cancel", serde_json::Value::Null);
    wait_for_end(rule);
}

/// `dune rules` has to generate a source, which takes longer than a test waits.
fn with_slow_rule() -> Sandbox {
    let theory = "(coq.theory (name T))\n(rule (with-stdout-to Made.v (run sleep 300)))";
    dune_project(&[("dune", theory), ("A.v", DEFINITION)])
}

fn is_rocq() -> bool {
    Toolchain::find(None).unwrap().version.major >= 9
}
