//! The constants that operators know, by what they are and not by how a file spells them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    True,
    False,
    Nil,
    Cons,
    Append,
    /// With the constants whose application is one.
    Zero(&'static [&'static str]),
    /// With the zero of its type, if it has one, and the key of its argument's scope, if that is seldom open.
    Successor(Option<&'static str>, Option<&'static str>),
    /// With the subtraction of its type.
    Plus(&'static str),
}

const LIBRARIES: [&str; 4] = ["Coq", "Corelib", "Stdlib", "mathcomp"];

/// Compiled terms name a constructor by its type.
const TYPES: [&str; 5] = ["Datatypes.bool", "Datatypes.list", "Datatypes.nat", "BinNums.N", "BinNums.Z"];

/// Whether a term that refers to this constant or type can have a subterm with a role.
pub fn can_bring_a_role(full_name: &str) -> bool {
    role(full_name).is_some() || short(full_name).is_some_and(|name| TYPES.contains(&name))
}

/// Only the last two parts of a name count, since the files between them moved in Rocq 9.
pub(super) fn role(full_name: &str) -> Option<Role> {
    Some(match short(full_name)? {
        "Datatypes.true" => Role::True,
        "Datatypes.false" => Role::False,
        "Datatypes.nil" => Role::Nil,
        "Datatypes.cons" => Role::Cons,
        "Datatypes.app" | "seq.cat" => Role::Append,
        "Datatypes.O" => Role::Zero(&["Datatypes.S", "Datatypes.O"]),
        "BinNums.N0" => Role::Zero(&["BinNums.Npos", "BinNums.xH"]),
        "BinNums.Z0" => Role::Zero(&["BinNums.Zpos", "BinNums.xH"]),
        "RbaseSymbolsImpl.R0" => Role::Zero(&["RbaseSymbolsImpl.R1"]),
        "Datatypes.S" | "Nat.succ" => Role::Successor(Some("Datatypes.O"), None),
        "N.succ" => Role::Successor(Some("BinNums.N0"), Some("%N")),
        "Z.succ" => Role::Successor(Some("BinNums.Z0"), Some("%Z")),
        "Pos.succ" => Role::Successor(None, Some("%positive")),
        "Nat.add" => Role::Plus("Nat.sub"),
        "ssrnat.addn" | "NatTrec.add" => Role::Plus("ssrnat.subn"),
        "N.add" => Role::Plus("N.sub"),
        "Z.add" => Role::Plus("Z.sub"),
        "Pos.add" => Role::Plus("Pos.sub"),
        "QArith_base.Qplus" => Role::Plus("QArith_base.Qminus"),
        "Qcanon.Qcplus" => Role::Plus("Qcanon.Qcminus"),
        "RbaseSymbolsImpl.Rplus" => Role::Plus("Rdefinitions.Rminus"),
        _ => return None,
    })
}

/// The last two parts of a name from the standard library or MathComp.
pub(super) fn short(full_name: &str) -> Option<&str> {
    let (library, _) = full_name.split_once('.')?;
    let (cut, _) = full_name.rmatch_indices('.').nth(1)?;
    LIBRARIES.contains(&library).then(|| &full_name[cut + 1..])
}
