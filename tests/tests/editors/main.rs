//! Drives each real editor through the bundled example. `editors/setup` installs them.

mod vscode;

use std::path::PathBuf;
use std::process::Command;

use rocq_mutants_tests::{Output, Sandbox, binary, repository};

const MISSING_LEMMA: &str = "
Lemma seen_first_blocked p q x l :
  p x = false -> q x = true -> seen_first p q (x :: l) = false.
Proof. simpl. now intros -> ->. Qed.
";

#[test]
fn in_neovim_the_warning_goes_when_the_missing_lemma_is_saved() {
    travel_in_neovim("examples/weak-spec", "test/journey.lua");
}

#[test]
fn in_neovim_the_warning_has_a_witness_and_goes_with_the_quick_fix() {
    travel_in_neovim("tests/cases/weak-spec", "test/quick_fix.lua");
}

#[test]
fn in_emacs_with_eglot_the_warning_goes_when_the_missing_lemma_is_saved() {
    travel_in_emacs("journey-with-eglot");
}

#[test]
fn in_emacs_with_lsp_mode_the_warning_goes_when_the_missing_lemma_is_saved() {
    travel_in_emacs("journey-with-lsp-mode");
}

/// In the latest release, and in the oldest that the plugin supports.
fn travel_in_neovim(project: &str, journey: &str) {
    for release in ["nvim", "nvim-0.11"] {
        let (example, home) = (Sandbox::copy_of(project), Sandbox::with_files(&[]));
        let plugin = client("neovim");
        let mut neovim = Command::new(repository().join(".tools").join(release).join("bin/nvim"));
        neovim.args(["--clean", "--headless", "--cmd", "lua vim.opt.runtimepath:prepend(vim.env.PLUGIN)"]);
        neovim.args(["--cmd", "set loadplugins", "-l"]).arg(plugin.join(journey));
        travel(neovim.env("PLUGIN", plugin).env("HOME", &home.root).current_dir(&example.root), &example);
    }
}

fn travel_in_emacs(journey: &str) {
    let (example, home) = (Sandbox::copy_of("examples/weak-spec"), Sandbox::with_files(&[]));
    let package = client("emacs");
    let mut emacs = Command::new("emacs");
    emacs.args(["--batch", "--funcall", "package-initialize", "--directory"]).arg(&package);
    emacs.arg("--load").arg(package.join("test/journey.el")).args(["--funcall", journey]);
    travel(emacs.env("HOME", &home.root).env("LC_ALL", "C.UTF-8").current_dir(&example.root), &example);
}

fn client(name: &str) -> PathBuf {
    repository().join("editors").join(name)
}

/// Runs an editor's script, with our binary on the PATH.
fn travel(editor: &mut Command, example: &Sandbox) {
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let folders = binary().parent().map(PathBuf::from).into_iter().chain(std::env::split_paths(&inherited));
    editor.env("PATH", std::env::join_paths(folders).expect("a PATH"));
    let output = Output::of(editor.env("ROCQ_MUTANTS_CACHE", example.cache()).env("MISSING_LEMMA", MISSING_LEMMA));
    let said = output.stdout + &output.stderr;
    assert!(output.code == 0 && said.contains("journey complete"), "{said}");
}
