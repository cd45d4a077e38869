use tapsight_vision::Fingerprint;

use super::scene::{Scene, home};

fn asking(message: &str) -> Fingerprint {
    Fingerprint::new(&home().dimmed(4).dialog(message).0.frame())
}

/// Users keep fingerprints in their repositories, so this file is never made again: a new version adds a new one.
#[test]
fn a_version_1_fingerprint_opens_and_knows_its_screen() {
    let stored = Fingerprint::from_bytes(include_bytes!("dialog-v1.fingerprint")).unwrap();
    assert!(stored.distance(&asking("Spend 50 gems to go on?")) < 0.1);
    assert!(!stored.same_screen(&asking("Delete your saved game?")));
}

#[test]
fn bytes_and_json_give_back_the_same_fingerprint() {
    for image in [home().captured(1280, 720), Scene::new(1, [9; 3]).captured(4000, 1)] {
        let known = Fingerprint::new(&image.frame());
        assert_eq!(Fingerprint::from_bytes(&known.to_bytes()).unwrap(), known);
        assert_eq!(serde_json::from_str::<Fingerprint>(&serde_json::to_string(&known).unwrap()).unwrap(), known);
        assert!(known.to_bytes().len() < 20_000);
    }
}

#[test]
fn text_that_an_editor_wrapped_still_opens() {
    let known = asking("Leave the game?");
    let text = known.to_string();
    assert_eq!(format!("\u{feff}{}\r\n  {}\r\n", &text[..76], &text[76..]).parse(), Ok(known));
}

#[test]
fn bad_bytes_are_refused_with_the_cause() {
    let good = asking("Leave the game?").to_bytes();
    let with = |at: usize, value: u8| [&good[..at], &[value], &good[at + 1..]].concat();
    let cases = [
        (Vec::new(), "TSFP"),
        (good[..7].to_vec(), "cut off"),
        (good[..good.len() - 1].to_vec(), "cut off"),
        (with(4, 2), "version 2"),
        (with(6, 255), "no thumbnail is"),
        (with(5, good[5] - 1), "damaged"),
        (with(good.len() / 2, !good[good.len() / 2]), "damaged"),
    ];
    for (bytes, cause) in cases {
        let error = Fingerprint::from_bytes(&bytes).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!("not base64!".parse::<Fingerprint>().unwrap_err().to_string().contains("Base64"));
}
