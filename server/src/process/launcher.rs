//! Starts children from one long-lived thread, since the sandbox and the parent-death signal
//! both follow the thread that spawns.

use std::ffi::OsString;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use super::{Cancel, Child, Ending, Finished, platform, retried};
use crate::error::{AtPath, Error, Result};

const BACKGROUND_NICENESS: i32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Priority {
    Normal,
    Background,
}

/// A program to run. No shell ever reads it.
#[derive(Clone, Debug)]
pub struct Invocation {
    program: PathBuf,
    arguments: Vec<OsString>,
    folder: Option<PathBuf>,
    environment: Vec<(OsString, OsString)>,
    memory_limit: Option<u64>,
    gets_parent_death_signal: bool,
}

impl Invocation {
    pub fn new(program: impl Into<PathBuf>) -> Self {
        Self {
            program: program.into(),
            arguments: Vec::new(),
            folder: None,
            environment: Vec::new(),
            memory_limit: None,
            gets_parent_death_signal: true,
        }
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    pub fn in_folder(mut self, folder: &Path) -> Self {
        self.folder = Some(folder.to_owned());
        self
    }

    /// Past this many bytes, the process counts as lost.
    pub fn within_memory(self, memory_limit: Option<u64>) -> Self {
        Self { memory_limit, ..self }
    }

    /// If we are killed, only the watchdog asks it to end. The kernel would ask too, and again as
    /// each of our threads dies.
    pub fn asked_once_to_end(self) -> Self {
        Self { gets_parent_death_signal: false, ..self }
    }

    pub fn env(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.environment.push((name.into(), value.into()));
        self
    }
}

/// Its children get the parent-death signal once it and all its clones are dropped.
#[derive(Clone, Debug)]
pub struct Launcher(Sender<(Invocation, Sender<io::Result<Child>>)>);

impl Launcher {
    /// With a `sandbox`, children keep their temporary files there and can write nowhere else.
    pub fn new(sandbox: Option<&Path>, priority: Priority) -> Self {
        let (orders, received) = channel::<(Invocation, Sender<_>)>();
        let sandbox = sandbox.map(Path::to_owned);
        std::thread::spawn(move || {
            if let Some(Err(error)) = sandbox.as_deref().map(platform::confine_writes) {
                tracing::debug!("no sandbox: {error}");
            }
            for (mut invocation, reply) in received {
                if let Some(folder) = &sandbox {
                    invocation = invocation.env("TMPDIR", folder);
                }
                let _ = reply.send(start(invocation, priority));
            }
        });
        Self(orders)
    }

    /// Whether this system has a sandbox to offer.
    pub fn can_confine() -> bool {
        std::thread::spawn(|| platform::confine_writes(Path::new("/")).unwrap_or(false)).join().unwrap_or(false)
    }

    pub fn spawn(&self, invocation: Invocation) -> Result<Child> {
        let program = invocation.program.clone();
        let (reply, answer) = channel();
        let _ = self.0.send((invocation, reply));
        answer.recv().map_err(io::Error::other).flatten().at(program)
    }

    /// Runs a program to its end, or until it has used `cpu_limit`. It gets a second try if it is lost.
    pub fn try_run(&self, invocation: &Invocation, cpu_limit: Option<Duration>, cancel: &Cancel) -> Result<Finished> {
        retried(|| self.spawn(invocation.clone())?.finish(cpu_limit, cancel), Finished::is_lost)
    }

    /// The same, but losing it twice is an error.
    pub fn run(&self, invocation: Invocation, cpu_limit: Option<Duration>, cancel: &Cancel) -> Result<Finished> {
        let finished = self.try_run(&invocation, cpu_limit, cancel)?;
        let program = invocation.program.display();
        match finished.ending {
            Ending::Crashed => Err(Error::Setup(format!("a signal ended {program}"))),
            Ending::Stalled => Err(Error::Setup(format!("{program} stalled"))),
            _ => Ok(finished),
        }
    }
}

#[expect(clippy::disallowed_methods, reason = "the one place that starts processes")]
fn start(invocation: Invocation, priority: Priority) -> io::Result<Child> {
    let mut command = Command::new(invocation.program);
    command.args(invocation.arguments).envs(invocation.environment).process_group(0);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    if let Some(folder) = invocation.folder {
        command.current_dir(folder);
    }
    // SAFETY: the closure makes only plain system calls, which are safe between fork and exec.
    unsafe {
        command.pre_exec(move || {
            if priority == Priority::Background {
                let _ = rustix::process::nice(BACKGROUND_NICENESS);
            }
            if invocation.gets_parent_death_signal { platform::die_with_parent() } else { Ok(()) }
        });
    }
    Child::adopt(command.spawn()?, invocation.memory_limit)
}
