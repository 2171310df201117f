//! The command line's benchmarks: speed against mCoq's method, later runs, two jobs, memory and growth.

mod growth;
mod library;
mod measure;

use clap::{Parser, ValueEnum};
use rocq_mutants_tests::debian_library::{DebianLibrary, Libraries};

#[derive(Parser)]
struct Options {
    #[command(flatten)]
    libraries: Libraries,
    /// Leave these measures out
    #[arg(long, value_delimiter = ',')]
    without: Vec<Measure>,
    /// Killed mutants that the baseline is estimated from
    #[arg(long, default_value_t = 30)]
    killed: usize,
    /// Live mutants of each status that the baseline is estimated from
    #[arg(long, default_value_t = 10)]
    live: usize,
    /// Proofs to edit, one at a time
    #[arg(long, default_value_t = 9)]
    proofs: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Measure {
    Libraries,
    TwoJobs,
    Growth,
}

fn main() {
    let options = Options::parse();
    if !options.without.contains(&Measure::Libraries) {
        let libraries = options.libraries.chosen(DebianLibrary::value_variants());
        let speed_ups: Vec<f64> = libraries.iter().map(|&library| library::measure(library, &options)).collect();
        let mean = (speed_ups.iter().map(|it| it.ln()).sum::<f64>() / speed_ups.len() as f64).exp();
        println!("geometric mean of the speed-ups: {mean:.1} (target 20)");
    }
    if !options.without.contains(&Measure::Growth) {
        growth::measure();
    }
}
