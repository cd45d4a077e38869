//! `tapsight audit`.

use std::path::PathBuf;
use std::sync::Arc;

use tapsight::audit::{Audit, Decimal, Plan, Source};
use tapsight::pack::Area;
use tapsight::runs::RunFolder;
use tapsight::{Error, Result, Setup, load_pack};

use crate::device::DeviceArgs;
use crate::host::tell;
use crate::interrupt::Interrupt;
use crate::output::{note, print_as};

#[derive(clap::Args)]
#[command(mut_arg("device", |device| device.required(false)))]
pub struct Args {
    /// A YAML file that holds any of the options below. An option that is given too comes first
    #[arg(value_name = "AUDIT.yaml")]
    file: Option<PathBuf>,
    #[command(flatten)]
    device: Option<DeviceArgs>,
    /// What the list should hold: a CSV, XLSX or JSON file
    #[arg(long, value_name = "FILE")]
    master: Option<PathBuf>,
    /// The master's sheet [default: the one that fits the list best]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The master's line that names its columns, where several could
    #[arg(long, value_name = "LINE")]
    header: Option<usize>,
    /// The master's encoding, such as Shift_JIS [default: UTF-8, or UTF-16 by its mark]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// What comes before the master's decimals, where its numbers do not tell: `point` or `comma`
    #[arg(long, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// The rows as the game has them: a JSON or HAR file. With a master it needs no device
    #[arg(long, value_name = "FILE")]
    rows: Option<PathBuf>,
    /// A part of the URL or the path at which those rows are [default: the list that fits best]
    #[arg(long, value_name = "TEXT")]
    at: Option<String>,
    /// The field of those rows that a column of the master is
    #[arg(long, value_name = "COLUMN=FIELD", value_parser = named::<String>)]
    from: Vec<(String, String)>,
    /// A column that says which row is which
    #[arg(long, value_name = "COLUMN", value_delimiter = ',')]
    key: Vec<String>,
    /// A column to check, which must then be found [default: all that are found]
    #[arg(long, value_name = "COLUMN", value_delimiter = ',')]
    field: Vec<String>,
    /// Where the first row shows a column that is not found by its values, in percent of the screen
    #[arg(long, value_name = "COLUMN=L,T,W,H", value_parser = named::<Percent>)]
    area: Vec<(String, Percent)>,
    /// Where the list is, in percent of the screen
    #[arg(long, value_name = "L,T,W,H")]
    region: Option<Percent>,
    /// Where text is taken from: `pixels`, `elements` (the DOM), or `both`, checked against each other [default: auto]
    #[arg(long, value_name = "SOURCE")]
    read: Option<Source>,
    /// A folder of templates, each named as the master names that icon
    #[arg(long, value_name = "DIR")]
    icons: Option<PathBuf>,
    /// The same as a gallery, which also knows an icon in a frame or under a badge
    #[arg(long, value_name = "DIR")]
    gallery: Option<PathBuf>,
    /// Open each row's own page, and check the columns that it shows
    #[arg(long)]
    detail: bool,
    /// The caption of what closes that page [default: its cross, or the back key]
    #[arg(long, value_name = "TEXT")]
    close: Option<String>,
    /// Lift a guard: purchase, ad, destructive, developer, unread, or one of the pack's
    #[arg(long, value_name = "GUARD", value_delimiter = ',')]
    allow: Vec<String>,
    /// What is known about the game, for its guards
    #[arg(long, value_name = "DIR")]
    pack: Option<PathBuf>,
    /// Where the report goes [default: a new folder in ./tapsight-runs]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the findings as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone)]
struct Percent(Area);

impl std::str::FromStr for Percent {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Option<Vec<f32>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
        let sides = numbers.and_then(|numbers| numbers.try_into().ok());
        sides.map(|sides| Self(Area(sides))).ok_or("write left, top, width and height, as in 0,20,100,80")
    }
}

fn named<T: std::str::FromStr<Err: ToString>>(text: &str) -> Result<(String, T), String> {
    let (name, value) = text.split_once('=').ok_or("write the column, an equals sign and the value")?;
    Ok((name.into(), value.parse().map_err(|cause: T::Err| cause.to_string())?))
}

pub fn run(args: Args) -> Result<bool> {
    let file = args.file.map(Plan::load).transpose()?.unwrap_or_default();
    let audit = Audit::new(file.overruled_by(Plan {
        version: None,
        master: args.master,
        sheet: args.sheet,
        header: args.header,
        encoding: args.encoding,
        decimal: args.decimal,
        rows: args.rows,
        at: args.at,
        from: args.from.into_iter().collect(),
        key: args.key,
        fields: args.field,
        areas: args.area.into_iter().map(|(name, area)| (name, area.0)).collect(),
        region: args.region.map(|region| region.0),
        read: args.read.unwrap_or_default(),
        icons: args.icons,
        gallery: args.gallery,
        detail: args.detail,
        close: args.close,
        allow: args.allow,
    }))?;
    let pack = Arc::new(args.pack.map(load_pack).transpose()?.unwrap_or_default());
    let folder = || RunFolder::create(args.out.as_deref());
    let findings = match args.device {
        None => audit.compare((!audit.needs_device()).then(folder).transpose()?.as_ref())?,
        Some(device) => {
            let (interrupt, mut device) = (Interrupt::catch(), device.connect()?);
            audit.run(&mut *device, Setup { pack, folder: Some(folder()?), ..Setup::default() }, |event| {
                event.into_iter().for_each(tell);
                interrupt.flow()
            })?
        }
    };
    if findings.report.is_some() {
        print_as(args.json, &findings, &findings)?;
    }
    findings
        .report
        .iter()
        .for_each(|page| note(format_args!("The report is {}, beside its CSV file.", page.display())));
    Error::of_run(&findings.summary).map_or(Ok(findings.passed), Err)
}
