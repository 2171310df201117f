//! Nothing that Coq writes leaves the private copy.

use rocq_mutants::process::{Cancel, Invocation, Launcher, Priority};
use rocq_mutants_tests::{Sandbox, read_tree};

use crate::{cross_checked, project, summary};

#[test]
fn absolute_paths_and_parent_folders_reach_no_real_file() {
    let outside = Sandbox::with_files(&[("on.ml", "real"), ("printed.out", "real")]);
    let away = outside.root.display();
    let up = "../".repeat(12);
    let text = format!(
        "Require Extraction. Definition on := true.
        Extraction \"{away}/on.ml\" on.
        Extraction \"{up}{away}/on.ml\" on.
        Time Redirect \"{away}/printed\" Print on.
        Print Universes \"{away}/universes.txt\".
        Lemma same : on = on. Proof. Redirect \"{away}/goal\" Show. reflexivity. Qed.
        Cd \"{away}\". Separate Extraction on. Load \"Loaded\"."
    );
    let sandbox = project(&[("A.v", &text), ("Loaded.v", &format!("Redirect \"{away}/printed\" Check tt."))]);
    let before = (read_tree(&outside.root), read_tree(&sandbox.root));
    assert_eq!(summary(&cross_checked(&sandbox, "rdeps")), ["on BTF Survived"]);
    assert_eq!((read_tree(&outside.root), read_tree(&sandbox.root)), before);
}

#[test]
fn the_sandbox_stops_other_writes_where_the_kernel_has_one() {
    let (inside, outside) = (Sandbox::with_files(&[]), Sandbox::with_files(&[]));
    let launcher = Launcher::new(Some(&inside.root), Priority::Normal);
    let touch = |sandbox: &Sandbox| {
        let invocation = Invocation::new("/bin/sh").args(["-c", ": > made"]).in_folder(&sandbox.root);
        launcher.run(invocation, None, &Cancel::default()).unwrap().succeeded()
    };
    assert_eq!((touch(&inside), touch(&outside)), (true, !Launcher::can_confine()));
}
