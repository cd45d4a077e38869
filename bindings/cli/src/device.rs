//! `tapsight devices` and `tapsight capture`, and how every subcommand names a device.

use std::path::PathBuf;

use tapsight::devices::{Adb, Desktop, Listed};
use tapsight::{Device, Result, connect_with, files, read_capabilities};

use crate::interrupt::Interrupt;
use crate::output::{note, print, print_json};

#[derive(clap::Args)]
pub struct DeviceArgs {
    /// Where the game is: `sample[:SEED][@WxH][,OPTION]` (built in), `adb[:SERIAL]` (Android), `webdriver:URL`
    /// (a browser or iOS), `desktop[@TITLE]` or `x11[:DISPLAY][@TITLE]`. `tapsight devices` lists what is connected
    #[arg(long, env = "TAPSIGHT_DEVICE", hide_env_values = true)]
    device: String,
    /// A WebDriver session's capabilities: a JSON object, or a file that holds one
    #[arg(long, value_name = "JSON")]
    capabilities: Option<String>,
    /// First start this: a package or bundle id, a URL, or a program
    #[arg(long, value_name = "APP")]
    launch: Option<String>,
}

impl DeviceArgs {
    /// What starts the game again. The sample game needs no name.
    pub fn app(&self) -> Option<String> {
        self.launch.clone().or_else(|| self.device.starts_with("sample").then(String::new))
    }

    pub fn connect(&self) -> Result<Box<dyn Device>> {
        let capabilities = self.capabilities.as_deref().map(read_capabilities).transpose()?;
        let mut device = connect_with(&self.device, &capabilities.unwrap_or_default())?;
        self.launch.iter().try_for_each(|app| device.launch(app))?;
        Ok(device)
    }
}

#[derive(clap::Args)]
pub struct ListArgs {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct CaptureArgs {
    #[command(flatten)]
    device: DeviceArgs,
    /// Where to save the frame
    #[arg(value_name = "OUT.png")]
    out: PathBuf,
    /// Also print the device's UI tree, as JSON
    #[arg(long)]
    elements: bool,
}

pub fn list(args: &ListArgs) -> Result<bool> {
    let mut devices =
        vec![Listed { spec: "sample".into(), description: "the built-in sample game".into(), problem: None }];
    for found in [Adb::list(), Desktop::list()] {
        found.map_or_else(|cause| note(format_args!("not listed: {cause}")), |found| devices.extend(found));
    }
    if args.json {
        return print_json(&serde_json::json!({ "devices": devices })).map(|()| true);
    }
    let width = devices.iter().map(|device| device.spec.chars().count()).max().unwrap_or_default();
    for Listed { spec, description, problem } in devices {
        // Any program can choose its title, and a terminal obeys control characters.
        let spec = spec.replace(char::is_control, " ");
        print(format_args!(
            "{spec:width$}  {description}{}",
            problem.map_or(String::new(), |it| format!(", but {it}"))
        ))?;
    }
    Ok(true)
}

pub fn capture(args: &CaptureArgs) -> Result<bool> {
    // The one capture goes on after Ctrl-C, so that a remote session is ended.
    Interrupt::catch();
    let mut device = args.device.connect()?;
    let frame = device.capture()?;
    files::save_png(&frame, &args.out)?;
    note(format_args!("Saved {}x{} pixels in {}", frame.width(), frame.height(), args.out.display()));
    if args.elements {
        print_json(&serde_json::json!({ "elements": device.elements()? }))?;
    }
    Ok(true)
}
