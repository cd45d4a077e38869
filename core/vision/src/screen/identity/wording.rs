//! What the lettering of two screens says about them: how much is kept, and whether a dialog came or changed.

use std::ops::Range;

use super::evidence::{Share, Side};
use super::lettering::{FLAT, Panel, STEP};
use super::matching::kept_marks;
use super::{DROPPED_BITS, Fingerprint, ramp};
use crate::Point;
use crate::screen::plane::Plane;

/// How far from the middle, as shares of the width and height, a dialog's message tends to stand. Counters,
/// subtitles and banners mostly lie further out.
const SPREAD: [f32; 2] = [0.35, 0.22];
/// From the length of a changed number to that of a changed sentence, in heights of its line.
const SENTENCE: Range<f32> = 4.0..9.0;
/// From the length of a changed digit or two to that of a changed word.
const WORD: Range<f32> = 1.5..3.5;
/// The share of all changed text from which one word is a dialog's whole message, as in "Save game?" and "Load game?".
/// A lone number there passes for a word, which errs toward "another screen".
const LONE_WORD: Range<f32> = 0.5..0.8;
/// How much more such a word counts, so that four letters outweigh a dialog's title and buttons.
const WORD_WEIGHT: f32 = 1.4;
/// Marks that may change by chance, so that a screen with little text is not judged on one or two.
const STRAY_MARKS: f32 = 4.0;
/// How much more a sentence counts when it is all that changed. Among many changes it is more likely to be data.
const ALONE: f32 = 2.0;
/// How much more a panel counts in the middle of the screen. At the edge a small one is a banner or a tooltip.
const CENTRAL_COVER: f32 = 4.0;
/// Rows with nothing brighter than this share of the screen's brightest are dimmed, as behind a sheet.
const DIMMED: f32 = 0.7;
/// A row still belongs to a panel while one pixel in this many has the panel's brightness.
const GROUND_IN: usize = 8;
/// A panel still hides something while one in this many of those pixels differs in the other screen.
const HIDDEN_IN: usize = 4;

/// Counts of marks, weighted by how surely they are text.
#[derive(Default)]
pub(super) struct WordingTally {
    pub kept: Share,
    pub cover: f32,
    changed: f32,
    /// Changed sentences and kept text, both weighted toward the middle.
    sentences: f32,
    central: f32,
    /// The weightiest changed word of each screen, likewise.
    words: f32,
}

impl WordingTally {
    pub fn count(&mut self, side: &Side<'_>) {
        let (bold, focus) = (bold_strokes(side.own), Focus::of(side.own));
        let mut word = 0_f32;
        for line in &side.own.lines {
            let kept = kept_marks(line, &side.own.luma, &side.views);
            let (mut changed, mut central) = (0, 0.0);
            for (mark, &kept) in line.marks.iter().zip(&kept) {
                if !kept && !side.is_shown(mark.center()) {
                    continue;
                }
                // Text that is dimmed behind a dialog says little about which dialog this is.
                let weight = line.certainty * (f32::from(mark.strokes) / bold).min(1.0);
                self.kept.add(kept, weight);
                if kept {
                    self.central += weight * focus.nearness(mark.center());
                } else {
                    changed += 1;
                    central += line.certainty * focus.nearness(mark.center());
                }
            }
            self.changed += line.certainty * changed as f32;
            if line.centred {
                let longest = kept.split(|&kept| kept).map(<[bool]>::len).max().unwrap_or(0);
                let length = (longest * STEP) as f32 / line.height();
                self.sentences += central * ramp(length, SENTENCE);
                word = word.max(central * ramp(length, WORD));
            }
            if let Some(panel) = line.panel.as_ref().filter(|_| line.is_text() && 2 * changed > kept.len()) {
                let nearness = if line.centred { focus.nearness(line.center()) } else { 0.0 };
                let hidden = side.views.iter().map(|view| hidden_by(panel, &side.own.luma, view)).fold(1.0, f32::min);
                self.cover = self.cover.max(hidden * (1.0 + CENTRAL_COVER * nearness)).min(1.0);
            }
        }
        self.words += word;
    }

    pub fn message(&self) -> f32 {
        let said = self.sentences.max(WORD_WEIGHT * self.words * ramp(self.words / self.changed.max(1.0), LONE_WORD));
        let sentences = said * (1.0 + ALONE * said / (self.changed + STRAY_MARKS));
        sentences / (sentences + self.central + STRAY_MARKS)
    }
}

/// The strokes that the boldest quarter of a screen's marks reach.
fn bold_strokes(screen: &Fingerprint) -> f32 {
    let mut strokes: Vec<u16> = screen.lines.iter().flat_map(|line| &line.marks).map(|mark| mark.strokes).collect();
    strokes.sort_unstable();
    f32::from(strokes.get(strokes.len() * 3 / 4).copied().unwrap_or(1))
}

/// Where a dialog would stand: in the middle, or in the middle of the rows that are not dimmed.
struct Focus {
    size: Point,
    level: f32,
}

impl Focus {
    fn of(screen: &Fingerprint) -> Self {
        let size = Point::new(screen.luma.width as f32, screen.luma.height as f32);
        let peaks: Vec<u8> =
            (0..screen.luma.height).map(|y| screen.luma.row(y).iter().fold(0, |a, &b| b.max(a))).collect();
        let brightest = f32::from(peaks.iter().copied().max().unwrap_or(0));
        let is_lit = |&peak: &u8| f32::from(peak) >= DIMMED * brightest;
        let (top, bottom) = (peaks.iter().position(is_lit).unwrap_or(0), peaks.iter().rposition(is_lit).unwrap_or(0));
        Self { size, level: (top + bottom + 1) as f32 / 2.0 / size.y }
    }

    /// 1 at the focus, and falling toward 0 away from it.
    fn nearness(&self, point: Point) -> f32 {
        let (x, y) = (point.x / self.size.x, point.y / self.size.y);
        let (across, down) = ((x - 0.5) / SPREAD[0], (y - 0.5).abs().min((y - self.level).abs()) / SPREAD[1]);
        (-across * across - down * down).exp()
    }
}

/// The share of the screen in which `own` shows the bare `panel`, and `view` something else.
fn hidden_by(panel: &Panel, own: &Plane, view: &Plane) -> f32 {
    let hidden_in = |y: usize| {
        let (mut ground, mut hidden) = (0_u16, 0_u16);
        for (ours, theirs) in own.row(y)[panel.columns.clone()].iter().zip(&view.row(y)[panel.columns.clone()]) {
            let is_ground = ours.abs_diff(panel.brightness) <= FLAT;
            ground += u16::from(is_ground);
            hidden += u16::from(is_ground & (ours.abs_diff(*theirs) > 1 << DROPPED_BITS));
        }
        let (ground, hidden) = (usize::from(ground), usize::from(hidden));
        (GROUND_IN * ground >= panel.columns.len() && HIDDEN_IN * hidden >= ground).then_some(hidden)
    };
    let rows = (0..panel.y).rev().map_while(hidden_in).chain((panel.y..own.height).map_while(hidden_in));
    rows.sum::<usize>() as f32 / own.values.len() as f32
}
