//! Times one `run`, and watches its memory.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::time::{Duration, Instant};

use rocq_mutants_tests::Sandbox;
use rocq_mutants_tests::processes::children_of;
use serde_json::Value;

pub struct Run {
    pub seconds: f64,
    pub report: Value,
    pub own_megabytes: u64,
    pub coq_megabytes: u64,
    /// Seconds by kind of work, from the log.
    pub profile: BTreeMap<String, f64>,
}

pub fn run(project: &Sandbox, jobs: usize) -> Run {
    let [report, log] = ["report.json", "log"].map(|name| project.cache().with_file_name(name));
    let mut command = project.command(&[
        "run",
        "--operators",
        "mcoq",
        "--no-explain",
        "--format",
        "json",
        "--jobs",
        &jobs.to_string(),
    ]);
    command
        .env("ROCQ_MUTANTS_LOG", "debug")
        .arg("--output")
        .arg(&report)
        .stderr(File::create(&log).expect("a log file"));
    let started = Instant::now();
    let mut child = command.spawn().expect("the binary starts");
    let id = child.id();
    let (mut own, mut coq) = (0, 0);
    let seconds = std::thread::scope(|scope| {
        let waiting = scope.spawn(|| (child.wait().expect("an exit status"), started.elapsed()));
        while !waiting.is_finished() {
            own = own.max(kilobytes(id, "VmHWM:"));
            coq = coq.max(children_of(id).iter().map(|process| kilobytes(process.id, "VmRSS:")).sum());
            std::thread::sleep(Duration::from_millis(100));
        }
        let (status, elapsed) = waiting.join().expect("no panic");
        assert!(matches!(status.code(), Some(0 | 2)), "{status}: {}", fs::read_to_string(&log).unwrap_or_default());
        elapsed.as_secs_f64()
    });
    let report = serde_json::from_slice(&fs::read(report).expect("a report")).expect("JSON");
    let profile = profile(&fs::read_to_string(log).expect("a log"));
    Run { seconds, report, own_megabytes: own >> 10, coq_megabytes: coq >> 10, profile }
}

/// Zero for a process that has just ended.
fn kilobytes(id: u32, key: &str) -> u64 {
    let status = fs::read_to_string(format!("/proc/{id}/status")).unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix(key)?.split_whitespace().next()?.parse().ok()).unwrap_or(0)
}

/// The engine logs each piece of work as `spent="KIND" seconds=1.5`.
fn profile(log: &str) -> BTreeMap<String, f64> {
    let entry = |line: &str| {
        let (kind, rest) = line.split_once("spent=\"")?.1.split_once("\" seconds=")?;
        Some((kind.to_owned(), rest.split(' ').next()?.parse::<f64>().ok()?))
    };
    let mut profile = BTreeMap::new();
    log.lines().filter_map(entry).for_each(|(kind, seconds)| *profile.entry(kind).or_default() += seconds);
    profile
}
