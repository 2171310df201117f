//! The processes that another one has started, as Linux tells of them.

use std::fs;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

const CLOCK_TICK: Duration = Duration::from_millis(10);

#[derive(Clone, Debug)]
pub struct Process {
    pub id: u32,
    pub name: String,
    pub niceness: i64,
    pub is_running: bool,
    pub cpu_time: Duration,
    parent: u32,
}

impl Process {
    /// `None` once it has ended, even if nobody has collected its exit code.
    pub fn with_id(id: u32) -> Option<Self> {
        let stat = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
        let (name, fields) = stat.split_once('(')?.1.rsplit_once(") ")?;
        let fields: Vec<&str> = fields.split(' ').collect();
        let (parent, niceness) = (fields[1].parse().ok()?, fields[16].parse().ok()?);
        let cpu_time = CLOCK_TICK * fields[11].parse().ok()?;
        (fields[0] != "Z").then(|| Self {
            id,
            name: name.to_owned(),
            niceness,
            is_running: fields[0] == "R",
            cpu_time,
            parent,
        })
    }
}

pub fn children_of(parent: u32) -> Vec<Process> {
    let entries = fs::read_dir("/proc").expect("Linux").flatten();
    let processes = entries.filter_map(|entry| Process::with_id(entry.file_name().to_str()?.parse().ok()?));
    processes.filter(|process| process.parent == parent).collect()
}

/// With those that have ended and were not collected.
pub fn count_children(parent: u32) -> usize {
    let threads = fs::read_dir(format!("/proc/{parent}/task")).expect("a living process").flatten();
    let lists = threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
    lists.map(|list| list.split_whitespace().count()).sum()
}

/// A number from `/proc/ID/status`, such as `Threads`, or `VmRSS` in kilobytes.
pub fn status_figure(id: u32, key: &str) -> u64 {
    let status = fs::read_to_string(format!("/proc/{id}/status")).expect("a living process");
    let line = status.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(':')).expect("a known key");
    line.split_whitespace().next().and_then(|figure| figure.parse().ok()).expect("a number")
}

/// Waits for one, at any depth.
pub fn descendant_named(ancestor: u32, name: &str) -> u32 {
    fn search(parent: u32, name: &str) -> Option<u32> {
        children_of(parent).iter().find_map(|it| if it.name == name { Some(it.id) } else { search(it.id, name) })
    }
    eventually(name, || search(ancestor, name))
}

pub fn wait_for_end(id: u32) {
    eventually(&format!("the end of {:?}", Process::with_id(id)), || Process::with_id(id).is_none().then_some(()));
}

/// False if the process has ended.
pub fn send(id: u32, signal: Signal) -> bool {
    kill_process(Pid::from_raw(id as i32).expect("a process"), signal).is_ok()
}

pub fn eventually<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        match found() {
            Some(found) => return found,
            None => assert!(started.elapsed() < Duration::from_mins(2), "waited in vain for {what}"),
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}
