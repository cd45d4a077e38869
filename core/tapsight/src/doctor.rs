//! What is installed, what is missing, and how to get it. Nothing is downloaded or started, and no key is shown.

use std::env;
use std::path::{Path, PathBuf};

use serde::Serialize;
use tapsight_models::manifest::FILES;
use tapsight_models::{Models, State};

/// The variables from which the usual providers' keys are taken.
const MODEL_KEYS: [&str; 5] =
    ["TAPSIGHT_MODEL_KEY", "OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY", "AWS_BEARER_TOKEN_BEDROCK"];
/// What a program is needed for, its names, and how to get it.
const PROGRAMS: [(&str, &str, &[&str], &str); 5] = [
    ("adb", "Android devices", &["adb"], "install Android's platform-tools, or `apt install adb`"),
    (
        "browser driver",
        "games in a browser",
        &["chromedriver", "geckodriver", "msedgedriver", "safaridriver"],
        "`apt install chromium-driver`, or the driver that goes with your browser",
    ),
    ("Appium", "iOS devices", &["appium"], "`npm install -g appium`, then `appium driver install xcuitest`"),
    ("pytest", "the `game` fixture", &["pytest"], "`pip install pytest`"),
    ("Ray", "a fleet of devices", &["ray"], "`pip install 'tapsight[fleet]'`"),
];

/// How one thing stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    /// It is there.
    Ok,
    /// It is not, and only what needs it is affected.
    Missing,
    /// It is set up wrongly, or is damaged.
    Broken,
}

/// One thing that tapsight can use.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Check {
    /// What it is.
    pub name: &'static str,
    /// What it is needed for.
    pub needed_for: &'static str,
    /// How it stands.
    pub state: Health,
    /// What was found.
    pub found: String,
    /// What to do, where there is something to.
    pub advice: Option<String>,
}

impl Check {
    fn ok(name: &'static str, needed_for: &'static str, found: impl Into<String>) -> Self {
        Self { name, needed_for, state: Health::Ok, found: found.into(), advice: None }
    }

    fn but(self, state: Health, advice: impl Into<String>) -> Self {
        Self { state, advice: Some(advice.into()), ..self }
    }
}

/// Looks this machine over.
pub fn checks() -> Vec<Check> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let system = format!("{} on {} {}, {cores} cores", env!("CARGO_PKG_VERSION"), env::consts::OS, env::consts::ARCH);
    let models = Models::default();
    let mut checks = vec![
        Check::ok("tapsight", "boards, templates and marks", system),
        folder(),
        model(&models, "ocr", "OCR model", "reading text"),
        model(&models, "dinov2", "DINOv2 model", "telling items and characters apart"),
        engine(&models),
        desktop(),
    ];
    checks.extend(PROGRAMS.map(
        |(name, needed_for, names, advice)| match names.iter().find_map(|name| program(name)) {
            Some(path) => Check::ok(name, needed_for, path.display().to_string()),
            None => Check::ok(name, needed_for, "not on PATH").but(Health::Missing, advice),
        },
    ));
    checks.extend([keys(), langfuse()]);
    checks
}

fn is_set(name: &str) -> bool {
    env::var_os(name).is_some_and(|value| !value.is_empty())
}

/// A program on `PATH`, or beside the one that runs, as in a virtual environment that is not activated.
fn program(name: &str) -> Option<PathBuf> {
    let beside = env::args_os().next().and_then(|ours| Some(Path::new(&ours).parent()?.to_owned()));
    let path = env::var_os("PATH").unwrap_or_default();
    let endings: &[&str] = if cfg!(windows) { &["exe", "cmd", "bat"] } else { &[""] };
    let folders = beside.into_iter().chain(env::split_paths(&path)).filter(|folder| !folder.as_os_str().is_empty());
    folders
        .flat_map(|folder| endings.iter().map(move |ending| folder.join(name).with_extension(ending)))
        .find(|file| file.is_file())
}

