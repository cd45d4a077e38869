//! What the manual's Rust may take for granted: a game's own values and functions. It imports nothing for a snippet.
#![allow(unused)]

fn inject(_: tapsight::Action) {}
fn choose<Offer, Pick>(_: &Offer) -> Pick { unimplemented!() }
fn ask<Question, Answer>(_: &Question) -> Answer { unimplemented!() }

fn snippet(
    frame: tapsight::Frame<'_>,
    board: tapsight::Board,
    button: tapsight::Rect,
    from: tapsight::Point,
    to: tapsight::Point,
    now: std::time::Duration,
) -> Result<(), Box<dyn std::error::Error>> {
    // SNIPPET
    Ok(())
}
