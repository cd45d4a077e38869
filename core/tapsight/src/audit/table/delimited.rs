//! CSV and its relatives.

use encoding_rs::{DecoderResult, Encoding, UTF_8};

use super::{Grid, Raw, check_size, commonest};

/// Among equals the last wins, because a comma also stands in numbers and sentences.
const SEPARATORS: [u8; 4] = [b',', b'|', b';', b'\t'];
/// The records by which the separator is chosen.
const SAMPLE: usize = 200;

/// The text of a file. A byte order mark comes before `label`.
pub fn decode(bytes: &[u8], label: Option<&str>) -> Result<String, String> {
    let named = |label: &str| match label.to_lowercase().as_str() {
        "cp932" => Ok(encoding_rs::SHIFT_JIS),
        known => Encoding::for_label_no_replacement(known.as_bytes())
            .ok_or_else(|| format!("there is no encoding {label:?}: try shift_jis, euc-jp, gbk or windows-1252")),
    };
    let mut decoder = label.map_or(Ok(UTF_8), named)?.new_decoder();
    let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
    if let (DecoderResult::Malformed(..), _) = decoder.decode_to_string_without_replacement(bytes, &mut text, true) {
        return Err(format!(
            "line {} is not {}: name the file's encoding with --encoding, such as Shift_JIS or windows-1252",
            1 + text.matches('\n').count(),
            decoder.encoding().name()
        ));
    }
    if text.trim_end_matches('\0').contains('\0') {
        return Err("it is not text, or is UTF-16 with no byte order mark: for that give --encoding utf-16le".into());
    }
    Ok(text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']).replace("\r\n", "\n").replace('\r', "\n"))
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::StringRecord> {
    let reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    // Text in memory, with any number of cells in a row, has no way to fail.
    reader.into_records().flatten()
}

fn separator(text: &str) -> u8 {
    // Excel's own hint.
    if let Some([separator]) = text.lines().next().and_then(|line| line.strip_prefix("sep=")).map(str::as_bytes) {
        return *separator;
    }
    let evenness = |&separator: &u8| {
        let widths = records(text, separator).take(SAMPLE).map(|record| record.len());
        commonest(widths.filter(|&width| width > 1)).map_or(0, |(_, count)| count)
    };
    SEPARATORS.into_iter().filter(|it| evenness(it) > 0).max_by_key(evenness).unwrap_or(b',')
}

pub fn grid(text: &str) -> Result<Grid, String> {
    let separator = separator(text);
    let (mut rows, mut cells, mut last) = (Vec::new(), 0, None);
    let (mut line, mut counted) = (1, 0);
    for record in records(text, separator) {
        // A record's position is before the empty lines above it.
        let after = record.position().map_or(0, |position| position.byte() as usize);
        let start = text.len() - text[after..].trim_start_matches('\n').len();
        (line, counted) = (line + text[counted..start].matches('\n').count(), start);
        cells += record.len();
        check_size(cells, rows.len(), record.len())?;
        let row: Vec<Raw> = record.iter().map(|cell| Raw::text(unwrapped(cell))).collect();
        if row.iter().any(|cell| !cell.text.is_empty()) && !text[start..].starts_with("sep=") {
            rows.push((line, row));
        }
        last = Some(record);
    }
    let swallows = last.is_some_and(|record| record.iter().next_back().is_some_and(|cell| cell.contains('\n')));
    if swallows && text[counted..].matches('"').count() % 2 == 1 {
        return Err(format!("line {line} opens a quote that is never closed"));
    }
    Ok(Grid { name: String::new(), rows, separator: Some(separator) })
}

/// A cell without what keeps a spreadsheet from converting it, and without quotes that a space hid from the parser.
fn unwrapped(cell: &str) -> &str {
    let quoted = cell.strip_prefix("=\"").or_else(|| cell.strip_prefix(" \"")).and_then(|it| it.strip_suffix('"'));
    let marked =
        cell.strip_prefix('\'').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || "=+-@".contains(c)));
    quoted.or(marked).unwrap_or(cell)
}
