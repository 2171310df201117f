//! Finds an installation of Coq or Rocq.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::error::{Error, Result};
use crate::process::{Cancel, Invocation, Launcher, Priority, folders_in};

const OLDEST: Version = Version { major: 8, minor: 16 };
/// As `coq_makefile` passes it. Some installations would otherwise compile each library to machine
/// code, for which they need files that a private copy lacks.
const NATIVE_ON_DEMAND: [&str; 4] =
    ["-w", "-deprecated-native-compiler-option,-native-compiler-disabled", "-native-compiler", "ondemand"];
/// A variable, our setting, and what separates two settings. Huge pages spare Coq most of its page faults.
/// Its minor heap of 256 MB fits no processor's cache, so that room goes to a first major heap that is never compacted.
const MEMORY_TUNING: [(&str, &str, &str); 2] =
    [("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1", ":"), ("OCAMLRUNPARAM", "s=4M,h=32M,a=2,o=200,O=1000000", ",")];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Toolchain {
    /// `coqc`, or `rocq`.
    pub program: PathBuf,
    pub version: Version,
    /// Where its libraries are installed.
    pub library: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub major: u32,
    pub minor: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum Tool {
    Compile,
    Repl,
    Dependencies,
}

impl Toolchain {
    /// Looks in `folder` if one is given, else in `$COQBIN`, else on the PATH.
    pub fn find(folder: Option<&Path>) -> Result<Self> {
        let chosen =
            folder.map(OsString::from).or_else(|| std::env::var_os("COQBIN").filter(|value| !value.is_empty()));
        let folders: Vec<PathBuf> = match &chosen {
            Some(folder) => std::path::absolute(folder).into_iter().collect(),
            None => folders_in("PATH"),
        };
        let mut candidates = folders.iter().flat_map(|folder| [folder.join("rocq"), folder.join("coqc")]);
        let program = candidates.find(|program| which::which(program).is_ok()).ok_or_else(|| {
            let place = chosen.map_or("on the PATH".to_owned(), |folder| format!("in {}", folder.display()));
            Error::Setup(format!(
                "Coq was not found: there is no `coqc` or `rocq` {place}. \
                 Install Coq {OLDEST} or later, or name its folder with --coqbin"
            ))
        })?;
        Self::identify(program)
    }

    pub fn invocation(&self, tool: Tool) -> Invocation {
        let invocation = invocation(&self.program, tool);
        if matches!(tool, Tool::Dependencies) { invocation } else { invocation.args(NATIVE_ON_DEMAND) }
    }

    /// Everywhere that Coq looks for libraries without being told.
    pub fn library_folders(&self) -> Vec<PathBuf> {
        let home = etcetera::choose_base_strategy().map(|user| user.data_dir());
        let data: Vec<_> = home.into_iter().chain(folders_in("XDG_DATA_DIRS")).collect();
        let data = data.iter().flat_map(|folder| [folder.join("coq"), folder.join("rocq")]);
        [vec![self.library.clone()], folders_in("COQPATH"), folders_in("ROCQPATH"), data.collect()].concat()
    }

    fn identify(program: PathBuf) -> Result<Self> {
        let launcher = Launcher::new(None, Priority::Normal);
        let ask = |option: &str| -> Result<String> {
            let finished =
                launcher.run(invocation(&program, Tool::Compile).args([option]), None, &Cancel::default())?;
            Ok(String::from_utf8_lossy(&finished.stdout).trim().to_owned())
        };
        let answer = ask("-print-version")?;
        let mut numbers = answer.split(|c: char| !c.is_ascii_digit()).map(str::parse);
        let (Some(Ok(major)), Some(Ok(minor))) = (numbers.next(), numbers.next()) else {
            return Err(Error::Setup(format!("{} does not tell its version", program.display())));
        };
        let version = Version { major, minor };
        if version < OLDEST {
            return Err(Error::Setup(format!("{} is Coq {version}; {OLDEST} or later is needed", program.display())));
        }
        let library = ask("-where")?.into();
        Ok(Self { program, version, library })
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}", self.major, self.minor)
    }
}

fn invocation(program: &Path, tool: Tool) -> Invocation {
    let (binary, subcommand) = match tool {
        Tool::Compile => ("coqc", "compile"),
        Tool::Repl => ("coqtop", "repl"),
        Tool::Dependencies => ("coqdep", "dep"),
    };
    let invocation = if program.ends_with("rocq") {
        Invocation::new(program).args([subcommand])
    } else {
        Invocation::new(program.with_file_name(binary))
    };
    MEMORY_TUNING.iter().fold(invocation, |invocation, (variable, ours, separator)| {
        // A setting of the user's comes last, and so wins. An empty part makes a recent loader ignore them all.
        let users = std::env::var_os(variable).filter(|setting| !setting.is_empty());
        invocation.env(variable, Vec::from_iter([ours.into()].into_iter().chain(users)).join(separator.as_ref()))
    })
}
