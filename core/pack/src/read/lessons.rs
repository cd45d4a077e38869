//! `boards/`: each corrected board is a YAML file and a picture of the same name.

use tapsight_vision::board::TaughtBoard;
use tapsight_vision::threads;

use super::{Decode, Entry, VERSION, read_document};
use crate::format::LessonFile;
use crate::{Lesson, Picture, Problems};

pub const FOLDER: &str = "boards";

/// A picture with no YAML file is left alone, since a save that is cut short leaves one.
pub fn read(entries: &[Entry<'_>], decode: Decode, problems: &mut Problems) -> Vec<Picture<Lesson>> {
    let (texts, pictures): (Vec<_>, Vec<_>) =
        entries.iter().partition(|entry| matches!(entry.extension.as_str(), "yaml" | "yml"));
    if texts.len() > TaughtBoard::MOST {
        problems.add(FOLDER, None, format_args!("it is over the limit of {} boards", TaughtBoard::MOST));
        return Vec::new();
    }
    let lessons = threads::map(&texts, |text| {
        let file: LessonFile = read_document(text.file, text.bytes, VERSION)?;
        let picture = pictures.iter().find(|picture| picture.name == text.name);
        lesson(file, text.name, picture.copied(), decode).map_err(|cause| Problems::of_file(text.file, cause))
    });
    lessons.into_iter().filter_map(|lesson| lesson.map_err(|more| problems.extend(more)).ok()).collect()
}

fn lesson(
    file: LessonFile,
    name: &str,
    picture: Option<&Entry<'_>>,
    decode: Decode,
) -> Result<Picture<Lesson>, String> {
    let picture = picture.ok_or_else(|| format!("its picture {FOLDER}/{name}.png is missing"))?;
    let image = decode(picture.bytes).map_err(|cause| format!("its picture cannot be read: {cause}"))?;
    let board = file.board.board().map_err(|cause| cause.to_string())?;
    if let Some(cell) = board.cells.iter().find(|cell| cell.kind.is_some_and(|kind| board.name(kind).is_none())) {
        return Err(format!("`kinds` has no name for the letter {}", cell.letter()));
    }
    let taught = TaughtBoard::new(&image.frame(), board, file.placed).map_err(|cause| cause.to_string())?;
    Ok(Picture { name: name.into(), file: picture.file.into(), content: Lesson { taught, marks: file.marks } })
}
