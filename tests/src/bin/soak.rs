//! Edits a project at random over LSP for a long time. The server must keep agreeing with a fresh one, and not grow.

use clap::Parser;
use rocq_mutants_tests::processes::{children_of, count_children, status_figure};
use rocq_mutants_tests::random_editing::{EVENTS, RandomEditor};

const CHECKPOINTS: usize = 20;

#[derive(Parser)]
struct Options {
    #[arg(long, default_value_t = 1000)]
    saves: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

/// A figure, and how far its largest value in the second half may exceed that in the first.
struct Gauge {
    name: &'static str,
    read: fn(&RandomEditor) -> u64,
    slack: u64,
}

const GAUGES: [Gauge; 6] = [
    Gauge { name: "server MB", read: |editor| megabytes(server(editor)), slack: 4 },
    Gauge { name: "Coq MB", read: coq_megabytes, slack: 128 },
    Gauge { name: "processes", read: |editor| count_children(server(editor)) as u64, slack: 1 },
    Gauge { name: "threads", read: |editor| status_figure(server(editor), "Threads"), slack: 4 },
    Gauge { name: "open files", read: |editor| entries(format!("/proc/{}/fd", server(editor))), slack: 8 },
    Gauge { name: "scratch", read: |editor| entries(editor.project.cache().join("scratch")), slack: 16 },
];

fn main() {
    let options = Options::parse();
    let mut editor = RandomEditor::new(options.seed);
    let mut readings = Vec::new();
    println!("{:>12}{:>12}{}", "saves", "diagnostics", GAUGES.map(|gauge| format!("{:>12}", gauge.name)).concat());
    for checkpoint in 1..=CHECKPOINTS {
        while editor.tally["saves"] < options.saves * checkpoint / CHECKPOINTS {
            editor.step();
        }
        let diagnostics = editor.assert_agrees_with_a_fresh_run();
        let reading = GAUGES.map(|gauge| (gauge.read)(&editor));
        println!(
            "{:>12}{diagnostics:>12}{}",
            editor.tally["saves"],
            reading.map(|figure| format!("{figure:>12}")).concat()
        );
        readings.push(reading);
    }
    println!("{}", EVENTS.map(|event| format!("{} {event}", editor.tally[event])).join(", "));
    assert!(editor.tally.values().all(|&count| count > 0), "some things never happened: make more saves");
    let (early, late) = readings.split_at(CHECKPOINTS / 2);
    let grown = GAUGES.into_iter().enumerate().filter_map(|(index, Gauge { name, slack, .. })| {
        let [early, late] = [early, late].map(|half| half.iter().map(|reading| reading[index]).max().unwrap_or(0));
        (late > early + slack).then(|| format!("{name} grew from {early} to {late}"))
    });
    let grown = Vec::from_iter(grown);
    assert!(grown.is_empty(), "{}", grown.join(", "));
    assert_eq!(editor.client.quit(), Some(0));
    println!("Every checkpoint agreed with a fresh run, and no figure grew by more than its slack.");
}

fn server(editor: &RandomEditor) -> u32 {
    editor.client.server.id()
}

fn coq_megabytes(editor: &RandomEditor) -> u64 {
    children_of(server(editor)).iter().map(|coq| megabytes(coq.id)).sum()
}

fn megabytes(process: u32) -> u64 {
    status_figure(process, "VmRSS") / 1024
}

/// At any depth.
fn entries(folder: impl AsRef<std::path::Path>) -> u64 {
    walkdir::WalkDir::new(folder).min_depth(1).into_iter().count() as u64
}
