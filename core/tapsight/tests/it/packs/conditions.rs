//! Conditions, and the comparison of text that they rest on.

use tapsight::pack::words::says;
use tapsight::pack::{Condition, Facts, Sight};
use tapsight::text::TextLine;

use super::read;

fn condition(text: &str) -> Condition {
    read(&[("missions/a.yaml", format!("goal: A\nsuccess: {text}"))]).unwrap().missions["a"].success.clone().unwrap()
}

#[test]
fn text_is_compared_by_whole_words_through_slips() {
    for (seen, wanted) in [
        ("TAP TO START!", "tap to start"),
        ("TaptoStart", "Tap to start"),
        ("PIay", "Play"),
        ("ＬＥＶＥＬ１", "Level 1"),
        ("0K", "OK"),
        ("ｼｮｯﾌﾟへ", "ショップ"),
        ("Retum", "Return"),
    ] {
        assert!(says(seen, wanted), "{seen}");
    }
    for (seen, wanted) in [("Replay", "Play"), ("Level 12", "Level 1"), ("Levels", "Level 5"), ("Play", "")] {
        assert!(!says(seen, wanted), "{seen}");
    }
}

#[test]
fn a_number_is_found_however_it_is_grouped_and_never_in_another() {
    for (seen, wanted) in
        [("1,200", "1200"), ("1, 200", "1.200"), ("0,99 €", "0.99"), ("4.99", "$4.99"), ("3 - 2", "3-2"), ("3/5", "3")]
    {
        assert!(says(seen, wanted), "{seen}");
    }
    for (seen, wanted) in [
        ("15", "1.5"),
        ("$499", "$4.99"),
        ("€4.99", "$4.99"),
        ("1,500", "500"),
        ("Coins 100,000", "Coins 100"),
        ("2.5", "2"),
        ("Stage 32", "Stage 3-2"),
    ] {
        assert!(!says(seen, wanted), "{seen}");
    }
}

#[test]
fn what_is_unknown_neither_holds_nor_fails() {
    let sight = Sight { screen: Some("shop".into()), ..Sight::default() };
    let blind = Facts { sight: &sight, lines: None, visited: &["title".into()], answers: &[], verdicts: &[] };
    for (text, expected) in [
        ("{screen: [title, shop], visited: title}", Some(true)),
        ("{text: Shop}", None),
        ("{not: {text: Shop}}", None),
        ("{counter: {moves: {at_most: 0}}}", None),
        ("{text: Shop, screen: title}", Some(false)),
        ("{any: [{text: Shop}, {screen: shop}]}", Some(true)),
        ("{any: [{text: Shop}, {screen: title}]}", None),
        ("{all: [{board: false}, {not: {visited: shop}}]}", Some(true)),
    ] {
        assert_eq!(condition(text).holds(&blind), expected, "{text}");
    }
    let lines = [TextLine { text: "Item shop".into(), confidence: 1.0, ..TextLine::default() }];
    assert_eq!(
        condition("{text: Shop, not: {text: Sold out}}").holds(&Facts { lines: Some(&lines), ..blind }),
        Some(true)
    );
}

#[test]
fn a_model_is_asked_only_when_its_answer_decides() {
    let condition = condition("{screen: shop, ask: {whole: 'A shop?', detail: 'Is it open?'}}");
    let (elsewhere, there) = (Sight::default(), Sight { screen: Some("shop".into()), ..Sight::default() });
    let facts = Facts { sight: &there, lines: None, visited: &[], answers: &[], verdicts: &[] };
    assert_eq!(condition.open_question(&Facts { sight: &elsewhere, ..facts }), None);
    let answers = [(condition.open_question(&facts).unwrap().clone(), true)];
    let answered = Facts { answers: &answers, ..facts };
    assert_eq!((condition.holds(&answered), condition.open_question(&answered)), (Some(true), None));
}
