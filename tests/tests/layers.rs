//! The folders of `server/src` depend on each other one way only.

use std::collections::BTreeSet;

use rocq_mutants_tests::{read_tree, repository};

/// A module may use those before it.
const LAYERS: &str =
    "error digest syntax process prover mutate project graph pool testing explain engine report lsp cli lib main";

#[test]
fn a_folder_uses_only_those_above_it() {
    let layer = |module: &str| LAYERS.split(' ').position(|name| name == module);
    let mut faults = Vec::new();
    for (path, bytes) in read_tree(&repository().join("server/src")) {
        let module = path.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        let own = layer(module).unwrap_or_else(|| panic!("give `{module}` a place in LAYERS"));
        let depth = path.components().count() - usize::from(path.ends_with("mod.rs"));
        let used = modules_used(&String::from_utf8_lossy(&bytes), depth);
        let later = used.into_iter().filter(|used| layer(used).is_some_and(|place| place > own));
        faults.extend(later.map(|used| format!("{} uses {used}", path.display())));
    }
    assert_eq!(faults, [] as [String; 0]);
}

#[test]
fn every_spelling_of_a_use_is_seen() {
    let code = "use crate::a::X; use crate::{b, c::{Y, Z}}; fn f() { super::super::d::g(); super::e::h() }";
    assert_eq!(modules_used(code, 2), ["a", "b", "c", "Y", "Z", "d"].map(String::from).into());
}

/// The names after each path to the crate's root, in a module `depth` levels below it.
fn modules_used(code: &str, depth: usize) -> BTreeSet<String> {
    let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
    let upwards = "super::".repeat(depth);
    let paths = code.split("crate::").skip(1).chain(code.split(&upwards).skip(1));
    let names = paths.flat_map(|path| match path.strip_prefix('{') {
        Some(group) => group.split(';').next().unwrap_or_default().split(is_gap).collect(),
        None => path.split(is_gap).take(1).collect::<Vec<_>>(),
    });
    names.filter(|name| !name.is_empty()).map(String::from).collect()
}
