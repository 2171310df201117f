//! Tells Coq from Verilog and V, whose files also end in `.v`.

/// Editors guess the language too, so their word counts only against Coq.
pub fn is_coq(language_id: &str, text: &str) -> bool {
    let start = text.trim_start_matches('\u{feff}').trim_start();
    let starts_like_coq = start.starts_with(char::is_uppercase) || start.starts_with("(*") || start.starts_with("#[");
    let could_be_coq = starts_like_coq || (start.is_empty() && matches!(language_id, "coq" | "rocq"));
    // Verilog's attributes look like Coq's comments.
    let ends_a_verilog_module = text.lines().any(|line| line.trim_start().starts_with("endmodule"));
    could_be_coq && !ends_a_verilog_module && !matches!(language_id, "verilog" | "systemverilog" | "v" | "vlang")
}
