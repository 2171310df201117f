//! Reads OCaml's `Marshal` format, in which a `.vo` file is written, as untyped blocks.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(u32);

const INTEGER_BIT: u32 = 1 << 31;
const STRING_TAG: u8 = 252;
const OTHER_TAG: u8 = 255;

pub struct Heap<'a> {
    bytes: &'a [u8],
    /// Where a block's fields, or a string's bytes, start, and how many there are.
    objects: Vec<(u32, u32)>,
    tags: Vec<u8>,
    fields: Vec<Value>,
}

impl Value {
    /// Negative and huge integers are not told apart: no caller needs them.
    pub fn integer(self) -> Option<usize> {
        (self.0 & INTEGER_BIT != 0).then_some((self.0 & !INTEGER_BIT) as usize)
    }

    /// A number below [`Heap::len`], for anything but an integer.
    pub fn index(self) -> Option<usize> {
        (self.0 & INTEGER_BIT == 0).then_some(self.0 as usize)
    }
}

impl<'a> Heap<'a> {
    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        const HEADER: usize = 20;
        let mut reader = Reader { bytes, at: 0 };
        (reader.number(4)? == 0x8495_A6BE).then_some(())?;
        reader.at = HEADER;
        let mut heap = Self { bytes, objects: Vec::new(), tags: Vec::new(), fields: vec![Value(INTEGER_BIT)] };
        let mut unfilled = Vec::from_iter(std::iter::once(0..1));
        while let Some(slots) = unfilled.last_mut() {
            let slot = slots.next()?;
            if slots.start == slots.end {
                unfilled.pop();
            }
            let known_fields = heap.fields.len();
            heap.fields[slot] = heap.value(&mut reader)?;
            if heap.fields.len() > known_fields {
                unfilled.push(known_fields..heap.fields.len());
            }
        }
        Some(heap)
    }

    pub fn root(&self) -> Value {
        self.fields[0]
    }

    pub fn len(&self) -> usize {
        self.objects.len()
    }

    /// The tag and the fields.
    pub fn block(&self, value: Value) -> Option<(u8, &[Value])> {
        let index = value.index().filter(|&index| self.tags[index] < STRING_TAG)?;
        let (start, length) = self.objects[index];
        Some((self.tags[index], &self.fields[start as usize..][..length as usize]))
    }

    pub fn string(&self, value: Value) -> Option<&'a str> {
        let (start, length) = self.objects[value.index().filter(|&index| self.tags[index] == STRING_TAG)?];
        std::str::from_utf8(&self.bytes[start as usize..][..length as usize]).ok()
    }

    fn value(&mut self, reader: &mut Reader) -> Option<Value> {
        let integer = |number: usize| Some(Value(number as u32 | INTEGER_BIT));
        match reader.number(1)? {
            code @ 0x80.. => self.add_block(code & 0xF, (code >> 4) & 7),
            code @ 0x40.. => integer(code & 0x3F),
            code @ 0x20.. => self.add_bytes(STRING_TAG, code & 0x1F, reader),
            code @ 0..=3 => integer(reader.number(1 << code)?),
            code @ 4..=6 => {
                let distance = Some(reader.number(1 << (code - 4))?).filter(|&distance| distance > 0)?;
                Some(Value(self.objects.len().checked_sub(distance)? as u32))
            }
            code @ (0x08 | 0x13) => {
                let header = reader.number(if code == 0x08 { 4 } else { 8 })?;
                self.add_block(header & 0xFF, header >> 10)
            }
            code @ (0x09 | 0x0A) => {
                self.add_bytes(STRING_TAG, reader.number(if code == 0x09 { 1 } else { 4 })?, reader)
            }
            0x0B | 0x0C => self.add_bytes(OTHER_TAG, 8, reader),
            0x0D | 0x0E => self.add_bytes(OTHER_TAG, 8 * reader.number(1)?, reader),
            0x07 | 0x0F => self.add_bytes(OTHER_TAG, 8 * reader.number(4)?, reader),
            0x12 | 0x19 => {
                let length = match (reader.number(3)? as u32).to_be_bytes() {
                    [0, b'_', b'j', 0] => 8,
                    [0, b'_', b'i', 0] => 4,
                    _ => return None,
                };
                self.add_bytes(OTHER_TAG, length, reader)
            }
            _ => None,
        }
    }

    fn add_block(&mut self, tag: usize, size: usize) -> Option<Value> {
        if size == 0 {
            return Some(Value(INTEGER_BIT));
        }
        // Each field takes a byte at least.
        let start = Some(self.fields.len()).filter(|start| start + size <= self.bytes.len())?;
        self.fields.resize(start + size, Value(INTEGER_BIT));
        Some(self.add(if tag < STRING_TAG.into() { tag as u8 } else { OTHER_TAG }, start, size))
    }

    fn add_bytes(&mut self, tag: u8, length: usize, reader: &mut Reader) -> Option<Value> {
        let start = reader.at;
        reader.take(length)?;
        Some(self.add(tag, start, length))
    }

    fn add(&mut self, tag: u8, start: usize, length: usize) -> Value {
        self.objects.push((start as u32, length as u32));
        self.tags.push(tag);
        Value(self.objects.len() as u32 - 1)
    }
}

pub struct Reader<'a> {
    pub bytes: &'a [u8],
    pub at: usize,
}

impl<'a> Reader<'a> {
    pub fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        let taken = self.bytes.get(self.at..)?.get(..length)?;
        self.at += length;
        Some(taken)
    }

    /// Big-endian.
    pub fn number(&mut self, length: usize) -> Option<usize> {
        Some(self.take(length)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }
}
