//! The kinds of project that people have, from their description to verdicts.

mod dune;
mod reading;
mod running;

use rocq_mutants_tests::Sandbox;

const DEFINITION: &str = "Definition flag := true.\n";

/// A lemma that kills the one mutant of `DEFINITION`, after `preamble`.
fn specification(preamble: &str) -> String {
    format!("{preamble}\nLemma flag_set : flag = true.\nProof. reflexivity. Qed.\n")
}

/// Such as `A.v Killed`, for each mutant that turns `true` into `false`.
fn verdicts(sandbox: &Sandbox, paths: &[&str]) -> Vec<String> {
    let report = sandbox.report(&[&["--operators", "BTF"], paths].concat());
    let files = report["files"].as_object().unwrap().iter();
    let mutants =
        files.flat_map(|(path, file)| file["mutants"].as_array().unwrap().iter().map(move |mutant| (path, mutant)));
    mutants.map(|(path, mutant)| format!("{path} {}", mutant["status"].as_str().unwrap())).collect()
}
