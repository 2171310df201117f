//! What differs between operating systems.

#[cfg(target_os = "linux")]
pub use linux::*;
#[cfg(not(target_os = "linux"))]
pub use other::*;

#[cfg(target_os = "linux")]
mod linux {
    use std::io;
    use std::path::Path;

    use landlock::{ABI, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus, path_beneath_rules};
    use rustix::process::{Signal, set_parent_process_death_signal};

    /// Lets this thread and its children write only below `folder`. False if the kernel has no Landlock.
    pub fn confine_writes(folder: &Path) -> io::Result<bool> {
        let writes = AccessFs::from_write(ABI::V3);
        Ruleset::default()
            .handle_access(writes)
            .and_then(Ruleset::create)
            .and_then(|rules| rules.add_rules(path_beneath_rules([folder, Path::new("/dev/null")], writes)))
            .and_then(|rules| rules.restrict_self())
            .map(|status| status.ruleset != RulesetStatus::NotEnforced)
            .map_err(io::Error::other)
    }

    pub fn die_with_parent() -> io::Result<()> {
        Ok(set_parent_process_death_signal(Some(Signal::TERM))?)
    }

    pub fn children_of(pid: u32) -> Vec<u32> {
        let listed = std::fs::read_to_string(format!("/proc/{pid}/task/{pid}/children")).unwrap_or_default();
        listed.split_whitespace().filter_map(|child| child.parse().ok()).collect()
    }
}

#[cfg(not(target_os = "linux"))]
mod other {
    use std::io;
    use std::path::Path;

    pub fn confine_writes(_folder: &Path) -> io::Result<bool> {
        Ok(false)
    }

    pub fn die_with_parent() -> io::Result<()> {
        Ok(())
    }

    pub fn children_of(_pid: u32) -> Vec<u32> {
        Vec::new()
    }
}
