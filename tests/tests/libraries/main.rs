//! Other people's Coq: the standard library as Coq's own parser reads it, and the Equations plugin.

mod equations;
mod serapi;
mod sites;
mod tree;

use std::path::Path;
use std::process::Command;

use rocq_mutants_tests::{Output, Sandbox, boundaries, read_tree};

/// A project of the standard library's files whose paths start with one of `prefixes`. Each requires the installed ones.
fn standard_library(prefixes: &[&str]) -> Sandbox {
    let installed = Output::of(Command::new("coqc").arg("-where")).stdout;
    let folders = ["user-contrib/Stdlib", "theories"].map(|folder| Path::new(installed.trim()).join(folder));
    let theories = folders.iter().find(|folder| folder.exists()).expect("the standard library");
    let sandbox = Sandbox::with_files(&[("_CoqProject", "-Q . Copy")]);
    for prefix in prefixes {
        let (folder, start) = prefix.split_once('/').expect("a folder");
        for (path, bytes) in read_tree(&theories.join(folder)) {
            if path.extension().is_some_and(|it| it == "v") && path.to_string_lossy().starts_with(start) {
                sandbox.write(path, bytes);
            }
        }
    }
    sandbox
}

#[test]
fn sentences_end_where_coqc_says() {
    let sandbox = standard_library(&["Sorting/Mergesort", "Sorting/Permutation", "Strings/Ascii", "Unicode/Utf8"]);
    let comparison = boundaries::compare(&sandbox.root, &["-Q", ".", "Copy"]);
    assert_eq!(comparison.differences, [""; 0]);
    assert!(comparison.sentences > 1000, "{comparison:?}");
}

/// The fuzzer made this file from a small library.
#[test]
fn a_compiled_library_with_a_cycle_is_read_in_bounded_time() {
    let (done, finished) = std::sync::mpsc::channel();
    std::thread::spawn(move || done.send(rocq_mutants::prover::Library::read(include_bytes!("cyclic.vo")).is_some()));
    finished.recv_timeout(std::time::Duration::from_secs(5)).unwrap();
}
