//! Short texts from users, screens, models, phones and games of words.

use tapsight::agent::guards::Guards;
use tapsight::agent::parse_choice;
use tapsight::marks::Source;
use tapsight::pack::{Pack, Sight};
use tapsight::template::Scales;
use tapsight::text::parse_number;
use tapsight::{Board, Fingerprint, Mark, Marks, Rect, sample};

pub fn run(bytes: &[u8]) -> crate::Outcome {
    tapsight::devices::parse_every_way(bytes);
    tapsight_playtest::parse_every_way(bytes);
    let text = String::from_utf8_lossy(bytes);
    let _ = text.parse::<Board>().map(|board| (board.swaps(), board.to_string()));
    let _ = (text.parse::<sample::Options>(), text.parse::<Scales>(), text.parse::<Fingerprint>());
    let _ = (parse_number(&text), parse_choice(&text, &["1".into(), "12".into(), "yes".into()]));
    guard(&text);
    Ok(())
}

/// Takes each line as the caption of a button.
fn guard(text: &str) {
    let button = |(line, number): (&str, u32)| Mark {
        number,
        rect: Rect::new(10, 30 * number as usize, 100, 24),
        text: Some(line.into()),
        name: None,
        score: 1.0,
        source: Source::Shape,
        sign: None,
        behind: false,
    };
    let marks = Marks { marks: text.lines().zip(1..6).map(button).collect(), ..Marks::default() };
    let (guards, sight) = (Guards::new(&Pack::default(), &[]), Sight::default());
    let scene = guards.screen(&marks, &sight);
    marks.marks.iter().for_each(|mark| drop(scene.mark(mark)));
    scene.key(text);
}
