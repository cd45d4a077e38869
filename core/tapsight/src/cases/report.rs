//! What a pack's tests found, as text, JSON and a page.

use std::fmt::{self, Write};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;

use crate::runs::{REPORT, RunFolder, THEME, encode_jpeg, markup_text};
use crate::{Frame, Image, Rect, Result, files};

/// What a difference is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    /// A template is missing, or is found where it was not.
    Template,
    /// The screen has another name, or none.
    Screen,
    /// A counter has another value, or none.
    Counter,
    /// The board is read otherwise.
    Board,
}

/// One way in which a frame is not seen as its case expects.
#[derive(Debug, Clone, Serialize)]
pub struct Difference {
    /// What it is about.
    pub subject: Subject,
    /// The name of the template, screen or counter.
    pub name: String,
    /// What differs, in words.
    pub message: String,
    /// Once the report is saved, the file that shows the template.
    pub expected: Option<PathBuf>,
    /// And the one that shows what is in its place.
    pub actual: Option<PathBuf>,
    /// Those two, as PNG.
    #[serde(skip)]
    pictures: Option<[Vec<u8>; 2]>,
}

impl Difference {
    pub(super) fn new(subject: Subject, name: &str, message: String) -> Self {
        Self { subject, name: name.into(), message, expected: None, actual: None, pictures: None }
    }

    pub(super) fn showing(self, template: &Frame<'_>, frame: &Frame<'_>, place: Rect) -> Self {
        let there = place.intersect(frame.bounds()).and_then(|place| frame.crop(place).ok());
        Self { pictures: there.map(|there| [template, &there].map(files::encode_png)), ..self }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, message, .. } = self;
        match self.subject {
            Subject::Template => write!(f, "template `{name}`: {message}"),
            Subject::Screen => write!(f, "screen `{name}`: {message}"),
            Subject::Counter => write!(f, "counter `{name}`: {message}"),
            Subject::Board => write!(f, "board: {message}"),
        }
    }
}

/// How one case went on one frame.
#[derive(Debug, Clone, Serialize)]
pub struct Outcome {
    /// The case's name.
    pub name: String,
    /// The new frame that it ran on. `None` for its own.
    pub frame: Option<String>,
    /// Whether nothing differs.
    pub passed: bool,
    /// What does.
    pub differences: Vec<Difference>,
    /// Its screen and counters were not checked, because they were read from text and no text is read now.
    pub text_skipped: bool,
    /// The kept frame and this one with what was seen in each, as JPEG.
    #[serde(skip)]
    pictures: Option<[Vec<u8>; 2]>,
}

impl Outcome {
    pub(super) fn new(
        name: &str,
        frame: Option<&str>,
        differences: Vec<Difference>,
        text_skipped: bool,
        pictures: Option<[Image; 2]>,
    ) -> Self {
        let pictures = pictures.and_then(|[kept, now]| Some([encode_jpeg(&kept).ok()?, encode_jpeg(&now).ok()?]));
        let (frame, passed) = (frame.map(String::from), differences.is_empty());
        Self { name: name.into(), frame, passed, differences, text_skipped, pictures }
    }

    fn title(&self) -> String {
        let on = self.frame.as_ref().map(|frame| format!(" on {frame}")).unwrap_or_default();
        format!("{}{on}{}", self.name, if self.text_skipped { " (its text is not checked)" } else { "" })
    }
}

/// What a pack's tests found.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Report {
    /// Whether every case passed, and some new frame, if any were given, showed the screen of a case.
    pub passed: bool,
    /// Each case on its own frame, on the new frames with its name, and on the best of the others that show its screen.
    pub cases: Vec<Outcome>,
    /// The new frames that show the screen of no case.
    pub unmatched: Vec<String>,
    /// The page, once it is saved.
    pub page: Option<PathBuf>,
}

impl Report {
    /// One page that needs nothing beside it, with what was expected beside what is seen.
    pub fn page(&self) -> String {
        let mut page = include_str!("head.html").replace("/*theme*/", THEME);
        let _ = writeln!(page, "<h1>{}</h1>", markup_text(&self.summary()));
        let (passed, failed): (Vec<_>, Vec<_>) = self.cases.iter().partition(|case| case.passed);
        for case in failed {
            let _ = writeln!(page, "<section><h2>{}</h2>", markup_text(&case.title()));
            for difference in &case.differences {
                let _ = writeln!(page, "<p>{}</p>", markup_text(&difference.to_string()));
                page.extend(
                    difference.pictures.iter().map(|pair| side_by_side(pair, "png", ["Template", "In the frame"])),
                );
            }
            page.extend(case.pictures.iter().map(|pair| side_by_side(pair, "jpeg", ["Expected", "Seen now"])));
            page += "</section>\n";
        }
        let passed: Vec<_> = passed.into_iter().map(Outcome::title).collect();
        for (heading, names) in [("Passed", &passed), ("New frames of no kept screen", &self.unmatched)] {
            let items: String = names.iter().map(|name| ["<li>", &markup_text(name), "</li>"].concat()).collect();
            page.extend((!names.is_empty()).then(|| format!("<h3>{heading}</h3><ul>{items}</ul>\n")));
        }
        page
    }

    /// Writes the page and the pictures of each template that differs into `folder`, or else into a new one where runs
    /// go, and notes their paths.
    pub fn save(&mut self, folder: Option<&Path>) -> Result<()> {
        let folder = RunFolder::create(folder)?;
        let differences = self.cases.iter_mut().flat_map(|case| &mut case.differences);
        for (number, difference) in (1..).zip(differences.filter(|it| it.pictures.is_some())) {
            let paths = ["expected", "actual"].map(|side| folder.path().join(format!("{number}-{side}.png")));
            let mut files = paths.iter().zip(difference.pictures.iter().flatten());
            files.try_for_each(|(path, png)| files::write_whole(path, png))?;
            [difference.expected, difference.actual] = paths.map(Some);
        }
        let path = folder.path().join(REPORT);
        files::write_whole(&path, self.page().as_bytes())?;
        self.page = Some(path);
        Ok(())
    }

    fn summary(&self) -> String {
        let passed = self.cases.iter().filter(|case| case.passed).count();
        let summary = format!("{passed} passed, {} failed", self.cases.len() - passed);
        match self.unmatched.len() {
            0 => summary,
            _ if self.cases.iter().all(|case| case.frame.is_none()) => {
                format!("{summary}, but no new frame shows the screen of a case: name one after its case")
            }
            count => format!("{summary}; new frames that show the screen of no case: {count}"),
        }
    }
}

fn side_by_side(pair: &[Vec<u8>; 2], format: &str, captions: [&str; 2]) -> String {
    let figures = pair.iter().zip(captions).map(|(picture, caption)| {
        let source = format!("data:image/{format};base64,{}", BASE64_STANDARD.encode(picture));
        format!("<figure><figcaption>{caption}</figcaption><img alt='{caption}' src='{source}'></figure>")
    });
    format!("<div class='{format}'>{}</div>\n", figures.collect::<String>())
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for case in &self.cases {
            writeln!(f, "{} {}", if case.passed { "pass" } else { "FAIL" }, case.title())?;
            for difference in &case.differences {
                writeln!(f, "     {difference}")?;
                if let Some((expected, actual)) = difference.expected.as_ref().zip(difference.actual.as_ref()) {
                    writeln!(f, "       expected {}, actual {}", expected.display(), actual.display())?;
                }
            }
        }
        f.write_str(&self.summary())?;
        self.page.iter().try_for_each(|page| write!(f, "\nPictures: {}", page.display()))
    }
}
