//! mCoq's method, with nothing of the product in it: `coqc` on a mutated file and on its reverse
//! dependencies, up to the first failure.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::{Output, Sandbox, read_tree};

pub struct PlainBuild {
    copy: Sandbox,
    flags: Vec<String>,
    /// In dependency order.
    pub files: Vec<String>,
    pub requires: BTreeMap<String, Vec<String>>,
    pub times: BTreeMap<String, Duration>,
}

impl PlainBuild {
    /// Builds a copy of `project`.
    pub fn new(project: &Path, flags: &[&str]) -> Self {
        let copy = Sandbox::copy_of(project);
        let sources = read_tree(project).into_keys().filter(|path| path.extension().is_some_and(|it| it == "v"));
        let rules = Output::of(Command::new("coqdep").args(flags).args(sources).current_dir(&copy.root)).stdout;
        let sources_in = |list: &str| -> Vec<String> {
            list.split(' ').filter_map(|name| name.strip_suffix(".vo")).map(|stem| format!("{stem}.v")).collect()
        };
        let rules = rules.lines().filter_map(|rule| rule.split_once(": "));
        let requires: BTreeMap<String, Vec<String>> =
            rules.filter_map(|(targets, needs)| Some((sources_in(targets).pop()?, sources_in(needs)))).collect();
        let mut files: Vec<String> = Vec::new();
        while let Some((next, _)) =
            requires.iter().find(|(file, needs)| !files.contains(file) && needs.iter().all(|it| files.contains(it)))
        {
            files.push(next.clone());
        }
        let flags = flags.iter().map(ToString::to_string).collect();
        let mut build = Self { copy, flags, files, requires, times: BTreeMap::new() };
        for file in build.files.clone() {
            let (compiles, time) = build.compile(&file, Duration::from_hours(1));
            assert!(compiles, "{file} does not build");
            build.times.insert(file, time);
        }
        build
    }

    pub fn total(&self) -> Duration {
        self.times.values().sum()
    }

    /// Whether the project builds with `text` as `file`, and the time to find out.
    pub fn rebuild(&self, file: &str, text: &str) -> (bool, Duration) {
        let mut affected = vec![file];
        for other in &self.files {
            if self.requires[other].iter().any(|need| affected.contains(&need.as_str())) {
                affected.push(other);
            }
        }
        let touched = affected.iter().map(|file| format!("{file}o")).chain([file.to_owned()]);
        let saved: Vec<_> =
            touched.map(|path| (fs::read(self.copy.root.join(&path)).expect("a built file"), path)).collect();
        self.copy.write(file, text);
        let mut spent = Duration::ZERO;
        let builds = affected.iter().all(|&file| {
            let (compiles, time) = self.compile(file, Duration::from_secs(10) + 5 * self.times[file]);
            spent += time;
            compiles
        });
        saved.into_iter().for_each(|(bytes, path)| self.copy.write(path, bytes));
        (builds, spent)
    }

    fn compile(&self, file: &str, limit: Duration) -> (bool, Duration) {
        let mut command = Command::new("timeout");
        command.args([&limit.as_secs().to_string(), "coqc", "-noglob"]).args(&self.flags).arg(file);
        let started = Instant::now();
        (Output::of(command.current_dir(&self.copy.root)).code == 0, started.elapsed())
    }
}
