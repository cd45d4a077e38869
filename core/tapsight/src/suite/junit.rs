//! A suite as JUnit XML. Retries are written as Maven Surefire writes them, which CI servers know.

use tapsight_runs::markup_text as text;

use super::{Attempt, CaseResult, Results, Verdict};

pub fn render(results: &Results) -> String {
    let (suite, count) = (text(&results.suite), |verdict| results.count(verdict));
    let (tests, failures) = (results.cases.len(), count(Verdict::Failed));
    let errors = count(Verdict::CouldNotRun) + count(Verdict::Unfinished);
    let seconds = results.cases.iter().fold(0.0, |sum, case| sum + case.seconds());
    let totals =
        format!(r#"name="{suite}" tests="{tests}" failures="{failures}" errors="{errors}" time="{seconds:.3}""#);
    let mut xml = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n");
    let (skipped, timestamp) = (count(Verdict::Skipped), results.timestamp());
    xml += &format!("  <testsuite {totals} skipped=\"{skipped}\" timestamp=\"{timestamp}\">\n");
    let mut facts = vec![("tapsight", results.tapsight.clone()), ("flaky", count(Verdict::Flaky).to_string())];
    facts.extend(results.build.iter().map(|build| ("build", build.clone())));
    facts.extend(results.devices.iter().map(|device| ("device", device.clone())));
    facts.extend(results.shard.map(|shard| ("shard", shard.to_string())));
    facts.extend(results.notes.iter().map(|note| ("note", note.clone())));
    xml += &properties("    ", &facts);
    xml.extend(results.cases.iter().map(|case| test_case(&suite, case)));
    xml + "  </testsuite>\n</testsuites>\n"
}

fn properties(indent: &str, facts: &[(&str, String)]) -> String {
    let line =
        |(name, value): &(&str, String)| format!("{indent}  <property name=\"{name}\" value=\"{}\"/>\n", text(value));
    format!("{indent}<properties>\n{}{indent}</properties>\n", facts.iter().map(line).collect::<String>())
}

fn test_case(suite: &str, case: &CaseResult) -> String {
    let (name, seconds, telling) = (text(&case.name), case.seconds(), case.telling());
    let mut xml = format!("    <testcase name=\"{name}\" classname=\"{suite}\" time=\"{seconds:.3}\">\n");
    let mut facts = vec![("verdict", case.verdict.to_string())];
    facts.extend(telling.and_then(|attempt| attempt.device.clone()).map(|device| ("device", device)));
    facts.extend(case.lost_workers.iter().map(|how| ("lost_worker", how.clone())));
    xml += &properties("      ", &facts);
    let reason = text(&case.reason);
    let kind = text(telling.map_or("not_run", |attempt| &attempt.stop));
    match case.verdict {
        Verdict::Passed | Verdict::Flaky => {}
        Verdict::Skipped => xml += &format!("      <skipped message=\"{reason}\"/>\n"),
        // Some servers show only the message, and others only the body.
        Verdict::Failed => xml += &format!("      <failure type=\"{kind}\" message=\"{reason}\">{reason}</failure>\n"),
        _ => xml += &format!("      <error type=\"{kind}\" message=\"{reason}\">{reason}</error>\n"),
    }
    let is_told = |attempt| case.verdict != Verdict::Flaky && telling.is_some_and(|it| std::ptr::eq(it, attempt));
    for attempt in case.attempts.iter().filter(|attempt| attempt.verdict != Verdict::Passed && !is_told(*attempt)) {
        let when = if case.verdict == Verdict::Flaky { "flaky" } else { "rerun" };
        let what = if attempt.verdict == Verdict::Failed { "Failure" } else { "Error" };
        let (kind, reason) = (text(&attempt.stop), text(&attempt.reason));
        xml += &format!("      <{when}{what} type=\"{kind}\" message=\"{reason}\">");
        xml += &format!("<stackTrace>{reason}</stackTrace></{when}{what}>\n");
    }
    let lost = case.lost_workers.iter().map(|how| format!("Retried after a lost worker: {how}"));
    let lines: Vec<String> = lost.chain((1..).zip(&case.attempts).flat_map(evidence)).map(|it| text(&it)).collect();
    if !lines.is_empty() {
        xml += &format!("      <system-out>{}\n</system-out>\n", lines.join("\n"));
    }
    xml + "    </testcase>\n"
}

/// Jenkins and GitLab show a file that is named in this way beside its test.
fn evidence((number, attempt): (usize, &Attempt)) -> Vec<String> {
    let report = attempt.reports.first().map(|report| format!("Try {number} {}: {report}", attempt.verdict));
    let picture = attempt.picture.iter().filter(|_| attempt.verdict != Verdict::Passed);
    report.into_iter().chain(picture.map(|picture| format!("[[ATTACHMENT|{picture}]]"))).collect()
}
