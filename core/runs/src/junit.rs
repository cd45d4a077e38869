//! A run as JUnit XML: a test case for each mission.

use quick_xml::escape::escape;
use tapsight_protocol::{Header, Stop, Summary};

/// One test case. `problem` is its child element's name, type and message.
struct Case<'a> {
    name: String,
    seconds: f64,
    problem: Option<(&'static str, &'static str, &'a str)>,
    frame: Option<&'a str>,
}

pub fn render(header: &Header, summary: &Summary) -> String {
    let (suite, cases) = (text(header.task.as_deref().unwrap_or("play")), cases(summary));
    let count = |element| cases.iter().filter(|case| case.problem.is_some_and(|(name, ..)| name == element)).count();
    let (failures, errors, skipped) = (count("failure"), count("error"), count("skipped"));
    let (tests, seconds) = (cases.len(), cases.iter().map(|case| case.seconds).sum::<f64>());
    let totals = format!(r#"tests="{tests}" failures="{failures}" errors="{errors}" time="{seconds:.3}""#);
    let mut xml = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n");
    xml += &format!("  <testsuite name=\"{suite}\" {totals} skipped=\"{skipped}\">\n");
    for Case { name, seconds, problem, frame } in &cases {
        xml += &format!("    <testcase name=\"{}\" classname=\"{suite}\" time=\"{seconds:.3}\">\n", text(name));
        if let Some((element, kind, message)) = problem {
            let kind = if *element == "skipped" { String::new() } else { format!(" type=\"{kind}\"") };
            xml += &format!("      <{element}{kind} message=\"{}\"/>\n", text(message));
        }
        if let Some(frame) = frame {
            xml += &format!("      <system-out>Last frame: {}</system-out>\n", text(frame));
        }
        xml += "    </testcase>\n";
    }
    xml + "  </testsuite>\n</testsuites>\n"
}

/// Only the failure that ended the run counts as one. A failed try from which the workflow went on is skipped.
fn cases(summary: &Summary) -> Vec<Case<'_>> {
    let element = |stop: Stop| if stop.could_not_run() { "error" } else { "failure" };
    let mut cases = Vec::new();
    for (at, end) in summary.missions.iter().enumerate() {
        let is_decisive = !summary.passed && summary.stop.is_some() && at + 1 == summary.missions.len();
        let element = if is_decisive { element(end.stop) } else { "skipped" };
        let name = match summary.missions[..at].iter().filter(|earlier| earlier.name == end.name).count() {
            0 => end.name.clone(),
            earlier => format!("{} ({})", end.name, earlier + 1),
        };
        let problem = (!end.passed).then_some((element, end.stop.name(), end.reason.as_str()));
        cases.push(Case { name, seconds: end.seconds, problem, frame: end.frame.as_deref() });
    }
    let problem = match summary.stop {
        None => Some(("error", "unfinished", "the run did not end")),
        Some(stop) if !summary.passed && summary.missions.last().is_none_or(|end| end.passed) => {
            Some((element(stop), stop.name(), summary.reason.as_str()))
        }
        Some(_) => None,
    };
    cases.extend(problem.map(|_| Case { name: "run".into(), seconds: 0.0, problem, frame: None }));
    cases
}

/// Any text, made fit for XML or HTML. XML cannot hold control characters in any form, and a crash log may.
pub fn text(raw: &str) -> String {
    escape(raw.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")).into_owned()
}