fn folder() -> Check {
    let parent = tapsight_runs::RunFolder::usual_parent();
    let parent = std::path::absolute(&parent).unwrap_or(parent);
    let check = Check::ok("runs folder", "traces and reports", parent.display().to_string());
    let probe = parent.ancestors().find(|above| above.exists()).unwrap_or(&parent);
    let probe = probe.join(format!(".tapsight-{}.tmp", std::process::id()));
    match std::fs::File::create_new(&probe).map(drop).and_then(|()| std::fs::remove_file(&probe)) {
        Ok(()) => check,
        Err(cause) => {
            check.but(Health::Broken, format!("it cannot be written ({cause}): give --out, or set TAPSIGHT_RUNS"))
        }
    }
}

fn model(models: &Models, model: &str, name: &'static str, needed_for: &'static str) -> Check {
    let files: Vec<_> = FILES.iter().filter(|file| file.model == model).map(|file| models.status(file)).collect();
    let megabytes = files.iter().map(|file| file.bytes).sum::<u64>() / 1_000_000;
    let having = |state| files.iter().find(|file| file.state == state);
    let place = |file: &tapsight_models::FileStatus| file.path.clone().unwrap_or_else(|| "in memory".into());
    let check = |found: String| Check::ok(name, needed_for, found);
    let fetch = format!("`tapsight models fetch {model}` downloads it ({megabytes} MB)");
    match (having(State::Damaged), having(State::Missing), having(State::Custom)) {
        (Some(file), ..) => check(format!("{} is damaged", place(file))).but(Health::Broken, fetch),
        (_, Some(file), _) => check(format!("no {}", place(file))).but(Health::Missing, fetch),
        (.., Some(file)) => check(format!("{} is not the published file", place(file)))
            .but(Health::Ok, format!("unless it is your own, delete it, and then {fetch}")),
        _ => check(format!("ready, {megabytes} MB")),
    }
}

fn engine(models: &Models) -> Check {
    let check = |found: String| Check::ok("engine", "running those models", found);
    match models.chosen_engine() {
        Ok((engine, Some(library))) if library.is_file() => check(format!("{engine}, from {}", library.display())),
        Ok((_, Some(library))) => check(format!("no file {}", library.display()))
            .but(Health::Broken, "set TAPSIGHT_ONNXRUNTIME to ONNX Runtime's library, or unset it"),
        Ok((engine, None)) => check(format!("{engine}, built in"))
            .but(Health::Ok, "ONNX Runtime is faster: set TAPSIGHT_ONNXRUNTIME to its library, as the wheel does"),
        Err(cause) => check("none".into()).but(Health::Broken, cause.to_string()),
    }
}

fn desktop() -> Check {
    let check = |found: &str| Check::ok("desktop", "games on this computer", found);
    let start = if program("Xvfb").is_some() { "" } else { "`apt install xvfb`, then " };
    let advice = format!("{start}`Xvfb :99 &` gives a display, for --device x11::99");
    match env::var("DISPLAY").ok().filter(|display| !display.is_empty()) {
        _ if cfg!(windows) => check("Windows"),
        _ if cfg!(target_os = "macos") => {
            check("macOS").but(Health::Ok, "give the terminal the Screen Recording and Accessibility permissions")
        }
        _ if is_set("WAYLAND_DISPLAY") => check("Wayland, which cannot be captured").but(Health::Missing, advice),
        Some(display) => check(&format!("DISPLAY is {display}")),
        None => check("DISPLAY is not set").but(Health::Missing, advice),
    }
}

fn keys() -> Check {
    let set: Vec<_> = MODEL_KEYS.into_iter().filter(|name| is_set(name)).collect();
    let check = |found: &str| Check::ok("model key", "a hosted model as the chooser", found);
    match set.is_empty() {
        true => check("none of the usual ones is set")
            .but(Health::Missing, "set OPENAI_API_KEY or your provider's, or name a local server with --model-url"),
        false => check(&format!("set: {}", set.join(", "))),
    }
}

fn langfuse() -> Check {
    let check = |found: &str| Check::ok("collector", "exporting spans", found);
    let advice = "set LANGFUSE_PUBLIC_KEY and LANGFUSE_SECRET_KEY, or OTEL_EXPORTER_OTLP_ENDPOINT";
    match crate::Collector::from_env() {
        Some(_) => check("named by the environment"),
        None if is_set("LANGFUSE_PUBLIC_KEY") != is_set("LANGFUSE_SECRET_KEY") => {
            check("only one of Langfuse's two keys is set").but(Health::Broken, advice)
        }
        None => check("none is named").but(Health::Missing, advice),
    }
}
