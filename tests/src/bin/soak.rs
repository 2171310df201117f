//! Edits a project at random over LSP for a long time. The server must keep agreeing with a fresh one, and not grow.

use clap::Parser;
use rocq_mutants_tests::processes::{children_of, status_figure};
use rocq_mutants_tests::random_editing::RandomEditor;

const CHECKPOINTS: usize = 10;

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
    read: fn(u32) -> u64,
    slack: u64,
}

const GAUGES: [Gauge; 5] = [
    Gauge { name: "server MB", read: megabytes, slack: 8 },
    Gauge { name: "Coq MB", read: |server| children_of(server).iter().map(|coq| megabytes(coq.id)).sum(), slack: 512 },
    Gauge { name: "processes", read: |server| children_of(server).len() as u64, slack: 1 },
    Gauge { name: "threads", read: |server| status_figure(server, "Threads"), slack: 4 },
    Gauge { name: "open files", read: open_files, slack: 8 },
];

fn main() {
    let options = Options::parse();
    let mut editor = RandomEditor::new(options.seed);
    let mut readings = Vec::new();
    println!("{:>12}{:>12}{}", "saves", "diagnostics", GAUGES.map(|gauge| format!("{:>12}", gauge.name)).concat());
    for checkpoint in 1..=CHECKPOINTS {
        while editor.saves < options.saves * checkpoint / CHECKPOINTS {
            editor.step();
        }
        let diagnostics = editor.assert_agrees_with_a_fresh_run();
        let reading = GAUGES.map(|gauge| (gauge.read)(editor.client.server.id()));
        println!("{:>12}{diagnostics:>12}{}", editor.saves, reading.map(|figure| format!("{figure:>12}")).concat());
        readings.push(reading);
    }
    let (early, late) = readings.split_at(CHECKPOINTS / 2);
    for (index, Gauge { name, slack, .. }) in GAUGES.into_iter().enumerate() {
        let [early, late] = [early, late].map(|half| half.iter().map(|reading| reading[index]).max().unwrap_or(0));
        assert!(late <= early + slack, "{name} grew from {early} to {late}");
    }
    assert_eq!(editor.client.quit(), Some(0));
    println!("Every checkpoint agreed with a fresh run, and no figure grew by more than its slack.");
}

fn megabytes(process: u32) -> u64 {
    status_figure(process, "VmRSS") / 1024
}

fn open_files(process: u32) -> u64 {
    std::fs::read_dir(format!("/proc/{process}/fd")).expect("a living process").count() as u64
}
