//! Whatever came before, the diagnostics are those of a fresh run. `tests/src/bin/soak.rs` goes on for longer.

use rocq_mutants_tests::random_editing::RandomEditor;

#[test]
fn after_random_edits_and_saves_the_diagnostics_equal_those_of_a_fresh_run() {
    let mut compared = 0;
    for seed in 1..=3 {
        println!("seed {seed}");
        let mut editor = RandomEditor::new(seed);
        for _ in 0..2 {
            (0..12).for_each(|_| editor.step());
            compared += editor.assert_agrees_with_a_fresh_run();
        }
    }
    assert!(compared > 0, "the seeds led to no diagnostic at all");
}
