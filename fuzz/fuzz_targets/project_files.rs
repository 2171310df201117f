//! Any `_CoqProject` is read or refused.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = rocq_mutants_fuzz::project::project_file::parse(&String::from_utf8_lossy(bytes));
});
