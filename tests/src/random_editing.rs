//! A user who edits a small project at random, and the check that the server has kept up with them.

use std::collections::BTreeMap;
use std::fs;
use std::time::Duration;

use fastrand::Rng;
use serde_json::{Value, json};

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
            "",
        ],
        &[
            "Definition both (a b : bool) := if a then b else false.",
            "(* mutants: skip on purpose *)\nDefinition both (a b : bool) := if a then b else false.",
            "Definition both (a b : bool) := if b then a else false.",
        ],
        &[""],
    ],
    &[
        &["Require Import Demo.Base.", "Require Export Demo.Base."],
        &[
            "Definition is_positive n := if is_zero n then false else true.",
            "Definition is_positive n := match n with O => false | _ => true end.",
        ],
        &["", "Lemma at_one : is_zero 1 = false.\nProof. reflexivity. Qed."],
        &["", "Lemma both_left b : both false b = false.\nProof. now destruct b. Qed."],
        &[""],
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
/// What Coq rejects there or further on, with the file and the slot that it goes in. The file's next edit takes it out.
const MISTAKES: [(usize, usize, &str); 9] = [
    (0, 1, "Definition is_zero (n : nat) : bool := match n with O => true end."),
    (0, 1, "Definition is_zero (n : nat) : nat := n."),
    (0, 2, "Lemma at_zero : is_zero 0 = true.\nProof. assumption. Qed."),
    (0, 2, "Lemma at_zero : is_zero 0 = true.\nProof. simpl."),
    (0, 4, "Definition unfinished := ."),
    (1, 1, "Definition is_positive n := if is_zero n then 0 else true."),
    (1, 4, "Require Import Demo.Missing."),
    (1, 4, "(* A comment that never ends."),
    (2, 2, "Definition flag := both true true true."),
];
/// The last file cannot do without the middle one, which soon gets its name back.
const NAMES: [&str; 3] = ["Base.v", "Middle.v", "Top.v"];
const MALFORMED: [&[u8]; 4] = [b"{\"jsonrpc\": ", b"", b"\xff\xfe", b"[1, 2]"];
const SETTINGS: [&str; 3] = ["", "operators = \"BFT,BTF\"", "warnings_per_definition = 1"];
pub const EVENTS: [&str; 7] =
    ["saves", "broken states", "renames", "deletions", "cancellations", "malformed messages", "changes on disk"];

pub struct RandomEditor {
    pub client: LspClient,
    pub project: Sandbox,
    /// How often each of [`EVENTS`] has happened.
    pub tally: BTreeMap<&'static str, usize>,
    random: Rng,
    names: [Option<&'static str>; 3],
    slots: [Vec<&'static str>; 3],
}

impl RandomEditor {
    pub fn new(seed: u64) -> Self {
        let project = Sandbox::with_files(&[]);
        let client =
            LspClient::start_with(&project, json!({ "capabilities": { "window": { "workDoneProgress": true } } }));
        let names = NAMES.map(Some);
        let slots = FILES.map(|file| file.iter().map(|variants| variants[0]).collect());
        let tally = EVENTS.map(|event| (event, 0)).into();
        let mut editor = Self { client, project, tally, random: Rng::with_seed(seed), names, slots };
        (0..FILES.len()).for_each(|file| editor.write(file));
        editor.write_project_file();
        editor.client.open("Base.v");
        editor
    }

    pub fn step(&mut self) {
        let file = self.random.usize(..FILES.len());
        match (self.random.u32(..20), self.names[file]) {
            (_, None) => self.move_to(file, Some(NAMES[file])),
            (0, Some(_)) if file > 0 && self.random.bool() => self.move_to(file, None),
            // Each name is new, so that whatever the server keeps for old ones adds up.
            (0, Some(_)) if file > 0 => self.move_to(file, Some(format!("Moved{}.v", self.tally["renames"]).leak())),
            (_, Some(name)) if name != NAMES[file] && file == 1 => self.move_to(file, Some(NAMES[file])),
            (1, _) => self.project.write("rocq-mutants.toml", SETTINGS[self.random.usize(..SETTINGS.len())]),
            (2, _) => self.cancel(),
            (3, _) => self.talk_nonsense(),
            (4, Some(name)) if file > 0 && self.client.is_open(name) => {
                self.save(name);
                self.client.close(name);
            }
            (5..=8, Some(name)) if !self.client.is_open(name) => self.client.open(name),
            (_, Some(name)) => self.edit(file, name),
        }
        self.client.heard.clear();
        // The next step may meet the analysis at its start, in its middle or after its end.
        match self.random.u32(..4) {
            0 => {}
            1 => drop(self.client.settle()),
            _ => self.client.listen_for(Duration::from_millis(self.random.u64(..500))),
        }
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
        let mistakes = MISTAKES.into_iter().filter(|(home, ..)| *home == file);
        let mistakes = Vec::from_iter(mistakes.map(|(_, slot, text)| (slot, text)));
        let made = mistakes.iter().find(|(slot, text)| self.slots[file][*slot] == *text);
        let (slot, text) = if made.is_none() && self.random.u32(..5) == 0 {
            self.count("broken states");
            mistakes[self.random.usize(..mistakes.len())]
        } else {
            let slot = made.map_or_else(|| self.random.usize(..FILES[file].len()), |(slot, _)| *slot);
            (slot, FILES[file][slot][self.random.usize(..FILES[file][slot].len())])
        };
        let start: usize = self.slots[file][..slot].iter().map(|text| text.len() + 1).sum();
        let old = std::mem::replace(&mut self.slots[file][slot], text);
        if !self.client.is_open(name) {
            self.count("changes on disk");
            return self.write(file);
        }
        self.client.replace(name, start..start + old.len(), text);
        if self.random.u32(..5) > 0 {
            self.save(name);
        }
    }

    /// Renames, deletes or restores a file. The editor learns of it last.
    fn move_to(&mut self, file: usize, name: Option<&'static str>) {
        let former = std::mem::replace(&mut self.names[file], name);
        former.inspect(|former| fs::remove_file(self.project.root.join(former)).expect("the file is there"));
        self.write(file);
        self.write_project_file();
        let Some(former) = former else { return };
        self.count(if name.is_some() { "renames" } else { "deletions" });
        if self.client.is_open(former) {
            self.client.listen_for(Duration::from_millis(self.random.u64(..400)));
            self.client.close(former);
            name.inspect(|name| self.client.open(name));
        }
    }

    /// In the middle of a run: by its progress indicator if that shows in time, and else by the command.
    fn cancel(&mut self) {
        self.count("cancellations");
        self.client.heard.clear();
        self.edit(0, NAMES[0]);
        self.client.listen_for(Duration::from_millis(self.random.u64(..700)));
        match self.client.heard_of("window/workDoneProgress/create").pop().cloned() {
            Some(params) => self.client.notify("window/workDoneProgress/cancel", params),
            None => self.client.execute("cancel", Value::Null),
        }
    }

    fn talk_nonsense(&mut self) {
        self.count("malformed messages");
        self.client.send_body(MALFORMED[self.random.usize(..MALFORMED.len())]);
        assert!(self.client.response_to(&Value::Null)["error"].is_object());
        self.client.notify("textDocument/didChange", json!({ "textDocument": 3 }));
        self.client.notify("$/cancelRequest", json!({ "id": "unknown" }));
    }

    fn save(&mut self, name: &str) {
        self.client.save(name);
        self.count("saves");
    }

    fn count(&mut self, event: &str) {
        *self.tally.get_mut(event).expect("one of the events") += 1;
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
        self.slots[file].join("\n") + "\n"
    }
}
