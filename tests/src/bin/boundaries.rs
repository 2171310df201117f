//! Checks our sentence boundaries against `coqc -time`'s on the three benchmark libraries, which takes their full builds.

use std::process::ExitCode;

use rocq_mutants_tests::boundaries::compare;
use rocq_mutants_tests::debian_library::DebianLibrary;

fn main() -> ExitCode {
    let mut code = ExitCode::SUCCESS;
    for library in DebianLibrary::ALL {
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
