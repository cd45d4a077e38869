//! A text file that goes back to disk with the encoding, byte order mark and line ends that it came with.

const MARK: char = '\u{feff}';

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16(fn(u16) -> [u8; 2]),
}

pub struct TextFile {
    /// Without the byte order mark.
    pub text: String,
    /// The line end for new lines.
    pub eol: &'static str,
    encoding: Encoding,
    marked: bool,
}

impl TextFile {
    /// For a file that the pack's reader has accepted, or for no bytes at all.
    pub fn new(bytes: &[u8]) -> Self {
        let wide = |unit: fn([u8; 2]) -> u16| {
            String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
        };
        let (text, encoding) = match bytes {
            [0xFF, 0xFE, ..] => (wide(u16::from_le_bytes), Encoding::Utf16(u16::to_le_bytes)),
            [0xFE, 0xFF, ..] => (wide(u16::from_be_bytes), Encoding::Utf16(u16::to_be_bytes)),
            _ => (String::from_utf8_lossy(bytes).into_owned(), Encoding::Utf8),
        };
        let eol = ["\r\n", "\n", "\r"].into_iter().find(|eol| text.contains(eol)).unwrap_or("\n");
        Self { marked: text.starts_with(MARK), text: text.strip_prefix(MARK).unwrap_or(&text).into(), eol, encoding }
    }

    /// The file's contents with `text` in place of its own.
    pub fn with(&self, text: &str) -> Vec<u8> {
        let text: String = self.marked.then_some(MARK).into_iter().chain(text.chars()).collect();
        match self.encoding {
            Encoding::Utf8 => text.into_bytes(),
            Encoding::Utf16(bytes) => text.encode_utf16().flat_map(bytes).collect(),
        }
    }
}
