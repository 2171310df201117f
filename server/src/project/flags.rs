//! Screens the options that a project wants Coq to get. Only those known to be harmless pass,
//! since others name a program to run or a place to write.

use std::path::PathBuf;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    /// Those that name no path.
    pub options: Vec<String>,
    pub load_paths: Vec<LoadPath>,
    /// Files that Coq loads before each source file.
    pub preludes: Vec<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadPath {
    pub option: &'static str,
    pub folder: PathBuf,
    /// The logical name, which `-I` has none of.
    pub name: Option<String>,
}

impl LoadPath {
    pub fn plugins(folder: &str) -> Self {
        Self { option: "-I", folder: folder.into(), name: None }
    }

    pub fn library(option: &str, folder: &str, name: &str) -> Self {
        Self { option: if option == "-Q" { "-Q" } else { "-R" }, folder: folder.into(), name: Some(name.to_owned()) }
    }
}

impl Flags {
    pub fn to_arguments(&self) -> Vec<String> {
        let mut arguments = self.options.clone();
        for LoadPath { option, folder, name } in &self.load_paths {
            let folder = if folder.is_empty() { ".".into() } else { folder.to_string_lossy() };
            arguments.extend([(*option).to_owned(), folder.into_owned()].into_iter().chain(name.clone()));
        }
        arguments.extend(self.preludes.iter().flat_map(|file| ["-l".to_owned(), file.to_string_lossy().into_owned()]));
        arguments
    }
}

pub fn screen(arguments: &[String]) -> Result<Flags, String> {
    let mut flags = Flags::default();
    let mut rest = arguments;
    while let [option, following @ ..] = rest {
        let (handling, count) = handling(option).ok_or_else(|| {
            format!("the option `{option}` is not one that a project may pass to Coq through rocq-mutants")
        })?;
        let values;
        (values, rest) = following.split_at_checked(count).ok_or_else(|| format!("`{option}` lacks its argument"))?;
        match handling {
            Handling::Keep if option == "-set" && chooses_output(&values[0]) => {}
            Handling::Keep => flags.options.extend([option].into_iter().chain(values).cloned()),
            Handling::Native if matches!(values[0].as_str(), "no" | "off") => {
                flags.options.extend(["-w", "-deprecated-native-compiler-option", option, "no"].map(String::from));
            }
            Handling::Drop | Handling::Native => {}
            Handling::Plugins => flags.load_paths.push(LoadPath::plugins(&values[0])),
            Handling::Library => flags.load_paths.push(LoadPath::library(option, &values[0], &values[1])),
            Handling::Prelude => flags.preludes.push(values[0].clone().into()),
        }
    }
    Ok(flags)
}

enum Handling {
    Keep,
    /// It changes what Coq prints or writes, or how fast, but not what Coq accepts.
    Drop,
    /// Kept only if it turns the compiler off: `native_compute` then works without OCaml's tools.
    Native,
    Plugins,
    Library,
    Prelude,
}

/// Each option's handling and number of arguments, from Coq's `coqargs.ml`, `coqcargs.ml` and `stmargs.ml`.
#[rustfmt::skip]
fn handling(option: &str) -> Option<(Handling, usize)> {
    Some(match option {
        "-impredicative-set" | "-allow-sprop" | "-disallow-sprop" | "-allow-rewrite-rules" | "-indices-matter"
        | "-type-in-type" | "-noinit" | "-nois" | "-boot" | "-unicode" => (Handling::Keep, 0),

        "-w" | "-W" | "-set" | "-unset" | "-compat" | "-exclude-dir" | "-mangle-names" | "-bytecode-compiler"
        | "-load-vernac-object" | "-require" | "-require-import" | "-ri" | "-require-export" | "-re"
        => (Handling::Keep, 1),

        "-require-from" | "-rfrom" | "-compat-from" | "-require-import-from" | "-rifrom" | "-require-export-from"
        | "-refrom" => (Handling::Keep, 2),

        "-q" | "-quiet" | "-silent" | "-verbose" | "-time" | "-m" | "--memory" | "-bt" | "-emacs" | "-beautify"
        | "-test-mode" | "-profile-ltac" | "-noglob" | "-no-glob" | "-output-context" | "-vos" | "-vok" | "-vio"
        | "-quick" | "-opt" | "-byte" | "-async-proofs-never-reopen-branch" | "-async-proofs-always-delegate"
        | "-async-queries-always-delegate" | "-stm-debug"
        => (Handling::Drop, 0),

        "-o" | "-dump-glob" | "-time-file" | "-profile" | "-profile-ltac-cutoff" | "-output-dir" | "-output-directory"
        | "-native-output-dir" | "-nI" | "-d" | "-D" | "-diffs" | "-color" | "-top" | "-topfile"
        | "-init-file" => (Handling::Drop, 1),
        _ if option.starts_with("-async-proofs") => (Handling::Drop, 1),

        "-native-compiler" => (Handling::Native, 1),
        "-I" | "-include" => (Handling::Plugins, 1),
        "-Q" | "-R" => (Handling::Library, 2),
        "-l" | "-load-vernac-source" | "-lv" | "-load-vernac-source-verbose" => (Handling::Prelude, 1),
        _ => return None,
    })
}

/// Whether `-set` would make Coq write to a place of the project's choice, or start a profiler.
fn chooses_output(setting: &str) -> bool {
    let name: Vec<_> = setting.split('=').next().unwrap_or_default().split_whitespace().collect();
    matches!(name[..], ["Dump" | "NativeCompute", ..] | [.., "Directory"])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn screened(arguments: &[&str]) -> Result<Vec<String>, String> {
        screen(&arguments.iter().map(ToString::to_string).collect::<Vec<_>>()).map(|flags| flags.to_arguments())
    }

    #[test]
    fn options_that_choose_where_coq_writes_are_dropped() {
        let arguments = ["-o", "/x.vo", "-set", "Extraction  Output Directory=/x", "-w", "all", "-dump-glob", "/x"];
        assert_eq!(screened(&arguments).unwrap(), ["-w", "all"]);
    }

    #[test]
    fn an_option_without_an_argument_leaves_the_next_one() {
        assert_eq!(screened(&["-async-proofs-always-delegate", "-noinit"]).unwrap(), ["-noinit"]);
    }

    #[test]
    fn options_that_choose_a_program_or_are_unknown_are_refused() {
        for option in ["-coqlib", "-image", "-toploop", "Other.v"] {
            assert!(screened(&[option, "x"]).unwrap_err().contains(option));
        }
    }
}
