//! Bounded exhaustive and random testing of Coq terms.
