//! A disk that is full or read-only, and input past the stated limits: right verdicts, or a quick and clear refusal.

use std::process::Command;

use rocq_mutants_tests::report::mutants;
use rocq_mutants_tests::{Output, Sandbox, binary};

use crate::assert_says;

/// With its mutant, Coq writes half a megabyte.
fn wordy_project() -> Sandbox {
    let name = "x".repeat(1000);
    let text = format!(
        "Require Import List. Definition on := true. Inductive word := {name}.
        Set Printing Depth 10000. Redirect \"words\" Compute repeat {name} (if on then 1 else 500).
        Lemma same : on = on. Proof. reflexivity. Qed."
    );
    Sandbox::with_files(&[("A.v", &text)])
}

/// Runs `script` in mounts of its own, where `analyse` runs the binary and `$cache` is its cache folder.
fn shell(sandbox: &Sandbox, script: &str) -> Output {
    std::fs::create_dir_all(sandbox.cache()).unwrap();
    let analyse = r#"cache=$ROCQ_MUTANTS_CACHE; analyse() { "$0" run --operators BTF --no-explain --jobs 1 "$@"; }"#;
    let mut command = Command::new("unshare");
    command.args(["--map-root-user", "--mount", "sh", "-c", &format!("{analyse}; {script}")]).arg(binary());
    Output::of(command.current_dir(&sandbox.root).env("ROCQ_MUTANTS_CACHE", sandbox.cache()))
}

#[test]
fn a_cache_that_is_read_only_or_full_is_named() {
    let sandbox = wordy_project();
    for (options, causes) in [("ro", &["Read-only"][..]), ("size=48k", &["disk is full", "No space left"])] {
        let output = shell(&sandbox, &format!(r#"mount -t tmpfs -o {options} none "$cache" && analyse"#));
        assert!(output.code == 1 && causes.iter().any(|it| output.stderr.contains(it)), "{}", output.stderr);
        assert_says(&output.stderr, &sandbox.cache().display().to_string());
    }
}

#[test]
fn a_disk_that_fills_during_a_check_is_no_kill_and_is_not_remembered() {
    let sandbox = wordy_project();
    let script = r#"mount -t tmpfs -o size=400k none "$cache" &&
        analyse --output full.json; analyse --mode rdeps --output rebuilt.json;
        mount -o remount,size=20m none "$cache" && analyse --output roomy.json"#;
    assert_says(&shell(&sandbox, script).stderr, "No space left");
    let status = |report| mutants(&serde_json::from_str(&sandbox.read(report)).unwrap()).remove(0).status;
    assert_eq!(["full.json", "rebuilt.json", "roomy.json"].map(status), ["RuntimeError", "RuntimeError", "Survived"]);
}

#[test]
fn a_quota_that_is_reached_during_a_check_is_no_kill() {
    // Real quotas need privileges, and do not bind root.
    let quota = "#include <errno.h>\n#include <sys/syscall.h>\n#include <unistd.h>
        ssize_t write(int file, const void *bytes, size_t count) {
            if (file > 2 && lseek(file, 0, SEEK_CUR) > 300000) return errno = EDQUOT, -1;
            return syscall(SYS_write, file, bytes, count);
        }";
    let sandbox = wordy_project();
    sandbox.write("quota.c", quota);
    let output = shell(&sandbox, "cc -shared -fPIC -o ../quota.so quota.c && LD_PRELOAD=$cache/../quota.so analyse");
    assert_says(&output.stderr, "no verdict, after an error: System error: \"Disk quota exceeded");
}

#[test]
fn a_mutant_for_which_the_system_has_no_memory_takes_no_others_verdict() {
    let text = "Definition pair := Eval vm_compute in (if true then 0 else Nat.pow 2 40, true).
                Lemma second : snd pair = true. Proof. reflexivity. Qed.";
    let output = shell(&Sandbox::with_files(&[("A.v", text)]), "ulimit -v 1500000; analyse");
    assert_says(&output.stderr, "no verdict, after an error: Out of memory");
    assert_says(&output.stdout, "1 killed, 1 error");
}

#[test]
fn a_check_that_outgrows_the_memory_setting_is_an_error() {
    let text = "Definition on := true. Compute Nat.even (Nat.pow 2 (if on then 1 else 40)).";
    let sandbox = Sandbox::with_files(&[("A.v", text), ("rocq-mutants.toml", "memory = 700\ntimeout = 600")]);
    let output = sandbox.run(&["run", "--operators", "BTF", "--no-explain"]);
    assert_says(&output.stderr, "no verdict, after an error: Coq needed more than the `memory` setting allows");
}

#[test]
fn a_huge_file_is_refused_before_it_is_read() {
    for name in ["A.v", "_CoqProject", "rocq-mutants.toml"] {
        let sandbox = Sandbox::with_files(&[("_CoqProject", "-Q . T\nA.v"), ("A.v", "")]);
        std::fs::File::create(sandbox.root.join(name)).unwrap().set_len(8 << 30).unwrap();
        let output = shell(&sandbox, "ulimit -v 2000000; ulimit -t 1; analyse");
        assert_says(&output.stderr, &format!("{name} is larger than the limit of 16 MB"));
        assert_eq!(output.code, 1);
    }
}

#[test]
fn a_folder_with_too_many_files_is_refused() {
    let sandbox = Sandbox::with_files(&[("_CoqProject", "-Q . T"), ("A.v", "")]);
    (0..1000).for_each(|number| sandbox.write(format!("data/{number}"), ""));
    (0..200).for_each(|number| std::os::unix::fs::symlink("data", sandbox.root.join(format!("data{number}"))).unwrap());
    let output = shell(&sandbox, "ulimit -v 2000000; ulimit -t 20; analyse");
    assert_says(&output.stderr, "holds more than 200000 files");
    assert_eq!(output.code, 1);
}

#[test]
fn definitions_that_are_too_wide_or_too_deep_are_reported_and_the_rest_is_analysed() {
    let row = format!("({})", ["true"; 72].join(" && "));
    let (wide, deep) = ([&*row; 72].join(" || "), format!("{}true{}", "(".repeat(2000), ")".repeat(2000)));
    let text =
        format!("Open Scope bool_scope. Definition wide := {wide}. Definition deep := {deep}. Definition on := true.");
    let output = shell(&Sandbox::with_files(&[("A.v", &text)]), "ulimit -v 4000000; ulimit -t 20; analyse");
    assert_says(&output.stderr, "`deep` was not analysed: its terms nest more than 400 deep");
    assert_says(&output.stderr, "`wide` was not analysed: it has more than 5000 places to mutate");
    assert_says(&output.stdout, "1 unspecified");
}
