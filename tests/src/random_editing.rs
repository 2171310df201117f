//! A user who edits a small project at random, and the check that the server has kept up with them.

use std::fs;
use std::time::Duration;

use fastrand::Rng;
use serde_json::Value;

use crate::Sandbox;
use crate::lsp_client::LspClient;

/// Each file is a row of slots, and each slot holds one of its variants.
const FILES: [&[&[&str]]; 3] = [
    &[
        &["", "(* A note: é, 𝔹. *)", "\n\n"],
        &[
            "Definition is_zero (n : nat) : bool := match n with O => true | S _ => false end.",
            "Definition is_zero (n : nat) : bool :=\n  match n with\n  | O => true (* base *)\n  | S _ => false\n  end.",
            "Definition is_zero (n : nat) : bool := match n with O => (true) | S O => false | _ => false end.",
            "Definition is_zero (n : nat) : bool := match n with O => true | S _ => true end.",
        ],
        &[
            "Lemma at_zero : is_zero 0 = true.\nProof. reflexivity. Qed.",
            "Lemma at_zero : is_zero 0 = is_zero 0.\nProof. reflexivity. Qed.",
            "Lemma at_zero : is_zero 0 = true.\nProof. Admitted.",
            "Lemma at_zero : is_zero 0 = true.\nProof. assumption. Qed.",
            "",
        ],
        &[
            "Definition both (a b : bool) := if a then b else false.",
            "(* mutants: skip on purpose *)\nDefinition both (a b : bool) := if a then b else false.",
            "Definition both (a b : bool) := if b then a else false.",
        ],
        &["", "", "", "Definition unfinished := ."],
    ],
    &[
        &["Require Import Demo.Base.", "Require Export Demo.Base."],
        &[
            "Definition is_positive n := if is_zero n then false else true.",
            "Definition is_positive n := match n with O => false | _ => true end.",
        ],
        &["", "Lemma at_one : is_zero 1 = false.\nProof. reflexivity. Qed."],
        &["", "Lemma both_left b : both false b = false.\nProof. now destruct b. Qed."],
        &["", "", "", "Require Import Demo.Missing."],
    ],
    &[
        &["Require Import Demo.Base Demo.Middle."],
        &[
            "",
            "Lemma one_is_positive : is_positive 1 = true.\nProof. reflexivity. Qed.",
            "Lemma zero_is_not_positive : is_positive 0 = false.\nProof. reflexivity. Qed.",
        ],
        &["Definition flag := both true true.", "Definition flag := false.", ""],
        &["", "Lemma flag_is_set : flag = true.\nProof. reflexivity. Qed."],
    ],
];
/// No file requires the last one, so it can be renamed and deleted.
const LAST_FILE_NAMES: [Option<&str>; 3] = [Some("Top.v"), Some("Last.v"), None];
const SETTINGS: [&str; 3] = ["", "operators = \"BFT,BTF\"", "warnings_per_definition = 1"];

pub struct RandomEditor {
    pub client: LspClient,
    pub saves: usize,
    project: Sandbox,
    random: Rng,
    names: [Option<&'static str>; 3],
    variants: [Vec<usize>; 3],
}

impl RandomEditor {
    pub fn new(seed: u64) -> Self {
        let project = Sandbox::with_files(&[]);
        let client = LspClient::start(&project);
        let (names, variants) =
            ([Some("Base.v"), Some("Middle.v"), Some("Top.v")], FILES.map(|file| vec![0; file.len()]));
        let mut editor = Self { client, saves: 0, project, random: Rng::with_seed(seed), names, variants };
        (0..FILES.len()).for_each(|file| editor.write(file));
        editor.write_project_file();
        editor.client.open("Base.v");
        editor
    }

