//! Which files and flags a project is found to have.

use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;

use rocq_mutants::project::{FileRole, Project};
use rocq_mutants::prover::Toolchain;
use rocq_mutants_tests::{Output, Sandbox};

fn load(sandbox: &Sandbox, start: &str) -> Result<Project, String> {
    Project::load(&sandbox.root.join(start), &Toolchain::find(None).unwrap(), &Default::default())
        .map_err(|error| error.to_string())
}

/// Unlisted files stand in parentheses, and support files in brackets.
fn files(project: &Project) -> String {
    let sources = project.files.iter().map(|file| match file.role {
        FileRole::Listed => file.path.display().to_string(),
        _ => format!("({})", file.path.display()),
    });
    sources.chain(project.support.iter().map(|file| format!("[{}]", file.path.display()))).collect::<Vec<_>>().join(" ")
}

fn with_empty_files(project_file: &str, paths: &str) -> Sandbox {
    let files: Vec<_> = paths.split(' ').map(|path| (path, "")).chain([("_CoqProject", project_file)]).collect();
    Sandbox::with_files(&files)
}

#[test]
fn flags_are_those_that_coq_makefile_passes() {
    let project_files = [
        "-R b B -Q a A# a comment\n-I a a/X.v",
        "-arg \"-w  -all\" -arg -set -arg \"'Universe Polymorphism'\"\r\n-Q \"./a/\" \"\"\r\n\"a/X.v\"",
        "-Q a A\nCOQEXTRAFLAGS = \"-type-in-type\"\n-docroot x\n-Q b ''\na/X.v",
        "-Q . A -arg -noinit\t-native-compiler ondemand Y.v",
    ];
    for text in project_files {
        let sandbox = with_empty_files(text, "a/X.v b/Z.v Y.v");
        let ours = load(&sandbox, "").unwrap().files[0].flags.to_vec();
        sandbox.write("Makefile.local", "flags:\n\t@printf '%s\\n' $(OTHERFLAGS) $(COQEXTRAFLAGS) $(COQLIBS)\n");
        let script = "coq_makefile -f _CoqProject -o Makefile && make -s flags SHOW=@:";
        let output = Output::of(Command::new("sh").args(["-c", script]).current_dir(&sandbox.root));
        let theirs: Vec<_> = output.stdout.lines().map(|word| word.trim_end_matches('/')).collect();
        assert_eq!(ours, theirs, "{text}\n{}", output.stderr);
    }
}

#[test]
fn a_listed_folder_stands_for_the_files_that_coq_sees_in_it() {
    let sandbox = with_empty_files("\u{feff}-Q . T\nsrc", "src/A.v src/b/B.v src/.#A.v src/x-y/C.v D.v _build/E.v");
    assert_eq!(files(&load(&sandbox, "").unwrap()), "(D.v) src/A.v src/b/B.v");
}

#[test]
fn without_a_list_the_load_paths_hold_the_files_but_not_nested_projects() {
    let sandbox = with_empty_files("-R src T", "src/A.v src/inner/B.v src/inner/_RocqProject other/C.v");
    assert_eq!(files(&load(&sandbox, "other/C.v").unwrap()), "src/A.v (src/inner/B.v)");
    assert_eq!(load(&sandbox, "src/inner/B.v").unwrap().root, sandbox.root.join("src/inner"));
}

#[test]
fn absolute_folders_inside_become_relative_and_built_ones_outside_are_read_in_place() {
    let sandbox = with_empty_files("", "p/src/A.v built/B.v built/B.vo unbuilt/C.v");
    symlink("p", sandbox.root.join("alias")).unwrap();
    let text = format!("-Q \"{}/alias/src\" A -Q ../built B -Q ../unbuilt C src/A.v", sandbox.root.display());
    sandbox.write("p/_CoqProject", text);
    let project = load(&sandbox, "alias").unwrap();
    assert_eq!(files(&project), "(../unbuilt/C.v) src/A.v");
    assert_eq!(project.folders, ["src", "../unbuilt"].map(PathBuf::from));
    assert_eq!(project.external, [sandbox.root.join("built")]);
}

#[test]
fn plugins_prebuilt_libraries_and_loaded_files_are_support() {
    let text = "-I ml -Q src A -Q vendor V ml/p.mlpack ml/p.ml src/A.v";
    let sandbox =
        with_empty_files(text, "ml/p.cmxs ml/META.p ml/p.o src/A.vo src/x.elpi vendor/V.v vendor/V.vo bits/H.v");
    sandbox.write("src/A.v", "Load \"./bits/G\". From A Extra Dependency \"x.elpi\".");
    sandbox.write("bits/G.v", "Load Verbose \"bits/H.v\".");
    let expected = "src/A.v [bits/G.v] [bits/H.v] [ml/META.p] [ml/p.cmxs] [src/x.elpi] [vendor/V.vo]";
    assert_eq!(files(&load(&sandbox, "").unwrap()), expected);
}

#[test]
fn a_file_is_a_fragment_only_if_a_command_loads_it() {
    let sandbox = Sandbox::with_files(&[("A.v", "(* Load B. *) Time Load C."), ("B.v", ""), ("C.v", "")]);
    assert_eq!(files(&load(&sandbox, "").unwrap()), "A.v B.v (C.v)");
}

#[test]
fn links_are_followed_and_loops_end() {
    let sandbox = Sandbox::with_files(&[("p/_CoqProject", "-Q . T"), ("shared/A.v", "")]);
    for (target, link) in [("../shared", "p/lib"), (".", "p/again"), ("nowhere", "p/Broken.v")] {
        symlink(target, sandbox.root.join(link)).unwrap();
    }
    assert_eq!(files(&load(&sandbox, "p/lib/A.v").unwrap()), "lib/A.v");
}

#[test]
fn a_lone_file_brings_only_the_neighbours_that_require_it() {
    let neighbours = [
        ("A.v", ""),
        ("B.v", "Require Import A.\n"),
        ("C.v", "Require\n B.\n"),
        ("D.v", "Require List.\r\nCheck A. (* Require A. *)"),
    ];
    assert_eq!(files(&load(&Sandbox::with_files(&neighbours), "A.v").unwrap()), "A.v B.v C.v (D.v)");
}

#[test]
fn what_keeps_a_project_from_being_read_is_named() {
    let faults: [(&[(&str, &str)], &str); 7] = [
        (&[("my-file.v", "")], "not identifiers"),
        (&[("notes.txt", "")], "no Coq project in"),
        (
            &[("a/_CoqProject", ""), ("a/src/A.v", ""), ("b-c/_CoqProject", ""), ("b-c/B.v", "")],
            "projects below it: a, b-c",
        ),
        (&[("_CoqProject.in", ""), ("A.v", "")], "must first be generated from"),
        (&[("_CoqProject", "Gone.v")], "lists Gone.v, but"),
        (&[("_CoqProject", "p.mlpack A.v"), ("A.v", "")], "plugin p.mlpack is not built"),
        (&[("_CoqProject", "-arg -coqlib -arg . A.v"), ("A.v", "")], "`-coqlib` is not one"),
    ];
    for (files, cause) in faults {
        let message = load(&Sandbox::with_files(files), "").unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}
