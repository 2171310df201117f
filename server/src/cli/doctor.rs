//! `doctor`: what was found and what is missing.

use std::path::Path;

use serde_json::Value;

use super::exit::Exit;
use super::output;
use crate::engine::{Audience, Engine};
use crate::error::Result;
use crate::process::{Cancel, Launcher, find_program};
use crate::project::{self, Project, SETTINGS_FILE, Settings};
use crate::prover::Toolchain;
use crate::report::wording::{count, printable};

/// Programs that only some uses need.
const OPTIONAL: [(&str, &str); 4] = [
    ("dune", "dune projects"),
    ("git", "--since"),
    ("swipl", "SWI-Prolog generators"),
    ("ocamlbuild", "QuickChick generators"),
];

pub fn doctor(coqbin: Option<&Path>) -> Result<Exit> {
    let here = Path::new(".");
    let root = Project::root_of(here)?;
    let mut checkup = Checkup::default();
    match Toolchain::find(coqbin) {
        Ok(toolchain) => {
            checkup.add("Coq", Ok(format!("{} at {}", toolchain.version, toolchain.program.display())));
            checkup
                .add("project", Project::load(here, &toolchain, &Cancel::default()).map(|project| describe(&project)));
            match crate::testing::find_quickchick(&toolchain) {
                Some(folder) => checkup.add("QuickChick", Ok(folder.display().to_string())),
                None => checkup.line("note", "QuickChick", "not found; only needed for QuickChick generators"),
            }
            checkup.add("cache", usable_cache(toolchain));
        }
        Err(error) => checkup.add("Coq", Err(error)),
    }
    if Launcher::can_confine() {
        checkup.line("ok", "sandbox", "Landlock keeps Coq and its plugins from writing outside our folders");
    } else {
        checkup.line("note", "sandbox", "no Landlock; a plugin or a dune rule can write wherever you can");
    }
    let switch = root.join("_opam/bin");
    if coqbin.is_none() && ["coqc", "rocq"].iter().any(|program| switch.join(program).is_file()) {
        checkup.line(
            "note",
            "opam",
            &format!("if you trust the project's own switch, pass --coqbin {}", switch.display()),
        );
    }
    let file = root.join(SETTINGS_FILE);
    let origin = if file.is_file() { file.display().to_string() } else { format!("the defaults (no {SETTINGS_FILE})") };
    checkup.add("settings", Settings::load(&root, &Value::Null).map(|_| origin));
    for (program, purpose) in OPTIONAL {
        match find_program(program, purpose) {
            Ok(path) => checkup.add(program, Ok(path.display().to_string())),
            Err(_) => checkup.line("note", program, &format!("not found; only needed for {purpose}")),
        }
    }
    output::print(&checkup.text)?;
    Ok(if checkup.failed { Exit::Setup } else { Exit::Success })
}

#[derive(Default)]
struct Checkup {
    text: String,
    failed: bool,
}

impl Checkup {
    fn add(&mut self, subject: &str, finding: Result<String>) {
        self.failed |= finding.is_err();
        match finding {
            Ok(found) => self.line("ok", subject, &found),
            Err(error) => self.line("problem", subject, &error.to_string()),
        }
    }

    fn line(&mut self, state: &str, subject: &str, detail: &str) {
        let detail: Vec<_> = detail.lines().map(printable).collect();
        self.text += &format!("{state:9}{subject:12}{}\n", detail.join(&format!("\n{:21}", "")));
    }
}

fn describe(project: &Project) -> String {
    let mut flags: Vec<_> = project.listed_files().map(|file| file.flags.join(" ")).collect();
    let files = count(flags.len(), "file");
    flags.sort();
    flags.dedup();
    format!("{files} in {}\n{}", project.root.display(), flags.join("\n"))
}

fn usable_cache(toolchain: Toolchain) -> Result<String> {
    let folder = project::cache_folder()?;
    Engine::new(toolchain, &folder, Audience::Batch)?;
    Ok(folder.display().to_string())
}
