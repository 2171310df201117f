//! Ends our children's process groups once we are gone. After SIGKILL only another process can,
//! and the parent-death signal does not reach what a child has started.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{ChildStdin, Command, Stdio};
use std::sync::LazyLock;

use parking_lot::Mutex;
use rustix::fs::{OFlags, fcntl_setfl};

/// Each line of its input lists the groups, and the input ends when we do. They are ended as
/// those of a dropped [`super::Child`] are.
const SCRIPT: &str = r#"exec 3<&0; {
  while read -r line; do groups=$line; done
  [ -z "$groups" ] || { kill -s TERM -- $groups; sleep 1; kill -s KILL -- $groups; }
} <&3 &"#;

static WATCHDOG: LazyLock<Mutex<Watchdog>> = LazyLock::new(|| {
    let input = start().inspect_err(|error| tracing::warn!("a kill would leave programs running: {error}")).ok();
    Mutex::new(Watchdog { input, groups: BTreeSet::new() })
});

struct Watchdog {
    input: Option<ChildStdin>,
    groups: BTreeSet<u32>,
}

pub fn watch(group: u32) {
    revise(|groups| groups.insert(group));
}

pub fn forget(group: u32) {
    revise(|groups| groups.remove(&group));
}

fn revise(change: impl FnOnce(&mut BTreeSet<u32>) -> bool) {
    let Watchdog { input, groups } = &mut *WATCHDOG.lock();
    if let Some(input) = input.as_mut().filter(|_| change(groups)) {
        let line: String = groups.iter().map(|group| format!("-{group} ")).chain(["\n".to_owned()]).collect();
        let _ = input.write_all(line.as_bytes());
    }
}

#[expect(clippy::disallowed_methods, reason = "this one process has to outlive us")]
fn start() -> io::Result<ChildStdin> {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", SCRIPT, "rocq-mutants-watchdog"]).current_dir("/").process_group(0);
    let mut shell = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let input = shell.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
    shell.wait()?;
    // One that has been stopped must not hold us up.
    fcntl_setfl(&input, OFlags::NONBLOCK)?;
    Ok(input)
}
