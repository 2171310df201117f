//! Checks our sentence boundaries against `coqc -time`'s on the three benchmark libraries, which takes their full builds.

use std::process::ExitCode;

use clap::Parser;
use rocq_mutants_tests::boundaries::compare;
use rocq_mutants_tests::debian_library::DebianLibrary;

#[derive(Parser)]
struct Options {
    #[arg(default_values = DebianLibrary::ALL.map(DebianLibrary::name))]
    libraries: Vec<DebianLibrary>,
}

fn main() -> ExitCode {
    let mut code = ExitCode::SUCCESS;
    for library in Options::parse().libraries {
        let (_unpacked, theories) = library.unpack();
        let [binding, _, name] = library.flags();
        let comparison = compare(&theories, &[binding, ".", name]);
        let (files, sentences, differences) = (comparison.files, comparison.sentences, comparison.differences.len());
        println!("{}: {files} files, {sentences} sentences, {differences} differences", library.name());
        for difference in comparison.differences {
            println!("  {difference}");
            code = ExitCode::FAILURE;
        }
    }
    code
}
