//! Explains a search that found nothing, by relaxing one demand at a time.

use super::model::Mode;
use super::options::SCALE_LIMITS;
use super::pass::{Claim, Pass};
use super::sample::{Filter, Sampler};
use super::{FindOptions, Hit, NearMiss, Reason, Scales, Template, score};
use crate::{Frame, Result};

/// How far past the default scales, or the caller's, a template is still recognised.
const WIDER: f32 = 2.0;
/// The threshold of the search for something merely similar.
const LAX_THRESHOLD: f32 = 0.66;

pub fn near_miss(template: &Template, frame: &Frame, options: &FindOptions) -> Result<Option<NearMiss>> {
    let best = |options: FindOptions| -> Result<Option<Claim>> {
        let pass = Pass::new(std::slice::from_ref(template), frame, &options)?;
        Ok(pass.claims(&mut Vec::new(), None)?.first().copied())
    };
    let passes = |claim: &Claim| claim.hit.score >= options.threshold;
    if best(*options)?.is_some_and(|claim| passes(&claim)) {
        return Ok(None);
    }

    let (asked, usual) = (options.scale, Scales::default());
    let min = (asked.min.min(usual.min) / WIDER).max(*SCALE_LIMITS.start());
    let max = (asked.max.max(usual.max) * WIDER).min(*SCALE_LIMITS.end());
    let outside = |claim: &Claim| !(asked.min..=asked.max).contains(&claim.hit.scale);
    let resized = best(FindOptions { scale: Scales { min, max }, ..*options })?.filter(passes).filter(outside);
    let colorless = if options.ignore_color { None } else { best(FindOptions { ignore_color: true, ..*options })? };
    let recolored = colorless.filter(passes);
    if let Some(claim) = resized.filter(|claim| recolored.is_none_or(|other| claim.hit.score >= other.hit.score)) {
        return Ok(Some(NearMiss { place: claim.hit, reason: Reason::Scale }));
    }
    let in_color = |claim: Claim| rescore(template, &frame.crop(options.area(frame)?)?, claim);
    if let Some(place) = recolored.map(in_color).transpose()?.filter(|place| place.score < options.threshold) {
        return Ok(Some(NearMiss { place, reason: Reason::Color }));
    }

    let similar = best(FindOptions { threshold: options.threshold.min(LAX_THRESHOLD), ..*options })?;
    Ok(match similar {
        Some(Claim { found, hit, .. }) => {
            let reason = if found.verdict.shape >= options.threshold { Reason::Color } else { Reason::Shape };
            Some(NearMiss { place: hit, reason })
        }
        None => colorless.map(in_color).transpose()?.map(|place| NearMiss { place, reason: Reason::Shape }),
    })
}

/// The score that a place, found without regard to colour, gets with it.
fn rescore(template: &Template, frame: &Frame, claim: Claim) -> Result<Hit> {
    let model = &template.models(false)?[0];
    if model.mode != Mode::Color {
        // A flat template is nothing but its colour.
        return Ok(Hit { score: 0.0, ..claim.hit });
    }
    let (view, mut sampler) = (model.view(model.finest_cell(claim.hit.scale)), Sampler::default());
    sampler.sample(frame, model.pose(claim.found.pose.x, claim.found.pose.y, claim.hit.scale), view.size, Filter::Bell);
    Ok(Hit { score: score::judge(view, &mut sampler.planes, model.mode).score(), ..claim.hit })
}
