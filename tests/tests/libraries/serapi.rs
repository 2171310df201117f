//! Our parser against Coq's own, on the standard library's lists, arithmetic and sorting.

use rocq_mutants::syntax::Span;
use rocq_mutants_tests::report::{Mutant, mutants};
use serde_json::Value;

use crate::tree::{self, Located};
use crate::{sites, standard_library};

#[test]
#[ignore = "needs SerAPI, so scripts/test runs it on Coq 8.20"]
fn we_mutate_only_nodes_of_coqs_tree_and_nearly_all_its_sites() {
    let sandbox = standard_library(&["Lists/", "Arith/", "Sorting/"]);
    let listed = sandbox.run(&["list", "--operators", "mcoq", "--format", "json"]);
    assert!(listed.code == 0 && !listed.stderr.contains("not analysed"), "{}", listed.stderr);
    let all = mutants(&serde_json::from_str::<Value>(&listed.stdout).unwrap());
    let (mut expected, mut strays, mut missed) = (0, Vec::new(), Vec::new());
    let files = rocq_mutants_tests::read_tree(&sandbox.root).into_keys().map(|path| path.display().to_string());
    for file in files.filter(|file| file.ends_with(".v")) {
        let (source, commands) = (sandbox.read(&file), tree::definitions(&sandbox.root, &file));
        let nodes: Vec<Span> = commands.iter().flat_map(Located::all).map(|node| node.span).collect();
        let ours: Vec<&Mutant> = all.iter().filter(|mutant| mutant.file == file).collect();
        let describe = |operator: &str, span: &Span| {
            format!("{file}:{} {operator} `{}`", source[..span.start].split('\n').count(), &source[span.clone()])
        };
        let is_stray = |mutant: &&&Mutant| !nodes.iter().any(|node| is_at(mutant, node, &source));
        strays.extend(ours.iter().filter(is_stray).map(|mutant| describe(&mutant.operator, &mutant.span)));
        for site in commands.iter().flat_map(|command| sites::of(command, &source)) {
            expected += 1;
            if !ours.iter().any(|mutant| mutant.operator == site.operator && is_at(mutant, &site.span, &source)) {
                missed.push(describe(site.operator, &site.span));
            }
        }
    }
    println!("{} mutants; of the tree's {expected} sites, these are missed: {missed:#?}", all.len());
    assert_eq!(strays, [""; 0]);
    assert!(expected > 300 && missed.len() * 100 <= expected);
}

/// Coq's nodes leave out their parentheses, and it has none for a type's list of constructors.
fn is_at(mutant: &Mutant, node: &Span, source: &str) -> bool {
    if mutant.operator == "GIC" {
        return mutant.span.start == node.start;
    }
    let margins = source.get(mutant.span.start..node.start).zip(source.get(node.end..mutant.span.end));
    margins.is_some_and(|(before, after)| {
        let [before, after] = [before, after].map(|margin| margin.split_whitespace().collect::<String>());
        before == "(".repeat(after.len()) && after == ")".repeat(before.len())
    })
}
