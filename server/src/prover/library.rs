//! Reads from a `.vo` file which constants each constant's terms refer to. That covers the uses
//! that name nothing, and no command of Coq lists them quickly.
//!
//! Only shapes that are the same from Coq 8.16 to Rocq 9 are relied on. A file that does not have
//! them yields nothing, and its items are then taken to depend on more. A damaged one can hold
//! cycles, so no chain is followed for more steps than the file has objects.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::Shape;
use super::marshal::{Heap, Reader, Value};

#[derive(Debug, Default)]
pub struct Library {
    /// Its logical name.
    pub name: String,
    pub references: Vec<Reference>,
    /// In the order of the file.
    pub constants: Vec<Constant>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Reference {
    /// A logical name, or one of the two constants below.
    pub library: String,
    /// Qualified by its modules.
    pub name: String,
}

impl Reference {
    /// In place of a library: a section's variable, or a field of a functor's parameter.
    pub const VARIABLE: &str = "(variable)";
    pub const PARAMETER: &str = "(parameter)";
}

/// A constant or an inductive type, with indices into [`Library::references`].
#[derive(Debug)]
pub struct Constant {
    /// Qualified by its modules.
    pub name: String,
    /// From its type, and from its body if that is transparent.
    pub visible: Vec<u32>,
    /// From its opaque proof.
    pub hidden: Vec<u32>,
    pub shape: Shape,
}

impl Library {
    pub fn read(file: &[u8]) -> Option<Self> {
        let summary = Heap::read(segment(file, "summary")?)?;
        let name = directory(&summary, *summary.block(summary.root())?.1.first()?)?;
        let mut library = Self { name, ..Self::default() };
        let mut numbers = FxHashMap::default();
        let mut proofs = Vec::new();
        {
            let heap = Heap::read(segment(file, "library")?)?;
            let mut walk = Walk::new(&heap, &mut numbers);
            for (name, body) in fields(&heap, *heap.block(heap.root())?.1.first()?) {
                let (_, parts) = heap.block(body)?;
                let shape = Shape::read(&heap, parts, |terms| walk.references(terms)).unwrap_or_default();
                let parts = parts.iter().filter(|&&part| !is_typing_flags(&heap, part));
                let (opaque, rest): (Vec<Value>, _) = parts.partition(|&&part| opaque(&heap, part).is_some());
                let (proof, sections) = opaque.first().and_then(|&part| self::opaque(&heap, part)).unwrap_or_default();
                proofs.push(proof);
                let hidden = walk.references(sections);
                library.constants.push(Constant { name, visible: walk.references(rest), hidden, shape });
            }
        }
        let heap = Heap::read(segment(file, "opaques")?)?;
        let table = heap.block(heap.root()).map_or_default(|(_, table)| table);
        let mut walk = Walk::new(&heap, &mut numbers);
        for (constant, proof) in library.constants.iter_mut().zip(proofs) {
            if let Some(index) = proof {
                constant.hidden.extend(walk.references(vec![*table.get(index)?]));
            }
        }
        let mut references: Vec<_> = numbers.into_iter().collect();
        references.sort_by_key(|(_, number)| *number);
        library.references = references.into_iter().map(|(reference, _)| reference).collect();
        Some(library)
    }
}

/// The header points to a table of segments: name, position, length and MD5.
fn segment<'a>(file: &'a [u8], wanted: &str) -> Option<&'a [u8]> {
    let mut reader = Reader { bytes: file, at: 8 };
    reader.at = reader.number(8)?;
    for _ in 0..reader.number(4)? {
        let name_length = reader.number(4)?;
        let (name, position, length) = (reader.take(name_length)?, reader.number(8)?, reader.number(8)?);
        reader.take(16)?;
        if name == wanted.as_bytes() {
            return file.get(position..)?.get(..length);
        }
    }
    None
}

/// The constants and inductive types of a module and its submodules. A field of a structure is a
/// pair of a label and a constructor that holds one large record.
fn fields(heap: &Heap, module: Value) -> Vec<(String, Value)> {
    let field = |value| {
        let (0, &[label, content]) = heap.block(value)? else { return None };
        let (tag, &[body]) = heap.block(content)? else { return None };
        (heap.block(body)?.1.len() >= 4).then_some((heap.string(label)?, tag, body))
    };
    let mut found = Vec::new();
    let mut paths = vec![String::new()];
    let mut seen = FxHashSet::default();
    let mut pending = vec![(module, 0)];
    while let Some((value, path)) = pending.pop() {
        let Some((_, parts)) = heap.block(value).filter(|_| seen.insert((value, path))) else { continue };
        match field(value) {
            Some((label, 0 | 1, body)) => found.push((format!("{}{label}", paths[path]), body)),
            Some(_) if paths.len() > heap.len() => break,
            Some((label, _, body)) => {
                paths.push(format!("{}{label}.", paths[path]));
                pending.push((body, paths.len() - 1));
            }
            None => match functor_body(heap, value) {
                Some(body) => pending.push((body, path)),
                None => pending.extend(parts.iter().rev().map(|&part| (part, path))),
            },
        }
    }
    found
}

