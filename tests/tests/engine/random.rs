use std::collections::BTreeSet;

use rocq_mutants_tests::Sandbox;
use rocq_mutants_tests::generated::tangled_project;

use crate::cross_checked_with;

/// `ROCQ_MUTANTS_SEEDS=10..200` makes a longer search of it, and `ROCQ_MUTANTS_OPERATORS=default` a wider one.
#[test]
fn the_fast_mode_agrees_with_plain_rebuilds_on_generated_projects() {
    let seeds = std::env::var("ROCQ_MUTANTS_SEEDS").unwrap_or("0..5".to_owned());
    let operators = std::env::var("ROCQ_MUTANTS_OPERATORS").unwrap_or("mcoq".to_owned());
    let (first, end) = seeds.split_once("..").unwrap();
    let mut statuses = BTreeSet::new();
    for seed in first.parse::<u64>().unwrap()..end.parse().unwrap() {
        let files = tangled_project(seed, 3, 7);
        println!("seed {seed}");
        let found = cross_checked_with(&Sandbox::with_generated(&files), "rdeps", &operators);
        statuses.extend(found.into_iter().map(|it| it.status));
    }
    assert!(statuses.is_superset(&["Killed", "NoCoverage", "Survived"].map(String::from).into()), "{statuses:?}");
}
