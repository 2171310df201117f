//! One running child: its output, what it consumes, and its end.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::process::ChildStdin;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::retry_on_intr;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use super::{Cancel, watchdog};
use crate::error::Result;

/// How long a wait for output lasts before limits and cancellation are looked at.
const TICK: Duration = Duration::from_millis(25);
/// How often a busy child's usage is read.
const METER_PERIOD: Duration = Duration::from_millis(250);
/// Readings in a row without CPU use after which a child counts as stalled. Counting readings
/// instead of time keeps a machine that slept from looking like a stall.
const STALLED_READINGS: u32 = 120;
/// Only the end of a stream is kept past this size, so that a printing loop cannot fill our memory.
const MOST_OUTPUT: usize = 32 << 20;
/// How long a child has to end after SIGTERM.
const GRACE: Duration = Duration::from_secs(1);

/// Dropping it ends its whole process group.
#[derive(Debug)]
pub struct Child {
    process: std::process::Child,
    stdin: Option<ChildStdin>,
    /// What it has not read yet. A child that stalls must not hold us up in a write.
    unsent: Vec<u8>,
    pipes: [Option<File>; 2],
    reaped: bool,
    /// A wait ends once the child holds more bytes than this.
    memory_limit: Option<u64>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub memory_bytes: u64,
}

/// Why a wait for a child ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    /// A signal ended it.
    Crashed,
    OutOfTime,
    OutOfMemory,
    Stalled,
}

#[derive(Debug)]
pub struct Finished {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }

    pub fn is_lost(&self) -> bool {
        matches!(self.ending, Ending::Crashed | Ending::Stalled | Ending::OutOfMemory)
    }
}

impl Child {
    pub(super) fn adopt(mut process: std::process::Child, memory_limit: Option<u64>) -> io::Result<Self> {
        watchdog::watch(process.id());
        let pipes = [process.stdout.take().map(OwnedFd::from), process.stderr.take().map(OwnedFd::from)];
        let child = Self {
            stdin: process.stdin.take(),
            unsent: Vec::new(),
            pipes: pipes.map(|pipe| pipe.map(File::from)),
            process,
            reaped: false,
            memory_limit,
            stdout: Vec::new(),
            stderr: Vec::new(),
        };
        for pipe in child.pipes.iter().flatten().map(AsFd::as_fd).chain(child.stdin.iter().map(AsFd::as_fd)) {
            fcntl_setfl(pipe, OFlags::NONBLOCK)?;
        }
        Ok(child)
    }

    /// A child that has stopped reading shows as ended at the next wait.
    pub fn write(&mut self, bytes: &[u8]) {
        self.unsent.extend(bytes);
        self.feed();
    }

    /// Collects output until `answered` holds, and then returns `None`.
    pub fn wait_until(
        &mut self,
        answered: impl Fn(&Self) -> bool,
        cpu_limit: Option<Duration>,
        cancel: &Cancel,
    ) -> Result<Option<Ending>> {
        let mut last_reading = Instant::now();
        let mut first_cpu = None;
        let (mut last_cpu, mut idle_readings) = (Duration::ZERO, 0);
        while !answered(self) {
            if self.pipes.iter().all(Option::is_none) {
                return Ok(Some(self.reap()));
            }
            if !self.collect_output() {
                cancel.check()?;
            }
            if last_reading.elapsed() < METER_PERIOD {
                continue;
            }
            cancel.check()?;
            last_reading = Instant::now();
            let Usage { cpu, memory_bytes } = self.usage();
            if self.memory_limit.is_some_and(|limit| memory_bytes > limit) {
                return Ok(Some(Ending::OutOfMemory));
            }
            idle_readings = if cpu == last_cpu { idle_readings + 1 } else { 0 };
            last_cpu = cpu;
            if cpu_limit.is_some_and(|limit| cpu.saturating_sub(*first_cpu.get_or_insert(cpu)) > limit) {
                return Ok(Some(Ending::OutOfTime));
            }
            if idle_readings >= STALLED_READINGS {
                return Ok(Some(Ending::Stalled));
            }
        }
        Ok(None)
    }

