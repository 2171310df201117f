//! The catalogue of operators, and the sets that users ask for.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

macro_rules! operators {
    ($($name:ident $code:literal $summary:literal,)*) => {
        /// Of two edits with the same result, the earlier operator's stays.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Operator {
            $($name,)*
        }

        impl Operator {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn code(self) -> &'static str {
                match self {
                    $(Self::$name => $code,)*
                }
            }

            pub fn summary(self) -> &'static str {
                match self {
                    $(Self::$name => $summary,)*
                }
            }
        }
    };
}

operators! {
    SwapBranches "GIB" "swap the branches of an if",
    ReverseConstructors "GIC" "reverse a type's constructors",
    CopyFirstBranch "GME" "give a match's second branch the body of its first",
    KeepHead "LRH" "keep only the head of a list",
    KeepTail "LRT" "keep only the tail of a list",
    EmptyList "LRE" "replace a list with the empty one",
    SwapAppended "LAR" "swap two appended lists",
    KeepFirstAppended "LAF" "keep the first of two appended lists",
    KeepSecondAppended "LAS" "keep the second of two appended lists",
    PlusToMinus "NPM" "subtract instead of adding",
    ZeroToOne "NZO" "replace zero with one",
    SuccessorToZero "NSZ" "replace a successor with zero",
    DropSuccessor "NSA" "replace a successor with its argument",
    FalseToTrue "BFT" "replace false with true",
    TrueToFalse "BTF" "replace true with false",
    Strictness "CST" "change whether a comparison is strict",
    NegateEquality "CEQ" "negate an equality",
    SwapCompared "CSW" "swap the sides of a comparison",
    AndOr "PAO" "exchange a conjunction and a disjunction",
    DropOperand "PDO" "drop an operand of a connective",
    DropNegation "PDN" "drop a negation",
    TrueFalse "PTF" "exchange True and False",
    MinusToPlus "NMP" "add instead of subtracting",
    TimesToPlus "NTP" "add instead of multiplying",
    MinMax "NMM" "exchange a minimum and a maximum",
    OffByOne "NOO" "change a literal by one",
    SomeToNone "DSN" "replace Some with None",
    FirstSecond "DFS" "take the other half of a pair",
    SiblingConstructor "DSC" "use another constructor of the same type",
    DropElement "DLE" "drop an element of a list",
    CallToArgument "FCA" "replace a call with its argument",
    SwapArguments "FSA" "swap two arguments of one type",
    OtherVariable "FOV" "use another variable of the same type",
    ConstantCondition "GCC" "make a condition constant",
    SiblingBody "GSB" "give a branch the body of another",
    DropPremise "RDP" "drop a premise",
    DropConstructor "RDC" "drop a constructor",
    ForallToExists "RFE" "replace forall with exists",
    IffToImplies "RII" "weaken an equivalence to an implication",
    DefaultBody "WBD" "replace the whole body with a default value",
}

impl Operator {
    /// Whether it is none of the fifteen that mCoq published.
    pub fn is_further(self) -> bool {
        self > Self::TrueToFalse
    }

    /// Whether its mutants can mention a function or a type that their original does not.
    pub fn adds_constants(self) -> bool {
        use Operator::*;
        let in_arithmetic = matches!(self, PlusToMinus | MinusToPlus | TimesToPlus | MinMax | ZeroToOne | OffByOne);
        let in_logic = matches!(self, Strictness | NegateEquality | AndOr | TrueFalse | DropPremise | ForallToExists);
        in_arithmetic || in_logic || matches!(self, FirstSecond | DefaultBody)
    }
}

impl FromStr for Operator {
    type Err = String;

    fn from_str(code: &str) -> Result<Self, String> {
        Self::ALL.iter().copied().find(|operator| operator.code().eq_ignore_ascii_case(code)).ok_or_else(|| {
            let codes: Vec<_> = Self::ALL.iter().map(|operator| operator.code()).collect();
            format!("`{code}` is not an operator; use `default`, `mcoq` or some of {}", codes.join(", "))
        })
    }
}

/// Written as a comma-separated list of `default`, `mcoq` and codes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OperatorSet(BTreeSet<Operator>);

impl OperatorSet {
    /// The fifteen that mCoq published.
    pub fn mcoq() -> Self {
        Self(Operator::ALL.iter().copied().filter(|operator| !operator.is_further()).collect())
    }

    /// Their mutants take longer to find.
    pub fn has_further(&self) -> bool {
        self.iter().any(Operator::is_further)
    }

    pub fn contains(&self, operator: Operator) -> bool {
        self.0.contains(&operator)
    }

    pub fn iter(&self) -> impl Iterator<Item = Operator> + '_ {
        self.0.iter().copied()
    }
}

impl Default for OperatorSet {
    /// The order of constructors says nothing about a specification.
    fn default() -> Self {
        Self(Operator::ALL.iter().copied().filter(|&operator| operator != Operator::ReverseConstructors).collect())
    }
}

impl FromStr for OperatorSet {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let mut operators = BTreeSet::new();
        for word in list.split(',').map(str::trim) {
            match word {
                "default" => operators.extend(Self::default().0),
                "mcoq" => operators.extend(Self::mcoq().0),
                code => operators.extend([code.parse::<Operator>()?]),
            }
        }
        Ok(Self(operators))
    }
}

impl fmt::Display for OperatorSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.iter().map(Operator::code).collect::<Vec<_>>().join(","))
    }
}
