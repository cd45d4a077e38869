//! `tapsight pack test` and `tapsight pack keep`.

use std::path::PathBuf;
use std::sync::Arc;

use tapsight::cases::{self, Options};
use tapsight::text::ReadText;
use tapsight::{Result, VisionError, connect, default_text, files, load_pack};

use crate::output::{print, print_as};

#[derive(clap::Args)]
pub struct TestArgs {
    /// The pack's folder
    #[arg(default_value = ".")]
    pack: PathBuf,
    /// Also check a new build's screenshots, folders of them or runs, each against the case of its screen
    #[arg(long, value_name = "PATH", num_args = 1..)]
    frames: Vec<PathBuf>,
    /// Also check the screen that this device shows now
    #[arg(long)]
    device: Option<String>,
    /// Run this case alone; repeat it for more
    #[arg(long = "case", value_name = "NAME")]
    only: Vec<String>,
    /// Where the page and the pictures go [default: a new run folder, if a case fails]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    text: Text,
}

#[derive(clap::Args)]
pub struct KeepArgs {
    /// The pack's folder
    pack: PathBuf,
    /// Screenshots. Each is kept under its file's name, and updates a case of that name
    #[arg(required = true)]
    images: Vec<PathBuf>,
    #[command(flatten)]
    text: Text,
}

#[derive(clap::Args)]
struct Text {
    /// Read no text, and so need no OCR model
    #[arg(long)]
    no_text: bool,
}

impl Text {
    fn reader(&self) -> Option<Arc<dyn ReadText>> {
        (!self.no_text).then(default_text)
    }
}

pub fn test(args: &TestArgs) -> Result<bool> {
    let mut images = Vec::new();
    if let Some(device) = &args.device {
        images.push(("the device's screen".into(), connect(device)?.capture()?.to_image()));
    }
    let reader = args.text.reader();
    let options = Options { text: reader.as_deref(), only: args.only.clone(), frames: args.frames.clone(), images };
    let mut report = cases::test(&args.pack, &options)?;
    if args.out.is_some() || !report.passed {
        report.save(args.out.as_deref())?;
    }
    print_as(args.json, &report, &report).map(|()| report.passed)
}

pub fn keep(args: &KeepArgs) -> Result<bool> {
    let (pack, reader) = (Arc::new(load_pack(&args.pack)?), args.text.reader());
    let mut all: Vec<cases::Kept> = Vec::new();
    for path in &args.images {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().replace('.', "-");
        if all.iter().any(|kept| kept.name.eq_ignore_ascii_case(&name)) {
            return Err(VisionError::BadInput(format!("two of the screenshots are called {name:?}")).into());
        }
        all.push(cases::keep(&pack, &files::load(path)?.frame(), Some(&name), reader.as_deref())?);
    }
    for kept in &all {
        kept.save(&args.pack)?;
        print(format_args!("Kept {}", args.pack.join(&kept.files[1].0).display()))?;
    }
    Ok(true)
}
