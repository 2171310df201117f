//! Nothing that Coq's commands write leaves the private copy.

use std::os::unix::fs::symlink;

use rocq_mutants_tests::{Sandbox, read_tree};

use crate::{cross_checked, project, summary};

#[test]
fn absolute_paths_parent_folders_and_links_reach_no_real_file() {
    let outside = Sandbox::with_files(&[("on.ml", "real"), ("printed.out", "real")]);
    let away = outside.root.display();
    let up = "../".repeat(12);
    let text = format!(
        "Require Extraction. Definition on := true.
        Extraction \"{away}/on.ml\" on.
        Extraction \"{up}{away}/on.ml\" on.
        Extraction \"link/on.ml\" on. Extraction \"on.ml\" on.
        Time Redirect \"{away}/printed\" Print on.
        Print Universes \"{away}/universes.txt\".
        Lemma same : on = on. Proof. Redirect \"{away}/goal\" Show. reflexivity. Qed.
        Cd \"{away}\". Separate Extraction on. Load \"Loaded\"."
    );
    let sandbox = project(&[("A.v", &text), ("Loaded.v", &format!("Redirect \"{away}/printed\" Check tt."))]);
    symlink(&outside.root, sandbox.root.join("link")).unwrap();
    symlink(outside.root.join("on.ml"), sandbox.root.join("on.ml")).unwrap();
    let before = (read_tree(&outside.root), read_tree(&sandbox.root));
    assert_eq!(summary(&cross_checked(&sandbox, "rdeps")), ["on BTF Survived"]);
    assert_eq!((read_tree(&outside.root), read_tree(&sandbox.root)), before);
}
