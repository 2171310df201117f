//! Random projects that build, in which lemmas reach definitions in every way that we know of.

use fastrand::Rng;

/// A term of type `bool` that later text can use, and its value.
#[derive(Clone)]
struct Known(String, bool);

struct Author {
    rng: Rng,
    known: Vec<Known>,
    names: usize,
}

/// A project file, and `files` sources of `blocks` blocks each. Each source exports some earlier ones.
pub fn tangled_project(seed: u64, files: usize, blocks: usize) -> Vec<(String, String)> {
    let mut author = Author { rng: Rng::with_seed(seed), known: Vec::new(), names: 0 };
    let mut exported: Vec<Vec<Known>> = Vec::new();
    let mut project = vec![("_CoqProject".to_owned(), "-Q . Tangle\n".to_owned())];
    for file in 0..files {
        let required: Vec<usize> = (0..file).filter(|_| author.rng.u8(..4) > 0).collect();
        author.known = required.iter().flat_map(|&other| exported[other].clone()).collect();
        let mut text: String = required.iter().map(|other| format!("Require Export Tangle.F{other}.\n")).collect();
        for _ in 0..blocks {
            let states = !author.known.is_empty() && author.rng.usize(..=files) <= file;
            text += &if states { author.lemma() } else { author.definition() };
            text += "\n";
            // So that some slices are thin.
            if author.rng.u8(..4) == 0 {
                text += &idle_instances(&author.names.to_string());
            }
            // And some fork.
            if author.names.is_multiple_of(5) {
                text += &long_stretch(&author.names.to_string());
            }
        }
        exported.push(author.known.clone());
        project.push((format!("F{file}.v"), text));
    }
    project
}

/// More instances than a slice would keep for nothing, of a class that no goal has.
pub fn idle_instances(name: &str) -> String {
    let instance = |number| format!("#[export] Instance idle{name}_{number} : Idle{name} := {{}}.\n");
    format!("Class Idle{name} := {{}}.\n{}", (0..20).map(instance).collect::<String>())
}

/// Lemmas that every slice keeps, and that are worth reading once for several mutants.
pub fn long_stretch(name: &str) -> String {
    let names = Vec::from_iter((0..40).map(|number| format!("filler{name}_{number}")));
    let lemmas: String = names.iter().map(|name| format!("Lemma {name} : True. Proof. exact I. Qed.\n")).collect();
    format!("{lemmas}Create HintDb fillers.\n#[export] Hint Resolve {} : fillers.\n", names.join(" "))
}

impl Author {
    fn pick(&mut self) -> Known {
        self.rng.choice(&self.known).cloned().unwrap_or(Known("(negb true)".to_owned(), false))
    }

    fn expression(&mut self) -> Known {
        let (constant, Known(other, value)) = (self.rng.bool(), self.pick());
        match self.rng.u8(..5) {
            0 | 1 => Known(constant.to_string(), constant),
            2 => Known(format!("(andb {other} {constant})"), value && constant),
            3 => Known(format!("(orb {constant} {other})"), value || constant),
            _ => Known(format!("(negb {other})"), !value),
        }
    }

    fn definition(&mut self) -> String {
        self.names += 1;
        let (n, Known(e, value)) = (self.names, self.expression());
        let plain = format!("Definition d{n} := {e}.\n");
        let functor = format!(
            "Module Type S{n}. Parameter on : bool. End S{n}.\nModule A{n}. Definition on := Nat.even 0. End A{n}.\n\
             Module G{n} (X : S{n}). Definition own := {e}. Definition idle := true. Definition on := andb X.on own. End G{n}.\n\
             Module B{n} := G{n} A{n}.\n"
        );
        let (text, term) = match self.rng.u8(..17) {
            0 => (format!("Class C{n} := c{n} : bool.\n#[export] Instance : C{n} := {e}."), format!("c{n}")),
            1 => (
                format!(
                    "{plain}Structure s{n} := {{ key{n} : Type; val{n} : bool }}.\n\
                     Canonical u{n} := {{| key{n} := unit; val{n} := d{n} |}}.\n\
                     Definition of{n} {{s : s{n}}} (_ : key{n} s) := val{n} s."
                ),
                format!("(of{n} tt)"),
            ),
            2 => (format!("{plain}Notation \"'#{n}#'\" := d{n}."), format!("#{n}#")),
            3 => (format!("Inductive t{n} := k{n}.\nCoercion to{n} (_ : t{n}) := {e}."), format!("(k{n} : bool)")),
            4 => (
                format!(
                    "Module Type S{n}. Parameter on : bool. End S{n}.\nModule G{n} (X : S{n}). Definition lit := X.on. End G{n}.\n\
                     Module A{n}. Definition on := {e}. End A{n}.\nModule B{n} := G{n} A{n}."
                ),
                format!("B{n}.lit"),
            ),
            5 => (
                format!("Module Type S{n}. Definition on := {e}. End S{n}.\nModule B{n}. Include S{n}. End B{n}."),
                format!("B{n}.on"),
            ),
            6 => (
                format!(
                    "Section X{n}.\nVariable v : unit.\nLet inner := {e}.\nDefinition d{n} := let _ := v in inner.\nEnd X{n}."
                ),
                format!("(d{n} tt)"),
            ),
            7 => (format!("{plain}Definition e{n} := Eval compute in d{n}."), format!("e{n}")),
            8 => (
                format!(
                    "{plain}Ltac give{n} := let v := eval compute in d{n} in exact v.\nDefinition e{n} : bool. Proof. give{n}. Defined."
                ),
                format!("e{n}"),
            ),
            9 => (
                format!(
                    "{plain}Class O{n} (b : bool) := {{}}.\n#[export] Instance o{n} : O{n} d{n} := {{}}.\n\
                     Definition out{n} {{b}} {{_ : O{n} b}} := b."
                ),
                format!("out{n}"),
            ),
            10 => (
                format!("{plain}Notation a{n} := ltac:(let v := eval compute in d{n} in exact v) (only parsing)."),
                format!("a{n}"),
            ),
            11 => (format!("{functor}Module D{n} := G{n} B{n}."), format!("D{n}.on")),
            12 => (
                format!("{functor}Module H{n} (X : S{n}). Include G{n} X. End H{n}.\nModule D{n} := H{n} A{n}."),
                format!("D{n}.own"),
            ),
            13 => (
                format!(
                    "{functor}Module H{n} (X : S{n}). Definition up := X.on. End H{n}.\nModule D{n}. Include B{n}. Include H{n}. End D{n}."
                ),
                format!("D{n}.up"),
            ),
            14 => (
                format!(
                    "{functor}Module Type T{n} (X : S{n}). Include G{n} X. End T{n}.\n\
                     Module H{n} (X : S{n}) (Y : T{n} X). Definition up := Y.on. End H{n}.\nModule D{n} := H{n} A{n} B{n}."
                ),
                format!("D{n}.up"),
            ),
            _ => (plain, format!("d{n}")),
        };
        self.known.push(Known(term, value));
        text
    }

