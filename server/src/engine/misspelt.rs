//! Finds the comments that are meant for us, but that we ignore or read in another way.

use strsim::osa_distance;

use crate::mutate::mistyped_code;
use crate::syntax::{Source, Span, split};
use crate::testing::Directives;

/// Each with its fault.
pub fn misspelt_comments(source: &Source) -> Vec<(Span, String)> {
    let with_fault = |comment: Span| fault(source, &comment).map(|fault| (comment, fault));
    split(source.bytes(), &mut Vec::new()).comments.into_iter().filter_map(with_fault).collect()
}

fn fault(source: &Source, comment: &Span) -> Option<String> {
    let Some(directive) = source.directive(comment) else {
        return resembles_a_directive(&source.comment_text(comment))
            .then(|| "this comment is ignored, since it does not start with `(* mutants:`".to_owned());
    };
    let expected = || Directives::VERBS.join(", ");
    match directive.split_whitespace().next() {
        Some(verb) if Directives::VERBS.contains(&verb) => mistyped_code(&directive),
        Some(verb) => Some(format!("`{verb}` is unknown after `mutants:`; expected one of {}", expected())),
        None => Some(format!("nothing follows `mutants:`; expected one of {}", expected())),
    }
}

/// Prose can start with "mutant" too, so a verb has to follow.
fn resembles_a_directive(comment: &str) -> bool {
    let is_near = |word: &str, wanted: &str| osa_distance(&word.to_lowercase(), wanted) <= 1;
    let text = comment.trim_start_matches(['*', ' ']).trim_start_matches("rocq-");
    let (head, rest) = text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
    let verb = rest.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty()).unwrap_or_default();
    let has_colon = rest.trim_start().starts_with(':');
    is_near(head, "mutants") && (is_near(verb, "skip") || (has_colon && Directives::VERBS.contains(&verb)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn faults(text: &str) -> Vec<String> {
        misspelt_comments(&Source::new(text.as_bytes())).into_iter().map(|(_, fault)| fault).collect()
    }

    #[test]
    fn a_fault_names_its_cause() {
        for (comment, cause) in [
            ("(* mutants: skp why *)", "`skp` is unknown"),
            ("(* mutants: skip: why *)", "`skip:` is unknown"),
            ("(* mutants: *)", "nothing follows"),
            ("(* mutant: skip *)", "does not start"),
            ("(* mutatns: size 3 *)", "does not start"),
            ("(* Mutants : skip *)", "does not start"),
            ("(* mutants skip *)", "does not start"),
            ("(** mutants: skip *)", "does not start"),
            ("(* rocq-mutants: skip *)", "does not start"),
            ("(* mutants: skip NZ0,GIC why *)", "`NZ0` is not an operator's code"),
            ("(* mutants: skip GIC,WHAT why *)", "`WHAT` is not"),
            ("(* mutants: skip NZ0 *)", "every operator"),
            ("(* mutants: skip nzo why *)", "`nzo` is not"),
            ("(* mutants: skip NZO: why *)", "`NZO:` is not"),
            ("(* mutants: skip NZO, GCI why *)", "only the codes before it"),
        ] {
            assert!(
                matches!(&faults(comment)[..], [fault] if fault.contains(cause)),
                "{comment}: {:?}",
                faults(comment)
            );
        }
    }

    #[test]
    fn directives_prose_and_strings_have_no_fault() {
        for reason in
            ["", "TODO later", "TODO: NZ0", "FIXME", "WIP", "TBD", "XXX", "I know", "NZO,NSA, GIC TODO", "not yet"]
        {
            assert_eq!(faults(&format!("(*mutants:skip {reason}*)")), [""; 0], "{reason}");
        }
        let others = "(* mutants: size 3, time 1 *) (* mutant: the second *) (* mutants generate noise *) (**)
                      Check \"(* mutant: skip *)\". (* (* mutant: skip *) *) (*)";
        assert_eq!(faults(others), [""; 0]);
    }
}