    pub fn step(&mut self) {
        let file = self.random.usize(..FILES.len());
        match (self.random.u32(..20), self.names[file]) {
            (0, _) => self.rename_or_delete_the_last_file(),
            (1, _) => self.project.write("rocq-mutants.toml", SETTINGS[self.random.usize(..SETTINGS.len())]),
            (2, _) => self.client.execute("cancel", Value::Null),
            (3, _) => {
                self.client.send_body(b"{\"jsonrpc\": ");
                self.client.response_to(&Value::Null);
            }
            (4, Some(name)) if file > 0 && self.client.is_open(name) => {
                self.save(name);
                self.client.close(name);
            }
            (5..=8, Some(name)) if !self.client.is_open(name) => self.client.open(name),
            (_, Some(name)) => self.edit(file, name),
            (_, None) => self.rename_or_delete_the_last_file(),
        }
        // The next step may meet the analysis at its start, in its middle or after its end.
        match self.random.u32(..4) {
            0 => {}
            1 => drop(self.client.settle()),
            _ => self.client.listen_for(Duration::from_millis(self.random.u64(..500))),
        }
        self.client.heard.clear();
    }

    /// Saves all, and compares with a server that has a copy of the project and an empty cache.
    /// Returns how many diagnostics the two agree on.
    pub fn assert_agrees_with_a_fresh_run(&mut self) -> usize {
        let open: Vec<&str> = self.names.into_iter().flatten().filter(|name| self.client.is_open(name)).collect();
        open.iter().for_each(|name| self.save(name));
        self.client.settle();
        let copy = Sandbox::copy_of(&self.project.root);
        let mut fresh = LspClient::start(&copy);
        open.iter().for_each(|name| fresh.open(name));
        fresh.settle();
        let texts = Vec::from_iter((0..FILES.len()).map(|file| self.text(file))).join("\n----\n");

        for name in open {
            assert_eq!(self.client.diagnostics(name), fresh.diagnostics(name), "in {name} of\n{texts}");
            assert_eq!(self.client.lens_titles(name), fresh.lens_titles(name), "in {name} of\n{texts}");
        }
        for client in [&mut self.client, &mut fresh] {
            client.execute("analyseProject", Value::Null);
            client.settle();
        }
        assert_eq!(self.client.all_diagnostics(), fresh.all_diagnostics(), "in\n{texts}");
        assert_eq!(self.client.status["state"], fresh.status["state"], "in\n{texts}");
        fresh.all_diagnostics().values().map(Vec::len).sum()
    }

    /// A file that is not open changes on disk, as in a branch switch.
    fn edit(&mut self, file: usize, name: &str) {
        let slot = self.random.usize(..FILES[file].len());
        let (start, old_length) =
            (self.slots(file).take(slot).map(|text| text.len() + 1).sum(), self.slot(file, slot).len());
        self.variants[file][slot] = self.random.usize(..FILES[file][slot].len());
        if !self.client.is_open(name) {
            return self.write(file);
        }
        self.client.replace(name, start..start + old_length, self.slot(file, slot));
        if self.random.u32(..5) > 0 {
            self.save(name);
        }
    }

    fn rename_or_delete_the_last_file(&mut self) {
        let last = FILES.len() - 1;
        if let Some(name) = self.names[last] {
            self.client.close(name);
            fs::remove_file(self.project.root.join(name)).expect("the file is there");
        }
        self.names[last] = LAST_FILE_NAMES[self.random.usize(..LAST_FILE_NAMES.len())];
        self.write(last);
        self.write_project_file();
    }

    fn save(&mut self, name: &str) {
        self.client.save(name);
        self.saves += 1;
    }

    fn write(&self, file: usize) {
        if let Some(name) = self.names[file] {
            self.project.write(name, self.text(file));
        }
    }

    fn write_project_file(&self) {
        self.project.write(
            "_CoqProject",
            format!("-Q . Demo\n{}\n", Vec::from_iter(self.names.into_iter().flatten()).join("\n")),
        );
    }

    fn text(&self, file: usize) -> String {
        self.slots(file).flat_map(|text| [text, "\n"]).collect()
    }

    fn slots(&self, file: usize) -> impl Iterator<Item = &'static str> {
        (0..FILES[file].len()).map(move |slot| self.slot(file, slot))
    }

    fn slot(&self, file: usize, slot: usize) -> &'static str {
        FILES[file][slot][self.variants[file][slot]]
    }
}
