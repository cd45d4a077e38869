//! The index of a suite's reports: one page with no script, and the worst news first.

use tapsight_runs::{JUNIT, THEME, markup_text as text};

use super::{Attempt, CaseResult, Results, Verdict};

const HEAD: &str = "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
    <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
    <meta http-equiv=\"Content-Security-Policy\" \
    content=\"default-src 'none'; img-src 'self'; style-src 'unsafe-inline'\">\n";
const STYLE: &str = include_str!("page.css");

pub fn render(results: &Results) -> String {
    let suite = text(&results.suite);
    let mut page = format!("{HEAD}<title>{suite}: {results}</title>\n<style>\n{THEME}{STYLE}</style>\n<main>\n");
    let counts = Verdict::ALL.map(|verdict| match results.count(verdict) {
        0 => String::new(),
        count => badge(verdict, &format!("{count} {verdict}")),
    });
    page += &format!("<header><h1>{suite}</h1><p class=\"wrap\">{}</p>\n<dl>", counts.concat());
    let unknown = || "not known".to_owned();
    let mut facts = vec![
        ("Build", results.build.clone().unwrap_or_else(unknown)),
        ("Device", Some(results.devices.join("; ")).filter(|names| !names.is_empty()).unwrap_or_else(unknown)),
        ("Started", results.timestamp().replace('T', " ") + " UTC"),
    ];
    facts.extend(results.shard.map(|shard| ("Shard", shard.to_string())));
    page.extend(facts.iter().map(|(name, value)| format!("<dt>{name}</dt><dd>{}</dd>", text(value))));
    page += &format!("<dt>For CI</dt><dd><a href=\"{JUNIT}\">{JUNIT}</a></dd></dl>\n");
    page.extend(results.notes.iter().map(|note| format!("<p class=\"note\">{}</p>\n", text(note))));
    page += "</header>\n";
    for verdict in Verdict::ALL {
        let cases = results.cases.iter().filter(|case| case.verdict == verdict);
        page.extend(cases.map(|case| section(case, results.devices.len() > 1)));
    }
    page + "</main>\n"
}

fn badge(verdict: Verdict, words: &str) -> String {
    let mood = match verdict {
        Verdict::Passed => "good",
        Verdict::Failed => "bad",
        Verdict::Flaky | Verdict::CouldNotRun | Verdict::Unfinished => "warn",
        Verdict::Skipped => "",
    };
    format!("<span class=\"badge\" data-mood=\"{mood}\">{words}</span>")
}

fn section(case: &CaseResult, names_device: bool) -> String {
    let (name, verdict) = (text(&case.name), badge(case.verdict, &case.verdict.to_string()));
    let mut html = format!("<section><div class=\"grow\"><h2 class=\"row\">{verdict}{name}</h2>\n");
    if case.attempts.is_empty() {
        html += &format!("<p>{}</p>\n", text(&case.reason));
    }
    let lost = |how: &String| format!("<p class=\"note\">Retried after a lost worker: {}</p>\n", text(how));
    html.extend(case.lost_workers.iter().map(lost));
    for (number, attempt) in (1..).zip(&case.attempts) {
        let which =
            if case.attempts.len() > 1 { format!("<b>Try {number} {}:</b> ", attempt.verdict) } else { "".into() };
        html += &format!(
            "<p>{which}{} <span class=\"soft\">{}</span></p>\n",
            text(&attempt.reason),
            trail(attempt, names_device)
        );
    }
    html += "</div>";
    if let Some(attempt) = case.telling().filter(|attempt| attempt.verdict != Verdict::Passed)
        && let Some(picture) = &attempt.picture
    {
        let (link, picture) = (text(attempt.reports.first().unwrap_or(picture)), text(picture));
        html += &format!("<a href=\"{link}\"><img src=\"{picture}\" alt=\"The last frame\" loading=\"lazy\"></a>");
    }
    html + "</section>\n"
}

/// How long a try took, where, and the links to what it left.
fn trail(attempt: &Attempt, names_device: bool) -> String {
    let mut parts = vec![format!("{:.1} s", attempt.seconds)];
    parts.extend(attempt.device.as_deref().filter(|_| names_device).map(text));
    parts.extend(attempt.reports.iter().map(|report| {
        let inside = report.strip_prefix(&attempt.folder).unwrap_or(report);
        let label = inside.trim_start_matches('/').split(['/', '.']).next().unwrap_or_default();
        format!("<a href=\"{}\">{}</a>", text(report), text(label))
    }));
    parts.extend(attempt.pruned.then(|| "its files were deleted to save disk space".into()));
    parts.iter().map(|part| format!(" · {part}")).collect()
}
