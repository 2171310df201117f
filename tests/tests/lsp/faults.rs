//! Processes that are killed, and libraries that are damaged, while the server runs.

use rocq_mutants_tests::faulty_coq::{self, KILL_ONCE};
use rocq_mutants_tests::processes::send;
use rocq_mutants_tests::read_tree;
use rustix::process::Signal;

use super::lifecycle::coq_processes;
use super::*;

#[test]
fn coq_processes_that_were_killed_between_saves_are_replaced() {
    let project = project(DEFS, "");
    let mut client = LspClient::start(&project);
    client.open("Defs.v");
    assert_idle(&mut client);
    let parked = coq_processes(&client);
    assert!(!parked.is_empty() && parked.iter().all(|coq| send(coq.id, Signal::KILL)), "{parked:?}");
    client.append("Defs.v", AT_ONE);
    assert_eq!(save_and_wait(&mut client, "Defs.v"), 1);
}

#[test]
fn the_search_for_a_broken_proof_is_tried_again() {
    let project = project(&format!("{DEFS}Lemma broken : True. Proof. hopeless. Qed.\n"), "");
    faulty_coq::install(&project, "hopeless.", KILL_ONCE);
    let client = editing(&project, json!({ "initializationOptions": { "coqbin": project.root.join("bin") } }));
    assert_eq!(marked(&client, "Defs.v"), ["false"]);
    assert!(
        std::fs::read_dir(project.cache().join("scratch")).unwrap().any(|run| run
            .unwrap()
            .path()
            .join("killed")
            .exists())
    );
}

#[test]
fn damaged_libraries_are_built_again() {
    let project = project(DEFS, "");
    let mut client = editing(&project, json!({ "initializationOptions": { "explain": true } }));
    let libraries =
        read_tree(&project.cache()).into_keys().filter(|path| path.extension().is_some_and(|it| it == "vo"));
    libraries.for_each(|path| std::fs::write(project.cache().join(path), "").unwrap());

    project.write("Uses.v", format!("{USES}{AT_ONE}"));
    save_and_wait(&mut client, "Defs.v");
    assert_eq!(marked(&client, "Defs.v"), NOTHING);
    client.append(
        "Defs.v",
        "Definition on (n : nat) := if n then true else is_zero n. Lemma weak : on 1 = false. easy. Qed.\n",
    );
    save_and_wait(&mut client, "Defs.v");
    let shown = client.diagnostics("Defs.v");
    assert!(matches!(shown, [only] if text(&only["message"]).contains("`on 0`")), "{shown:#?}");
}