/// Reads `MoreFunctor ((number, parameter, library), signature, body)`. The signature's fields are not the module's.
fn functor_body(heap: &Heap, value: Value) -> Option<Value> {
    let (1, &[parameter, _, body]) = heap.block(value)? else { return None };
    let (0, &[number, name, _]) = heap.block(parameter)? else { return None };
    number.integer().and(heap.string(name)).map(|_| body)
}

/// Every constant holds the flags that it was checked with: many booleans, and a table of all that
/// `Opaque` and `Strategy` had named by then, which are no uses.
fn is_typing_flags(heap: &Heap, part: Value) -> bool {
    let booleans = |fields: &[Value]| fields.iter().filter(|field| matches!(field.integer(), Some(0 | 1))).count();
    heap.block(part).is_some_and(|(_, fields)| booleans(fields) >= 8 && booleans(fields) + 1 == fields.len())
}

/// Reads `OpaqueDef (Indirect (substitutions, sections, _, index))`. Returns the index, unless the
/// proof is a functor's and so is not run again here, and the variables and `Let`s that it used.
fn opaque(heap: &Heap, part: Value) -> Option<(Option<usize>, Vec<Value>)> {
    let (2, &[indirect]) = heap.block(part)? else { return None };
    let (0, &[substitutions, sections, _, index]) = heap.block(indirect)? else { return None };
    let cells = std::iter::successors(heap.block(sections), |(_, cell)| heap.block(*cell.get(1)?));
    let contexts = cells.take(heap.len()).filter_map(|(_, cell)| heap.block(cell[0])?.1.get(1).copied()).collect();
    index.integer().map(|index| (substitutions.integer().map(|_| index), contexts))
}

/// A logical path is a list of names, innermost first.
fn directory(heap: &Heap, mut list: Value) -> Option<String> {
    let mut names = Vec::new();
    while let Some((_, cell)) = heap.block(list) {
        let (&[name, rest], true) = (cell, names.len() < heap.len()) else { return None };
        names.insert(0, heap.string(name)?);
        list = rest;
    }
    Some(names.join("."))
}

struct Walk<'a> {
    heap: &'a Heap<'a>,
    numbers: &'a mut FxHashMap<Reference, u32>,
    known: FxHashMap<Value, Option<u32>>,
    /// For each object, the last walk that met it.
    stamps: Vec<u32>,
    stamp: u32,
}

impl<'a> Walk<'a> {
    fn new(heap: &'a Heap, numbers: &'a mut FxHashMap<Reference, u32>) -> Self {
        Self { heap, numbers, known: FxHashMap::default(), stamps: vec![0; heap.len()], stamp: 0 }
    }

    fn references(&mut self, mut pending: Vec<Value>) -> Vec<u32> {
        self.stamp += 1;
        let mut found = Vec::new();
        while let Some(value) = pending.pop() {
            let (Some(index), Some((tag, parts))) = (value.index(), self.heap.block(value)) else { continue };
            if std::mem::replace(&mut self.stamps[index], self.stamp) == self.stamp {
                continue;
            }
            let named = match (tag, parts) {
                (0, &[module, label, hash]) if hash.integer().is_some() => self.number(value, Some(module), label),
                (1, &[variable]) => self.number(value, None, variable),
                _ => None,
            };
            match named {
                Some(number) => found.push(number),
                None => pending.extend(parts),
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// For a kernel name, or for a section variable, which has no module.
    fn number(&mut self, value: Value, module: Option<Value>, label: Value) -> Option<u32> {
        let label = self.heap.string(label)?;
        *self.known.entry(value).or_insert_with(|| {
            let mut reference = Reference { library: Reference::VARIABLE.to_owned(), name: label.to_owned() };
            let mut module = module;
            for _ in 0..self.heap.len() {
                let Some(path) = module.take() else { break };
                match self.heap.block(path)? {
                    (0, &[file]) => reference.library = directory(self.heap, file)?,
                    (1, [_]) => reference.library = Reference::PARAMETER.to_owned(),
                    (2, &[outer, label]) => {
                        reference.name = format!("{}.{}", self.heap.string(label)?, reference.name);
                        module = Some(outer);
                    }
                    _ => return None,
                }
            }
            let next = self.numbers.len() as u32;
            Some(*self.numbers.entry(reference).or_insert(next))
        })
    }
}
