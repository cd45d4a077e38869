//! An audit as a behaviour: walk the list, judge it, open its rows, and report.

use std::sync::{Arc, Mutex};

use tapsight_agent::behaviour::{Behaviour, Context, End, Flow, Work};
use tapsight_pack::Mission;
use tapsight_runs::RunFolder;

use super::album::Album;
use super::judge::field::Reader;
use super::judge::screen::Sheet;
use super::judge::{Judged, data};
use super::plan::Source;
use super::table::Table;
use super::walk::eyes::Eyes;
use super::walk::{Walker, failure, lock};
use super::{Audit, Findings, conclude, report};
use crate::text::ReadText;
use crate::{Rect, Result, Setup, Stop};

pub struct Run {
    audit: Audit,
    text: Arc<dyn ReadText>,
    folder: Option<RunFolder>,
    findings: Mutex<Option<Result<Findings>>>,
}

impl Behaviour for Run {
    fn name(&self) -> String {
        "audit".into()
    }

    fn mission(&self) -> Mission {
        Mission {
            goal: "Check every row of the list".into(),
            allow: self.audit.plan.allow.clone(),
            ..Mission::default()
        }
    }

    fn work<'a>(&'a self, context: &'a mut Context) -> Work<'a> {
        Box::pin(async move {
            let rows = self
                .audit
                .masters
                .iter()
                .map(|table| table.rows.len())
                .max()
                .unwrap_or(crate::audit::walk::UNKNOWN_ROWS);
            let mut walker = Walker::new(context, Eyes::new(&self.audit, Arc::clone(&self.text)), rows);
            let mut walked = walker.walk().await;
            if walker.album.pages.is_empty() {
                return walked.map(|()| String::new());
            }
            // What was seen is judged also after an interrupt.
            let findings = self.judge(&mut walker, &mut walked).await.transpose();
            let verdict = match &findings {
                None => Err(End::run(Stop::Unmet, "the screen shows no list with values of the master")),
                Some(Ok(findings)) if findings.passed => Ok(findings.tally()),
                Some(Ok(findings)) => Err(End::mission(Stop::Failed, findings.tally())),
                Some(Err(error)) => Err(failure(error)),
            };
            *lock(&self.findings) = findings;
            walked.and(verdict)
        })
    }
}

impl Run {
    pub fn new(audit: Audit, setup: &Setup) -> Self {
        let text = setup.text.clone().expect("an audit is given a reader");
        Self { audit, text, folder: setup.folder.clone(), findings: Mutex::default() }
    }

    pub fn take(&self) -> Option<Result<Findings>> {
        lock(&self.findings).take()
    }

    /// `None` where the list has nothing of the master.
    async fn judge(&self, walker: &mut Walker<'_>, walked: &mut Flow<()>) -> Result<Option<Findings>> {
        let (plan, none) = (&*self.audit.plan, Table::default());
        let (master, source, icons) = {
            let eyes = lock(&walker.eyes);
            (self.audit.masters.get(eyes.table), eyes.source, eyes.icons.clone())
        };
        master.into_iter().try_for_each(|master| self.audit.accept(master))?;
        let (text, icons, both) = (&*self.text, icons.as_ref(), source == Source::Both);
        let judged = {
            let sheet = Sheet::new(Reader { album: &walker.album, text, icons }, master.unwrap_or(&none), both);
            match master {
                Some(_) => sheet.judge(plan)?,
                None => Some(Judged { entries: data::against_elements(&sheet)?, ..Judged::default() }),
            }
        };
        let Some(mut judged) = judged else { return Ok(None) };
        let mut details = Album::default();
        if let Some(master) = master.filter(|_| plan.detail && walked.is_ok()) {
            let targets: Vec<Option<Rect>> = judged.entries.iter().map(|it| it.target).collect();
            let pages;
            (pages, *walked) = walker.open_all(&targets, plan.close.as_deref(), &mut details).await;
            Sheet::new(Reader { album: &details, text, icons }, master, both).judge_details(
                plan,
                &mut judged,
                &pages,
            )?;
        }
        let mut source = String::from(match source {
            Source::Elements => "The screen's elements",
            Source::Both => "The screen's pixels and elements",
            _ => "The screen's pixels",
        });
        if let Some(master) = master.filter(|_| !self.audit.needs_device()) {
            let (told, name) = self.audit.judge_data(master)?;
            data::overlay(&mut judged, told);
            source += &format!(", and {name},");
        }
        self.report(master, &judged, &source, &walker.album, &details).map(Some)
    }

    fn report(
        &self,
        master: Option<&Table>,
        judged: &Judged,
        source: &str,
        album: &Album,
        details: &Album,
    ) -> Result<Findings> {
        let (mut findings, rows) = (self.audit.findings(master, judged, source), judged.rows(master, &album.doubts));
        findings.pages = album.pages.len();
        if findings.pages == 1 && album.doubts.is_empty() {
            findings.notes.push("the list did not move up or down, for the wheel or for a drag".into());
        }
        findings.doubts.extend(album.doubts.iter().map(|doubt| Judged::describe(&rows, doubt)));
        let mut last = None;
        for (number, (mut row, place, page)) in (1..).zip(rows) {
            if let Some(folder) = self.folder.as_ref().map(RunFolder::path) {
                // Missing rows that follow each other share their place.
                if last.as_ref().is_none_or(|(last, _)| *last != place) {
                    let crop = place.map(|place| album.crop(place)).transpose()?.flatten();
                    last = Some((
                        place,
                        crop.map(|crop| report::save_crop(folder, &format!("{number:05}"), &crop)).transpose()?,
                    ));
                }
                row.crop = last.as_ref().and_then(|(_, crop)| crop.clone());
                let save = |page| report::save_crop(folder, &format!("{number:05}-detail"), &*details.image(page)?);
                row.detail_crop = page.map(save).transpose()?;
            }
            findings.rows.push(row);
        }
        conclude(&mut findings, self.folder.as_ref())?;
        Ok(findings)
    }
}
