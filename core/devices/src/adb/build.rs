//! The build on the phone: installing it, erasing what it has stored, and naming it.

use std::fs::File;
use std::io::{self, Read};
use std::time::Duration;

use tapsight_protocol::{About, DeviceError};

use super::shell::{Shell, quote};

/// Android verifies and compiles a large game before it answers, and may ask on its screen for consent.
const INSTALL_LIMIT: Duration = Duration::from_secs(600);
/// The package manager answers with a line, or with a stack trace.
const MAX_ANSWER: u64 = 1 << 16;

/// The package of `package` or `package/activity`. A URL has none.
fn package(app: &str) -> Option<&str> {
    app.split('/').next().filter(|package| !package.is_empty() && !app.contains(':'))
}

fn succeeded(said: &str) -> bool {
    said.lines().any(|line| line.trim() == "Success")
}

/// The start of a refusal, which leaves out any stack trace.
fn refusal(said: &str) -> String {
    said.lines().map(str::trim).filter(|line| !line.is_empty()).take(2).collect::<Vec<_>>().join(" ")
}

/// Streams an APK to the package manager, as `adb install -r -t -d` does.
pub fn install(shell: &mut Shell, build: &str) -> Result<(), DeviceError> {
    let name = shell.name();
    let bad =
        |cause: &dyn std::fmt::Display| DeviceError::BadAction(format!("{name}: cannot install {build}: {cause}"));
    if !build.to_lowercase().ends_with(".apk") {
        return Err(bad(&"adb takes one .apk file, which `bundletool build-apks --mode=universal` makes of a bundle"));
    }
    let mut file = File::open(build).map_err(|cause| bad(&cause))?;
    let size = file.metadata().map_err(|cause| bad(&cause))?.len();
    // This waits for a phone that is just reconnecting.
    shell.query(":")?;
    let mut send = || {
        let mut stream = shell.server.exec(&shell.serial, &format!("cmd package install -r -t -d -S {size}"))?;
        stream.set_read_timeout(Some(INSTALL_LIMIT))?;
        let (sent, mut said) = (io::copy(&mut file, &mut stream), Vec::new());
        // A phone that has no room says so and hangs up, so its answer comes before the broken pipe.
        let read = stream.take(MAX_ANSWER).read_to_end(&mut said);
        if said.is_empty() {
            sent.and(read)?;
        }
        io::Result::Ok(String::from_utf8_lossy(&said).into_owned())
    };
    match send() {
        Ok(said) if succeeded(&said) => Ok(()),
        Ok(said) if said.is_empty() => {
            Err(shell.failed(format_args!("cannot install {build}: the connection was lost")))
        }
        Ok(said) => Err(shell.failed(format_args!("cannot install {build}: {}", refusal(&said)))),
        Err(cause) => Err(shell.failed(format_args!("cannot install {build}: {cause}"))),
    }
}

pub fn reset(shell: &mut Shell, app: &str, erase: bool) -> Result<(), DeviceError> {
    let Some(package) = package(app) else {
        return Err(DeviceError::BadAction(format!("{}: an app is reset by its package, not by a URL", shell.name())));
    };
    // Both do no harm twice, and clearing also stops the app.
    match shell.query(&format!("{} {}", if erase { "pm clear" } else { "am force-stop" }, quote(package)))? {
        said if erase && !succeeded(&said) => Err(shell.failed(format_args!(
            "cannot erase the data of {package}, which may not be installed: {}",
            refusal(&said)
        ))),
        _ => Ok(()),
    }
}

pub fn about(shell: &mut Shell, app: Option<&str>) -> Result<About, DeviceError> {
    let (model, release) = (shell.query("getprop ro.product.model")?, shell.query("getprop ro.build.version.release")?);
    let dump = app.and_then(package).map(|package| format!("dumpsys package {} | grep version", quote(package)));
    let dump = dump.map(|command| shell.query(&command)).transpose()?.unwrap_or_default();
    // A system app that was updated is listed twice, with the update first.
    let name = dump.lines().find_map(|line| line.trim().strip_prefix("versionName="));
    let code = dump.split_whitespace().find_map(|word| word.strip_prefix("versionCode="));
    Ok(About {
        device: format!("{}, Android {} ({})", model.trim(), release.trim(), shell.name()),
        version: name.zip(code).map(|(name, code)| format!("{name} ({code})")),
    })
}
