//! `tapsight pack edit`.

use std::path::PathBuf;

use tapsight::editor::{Editor, Sources};
use tapsight::{Result, default_text};

use crate::device::DeviceArgs;
use crate::interrupt::Interrupt;
use crate::output::{note, print};

#[derive(clap::Args)]
#[group(id = "edit")]
#[command(mut_arg("device", |device| device.required(false)))]
pub struct Args {
    /// The pack's folder. A new pack is started where it is missing or empty
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Screenshots, and folders of runs, to work on. The page can open more
    #[arg(value_name = "SCREENSHOT|RUN")]
    material: Vec<PathBuf>,
    #[command(flatten)]
    live: Option<DeviceArgs>,
    /// Read no text, and so need no OCR model
    #[arg(long)]
    no_text: bool,
    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long)]
    port: Option<u16>,
}

pub fn run(args: &Args) -> Result<bool> {
    let (editor, interrupt) = (Editor::new(&args.folder, &args.material, args.port.unwrap_or(0))?, Interrupt::catch());
    let sources = Sources {
        device: args.live.as_ref().map(DeviceArgs::connect).transpose()?,
        app: args.live.as_ref().and_then(DeviceArgs::app),
        text: (!args.no_text).then(default_text),
    };
    print(editor.url())?;
    note(format_args!("Open that address in a browser to edit {}. Ctrl-C ends this.", args.folder.display()));
    editor.serve(sources, || interrupt.is_set()).map(|()| true)
}
