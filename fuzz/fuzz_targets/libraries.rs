//! Any `.vo` file is read or refused, in bounded time and memory.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    rocq_mutants_fuzz::prover::library::Library::read(bytes);
});