    fn lemma(&mut self) -> String {
        self.names += 1;
        let (n, Known(term, value)) = (self.names, self.pick());
        let hint = |holds: bool| {
            format!(
                "Inductive R{n} : Prop := r{n}.\nLemma h{n} : {term} = {holds} -> R{n}. Proof. constructor. Qed.\n\
                 #[export] Hint Resolve h{n} : core.\n"
            )
        };
        match self.rng.u8(..11) {
            0 => format!("Lemma l{n} : {term} = {term}. Proof. reflexivity. Qed."),
            1 => format!("{}Lemma l{n} : R{n}. Proof. auto. Qed.", hint(value)),
            2 => format!(
                "{}Lemma l{n} : R{n} \\/ True. Proof. try solve [left; auto]. right. exact I. Qed.",
                hint(!value)
            ),
            3 => format!(
                "Section Y{n}.\nVariable m : nat.\nHypothesis never : m < 0.\nLemma h{n} : m = m. Proof. reflexivity. Qed.\nEnd Y{n}.\n\
                 Lemma l{n} : {term} = {term} /\\ 2 = 2. Proof. split; [reflexivity | exact (h{n} 2)]. Qed."
            ),
            4 => format!(
                "Section Y{n}.\nHypothesis absurd : False.\nLemma h{n} : {term} = {value}. Proof. first [reflexivity | elim absurd]. Qed.\nEnd Y{n}.\n\
                 Lemma l{n} : True. Proof. pose proof (eq_sym h{n}). exact I. Qed."
            ),
            5 => format!("Goal {term} = {value}. reflexivity. Qed."),
            6 => format!("Fail Check (eq_refl : xorb {term} {value} = true)."),
            7 => format!("Lemma l{n} : exists b, b = {value}. Proof. exists {term}. reflexivity. Qed."),
            8 => format!(
                "Module Type Z{n}. Definition z := {term}. End Z{n}.\nModule W{n} <: Z{n}. Definition z := Nat.even {}. End W{n}.",
                if value { 2 } else { 3 }
            ),
            _ => format!("Lemma l{n} : {term} = {value}. Proof. reflexivity. Qed."),
        }
    }
}

/// `files` sources in chains of `depth`, each with `definitions` functions. The first function
/// has a mutant that only a lemma in the next file of its chain kills.
pub fn regular_project(files: usize, definitions: usize, depth: usize) -> Vec<(String, String)> {
    let source = |file: usize| {
        let mut text = String::new();
        if !file.is_multiple_of(depth) {
            text += &format!(
                "Require Export Regular.F{0}.\nLemma late{file} : f{0}_0 1 = false. Proof. reflexivity. Qed.\n",
                file - 1
            );
        }
        for number in 0..definitions {
            let name = format!("f{file}_{number}");
            text += &format!("Definition {name} (n : nat) := match n with O => true | S _ => false end.\n");
            text += &format!("Lemma {name}_zero : {name} 0 = true. Proof. reflexivity. Qed.\n");
            if number > 0 {
                text += &format!("Lemma {name}_succ n : {name} (S n) = false. Proof. reflexivity. Qed.\n");
            }
        }
        (format!("F{file}.v"), text)
    };
    (0..files).map(source).chain([("_CoqProject".to_owned(), "-Q . Regular\n".to_owned())]).collect()
}
