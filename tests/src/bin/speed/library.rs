//! The measures that are taken on one library.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use rocq_mutants::syntax::{Document, ProofEnd, Source};
use rocq_mutants_tests::Sandbox;
use rocq_mutants_tests::debian_library::DebianLibrary;
use rocq_mutants_tests::plain_build::PlainBuild;
use rocq_mutants_tests::report::{Mutant, mutants, work};

use crate::measure::run;
use crate::{Measure, Options};

/// Prints the figures, and returns the speed-up.
pub fn measure(library: DebianLibrary, options: &Options) -> f64 {
    let (name, folder) = (library.name(), library.project_in(&options.libraries.folder));
    let plain = PlainBuild::new(&folder, &library.flags());
    let build = plain.total().as_secs_f64();
    let project = Sandbox::copy_of(&folder);
    let first = run(&project, 1);
    let found = mutants(&first.report);
    println!("{name}: plain build {build:.1} s, run {:.1} s, {} mutants", first.seconds, found.len());
    println!("{name}: memory {} MB for us, {} MB for Coq", first.own_megabytes, first.coq_megabytes);
    for (kind, seconds) in &first.profile {
        println!("{name}:   {seconds:6.1} s {kind}");
    }

    let second = run(&project, 1);
    assert_eq!(work(&second.report), (0, 0), "the second run asked Coq");
    println!(
        "{name}: second run {:.2} s, {:.2}% of a build (target 2%)",
        second.seconds,
        100.0 * second.seconds / build
    );
    edit_proofs(name, &project, &plain, options);

    let baseline = baseline(name, &plain, &found, options);
    let speed_up = baseline / (first.seconds - build).max(build / 20.0);
    let whole = (baseline + build) / first.seconds;
    println!("{name}: baseline {baseline:.0} s, speed-up {speed_up:.1} (target 8), whole runs {whole:.1}");

    if !options.without.contains(&Measure::TwoJobs) {
        let two = run(&Sandbox::copy_of(&folder), 2);
        let statuses = |found: &[Mutant]| found.iter().map(|it| it.status.clone()).collect::<Vec<_>>();
        assert_eq!(statuses(&mutants(&two.report)), statuses(&found), "two jobs gave other verdicts");
        println!("{name}: two jobs {:.1} s, {:.2} times faster (target 1.7)", two.seconds, first.seconds / two.seconds);
        println!("{name}: memory with two jobs {} MB for us, {} MB for Coq", two.own_megabytes, two.coq_megabytes);
    }
    speed_up
}

/// Invalid and looping mutants would flatter us, so they cost the baseline nothing.
fn baseline(name: &str, plain: &PlainBuild, found: &[Mutant], options: &Options) -> f64 {
    let mut by_status: BTreeMap<&str, Vec<&Mutant>> = BTreeMap::new();
    found.iter().for_each(|mutant| by_status.entry(&mutant.status).or_default().push(mutant));
    let mut total = 0.0;
    for (status, mut all) in by_status {
        let size = match status {
            "Killed" => options.killed,
            "Survived" | "NoCoverage" => options.live,
            _ => 0,
        };
        Rng::with_seed(options.seed).shuffle(&mut all);
        let sample = &all[..size.min(all.len())];
        let rebuild = |mutant: &&Mutant| {
            let (builds, time) = plain.rebuild(&mutant.file, &mutant.text);
            assert_eq!(builds, status != "Killed", "coqc disagrees about {} in {}", mutant.id, mutant.definition);
            time.as_secs_f64()
        };
        let each = sample.iter().map(rebuild).fold(0.0, |sum, seconds| sum + seconds) / sample.len().max(1) as f64;
        println!("{name}:   {} {status}, {} rebuilt, {each:.1} s each", all.len(), sample.len());
        total += each * all.len() as f64;
    }
    total
}

/// Adds an `idtac` to proofs in files that nothing requires.
fn edit_proofs(name: &str, project: &Sandbox, plain: &PlainBuild, options: &Options) {
    let mut proofs: Vec<(&String, usize)> = Vec::new();
    for file in plain.files.iter().filter(|&file| !plain.requires.values().flatten().any(|need| need == file)) {
        let document = Document::parse(Arc::new(Source::new(project.read(file).as_bytes())), Vec::new());
        let proved =
            (0..document.items.len()).filter(|&item| document.items[item].proof_end() == Some(ProofEnd::Opaque));
        let openers = proved.filter_map(|item| document.script(item).first().filter(|first| first.text == "Proof."));
        proofs.extend(openers.map(|opener| (file, opener.span.end)));
    }
    Rng::with_seed(options.seed).shuffle(&mut proofs);
    proofs.truncate(options.proofs);
    // From the end of each file backwards, so that earlier offsets stay right.
    proofs.sort_unstable_by(|one, other| other.cmp(one));
    let edit = |(file, offset): (&String, usize)| {
        let text = project.read(file);
        project.write(file, [&text[..offset], " idtac.", &text[offset..]].concat());
        let again = run(project, 1);
        assert_eq!(work(&again.report).0, 1, "one file is built again");
        again.seconds / plain.times[file].as_secs_f64()
    };
    let mut ratios: Vec<f64> = proofs.into_iter().map(edit).collect();
    ratios.sort_by(f64::total_cmp);
    match ratios.get(ratios.len() / 2) {
        Some(median) => {
            println!("{name}: after a proof's edit, median {median:.2} times coqc (target 2), all {ratios:.2?}")
        }
        None => println!("{name}: no proof was edited"),
    }
}