    pub fn finish(mut self, cpu_limit: Option<Duration>, cancel: &Cancel) -> Result<Finished> {
        self.stdin = None;
        let ending = self.wait_until(|_| false, cpu_limit, cancel)?.unwrap_or(Ending::Crashed);
        Ok(Finished { ending, stdout: std::mem::take(&mut self.stdout), stderr: std::mem::take(&mut self.stderr) })
    }

    pub fn memory_limit(&self) -> Option<u64> {
        self.memory_limit
    }

    /// Sends what Ctrl-C would.
    pub fn interrupt(&self) {
        self.signal(Signal::INT);
    }

    /// The CPU time includes that of the child's own children, such as an external solver.
    pub fn usage(&self) -> Usage {
        let mut usage = Usage::default();
        let Ok(mut system) = System::new() else { return usage };
        let mut pids = vec![self.process.id()];
        while let Some(pid) = pids.pop() {
            let key = sysinfo::Pid::from_u32(pid);
            let wanted = ProcessRefreshKind::nothing().with_cpu().with_memory();
            system.refresh_processes_specifics(ProcessesToUpdate::Some(&[key]), false, wanted);
            if let Some(process) = system.process(key) {
                usage.cpu += Duration::from_millis(process.accumulated_cpu_time());
                usage.memory_bytes += process.memory();
            }
            pids.extend(super::platform::children_of(pid));
        }
        usage
    }

    fn feed(&mut self) {
        let Some(stdin) = self.stdin.as_mut().filter(|_| !self.unsent.is_empty()) else { return };
        match stdin.write(&self.unsent) {
            Ok(sent) => drop(self.unsent.drain(..sent)),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            Err(_) => self.unsent.clear(),
        }
    }

    /// Waits one tick at most. Standard output is read last, so that whatever the child wrote
    /// there before a line of standard error has arrived with that line.
    fn collect_output(&mut self) -> bool {
        let mut waits: Vec<_> = self.pipes.iter().flatten().map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
        waits.extend(self.stdin.iter().filter(|_| !self.unsent.is_empty()).map(|it| PollFd::new(it, PollFlags::OUT)));
        let ready = poll(&mut waits, Timespec::try_from(TICK).ok().as_ref()).unwrap_or(0) > 0;
        self.feed();
        for (pipe, output) in self.pipes.iter_mut().zip([&mut self.stdout, &mut self.stderr]).rev() {
            let Some(file) = pipe else { continue };
            match file.take(MOST_OUTPUT as u64).read_to_end(output) {
                Ok(MOST_OUTPUT) => {}
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                _ => *pipe = None,
            }
            if output.len() > MOST_OUTPUT {
                output.drain(..output.len() - MOST_OUTPUT / 2);
            }
        }
        ready
    }

    /// What it has left running in its group ends with it.
    fn reap(&mut self) -> Ending {
        if !self.reaped {
            let leader = Pid::from_child(&self.process);
            let _ = retry_on_intr(|| waitid(WaitId::Pid(leader), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT));
            self.signal(Signal::KILL);
            watchdog::forget(self.process.id());
        }
        self.reaped = true;
        self.process.wait().ok().and_then(|status| status.code()).map_or(Ending::Crashed, Ending::Exited)
    }

    fn signal(&self, signal: Signal) {
        // Once reaped, the number may belong to somebody else's process.
        if !self.reaped {
            let _ = kill_process_group(Pid::from_child(&self.process), signal);
        }
    }
}

impl Drop for Child {
    /// SIGTERM comes first, because only dune knows the groups that it gives its own children.
    fn drop(&mut self) {
        self.signal(Signal::TERM);
        let asked = Instant::now();
        while self.pipes.iter().any(Option::is_some) && asked.elapsed() < GRACE {
            self.collect_output();
        }
        self.signal(Signal::KILL);
        self.reap();
    }
}
