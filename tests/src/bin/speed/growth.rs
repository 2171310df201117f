//! How time and memory grow when a generated project is made ten times as large.

use rocq_mutants_tests::Sandbox;
use rocq_mutants_tests::generated::regular_project;
use rocq_mutants_tests::report::mutants;

use crate::measure::run;

/// Files, definitions per file and depth of imports: the small project, then the large one.
const SHAPES: [(&str, [[usize; 3]; 2]); 3] = [
    ("files", [[6, 10, 2], [60, 10, 2]]),
    ("definitions per file", [[2, 60, 2], [2, 600, 2]]),
    ("depth of imports", [[6, 10, 6], [60, 10, 60]]),
];

pub fn measure() {
    for (dimension, shapes) in SHAPES {
        let [small, large] = shapes.map(|[files, definitions, depth]| {
            let run = run(&Sandbox::with_generated(&regular_project(files, definitions, depth)), 1);
            [mutants(&run.report).len() as f64, run.seconds, run.own_megabytes as f64, run.coq_megabytes as f64]
        });
        let [work, time, own, coq] = [0, 1, 2, 3].map(|index| large[index] / small[index]);
        println!(
            "ten times the {dimension}: mutants x{work:.1}, time x{time:.1}, our memory x{own:.1}, Coq's x{coq:.1}"
        );
    }
}
