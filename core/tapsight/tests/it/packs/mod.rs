//! Packs: reading them, what is said about broken ones, and what they make of the sample game.

mod bounds;
mod conditions;
mod guarding;
mod problems;
mod seeing;

use tapsight::pack::{Files, Next, Pack, Step};
use tapsight::{Error, load_pack, new_pack, pack_from_files};

const MANIFEST: &str = "version: 1\nscreens:\n  title: {text: Play}\n  shop: {text: Shop}\n";
const MISSION: &str =
    "goal: Open the shop\nsteps:\n  - tap_text: ショップ\n  - back\nsuccess: {screen: shop}\nlimits:\n  steps: 1000\n";
const SAMPLE_PACK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/sample-pack");

/// The pack of these files, or its problems. A plain `pack.yaml` is added where none is given.
fn read<B: AsRef<[u8]>>(files: &[(&str, B)]) -> Result<Pack, String> {
    let manifest = files.iter().all(|(name, _)| *name != "pack.yaml").then_some(("pack.yaml", MANIFEST.as_bytes()));
    let files = files.iter().map(|(name, contents)| (*name, contents.as_ref())).chain(manifest);
    pack_from_files(Files::from_iter(files)).map_err(problems)
}

fn problems(error: Error) -> String {
    let Error::Pack { problems, .. } = error else { panic!("{error}") };
    problems.to_string()
}

#[test]
fn a_new_pack_has_no_problem_and_is_never_written_over() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ゲーム");
    new_pack(&path).unwrap();
    assert_eq!(load_pack(&path).unwrap().to_string(), "2 screens, 0 templates, 1 mission, 1 workflow, 1 skill");
    assert_eq!(load_pack(path.join("pack.yaml")).unwrap().manifest.name, "My game");
    assert!(new_pack(&path).unwrap_err().to_string().contains("is not empty"));
}

#[test]
fn a_mission_reads_the_same_however_it_was_saved_or_typed() {
    let clean = read(&[("missions/a.yaml", MISSION)]).unwrap().missions;
    assert_eq!(clean["a"].steps, [Step::TapText("ショップ".into()), Step::Back]);
    let wide = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{MISSION}").encode_utf16().flat_map(bytes).collect();
    let typed = [
        format!("\u{feff}{MISSION}"),
        MISSION.replace('\n', "\r\n"),
        MISSION.replace('\n', "\r"),
        MISSION.replace('\n', "  \n\n"),
        MISSION.replace("  ", "\u{a0}\u{a0}"),
        format!("---\n# A note\n{MISSION}---\n"),
        MISSION.replace("goal", "Goal").replace("tap_text", "Tap-Text"),
        MISSION.replace("Open the shop", "“Open the shop”"),
        MISSION.replace("プ", "フ\u{309a}"),
        MISSION.replace("1000", "1,000"),
        MISSION.replace("1000", "１０００"),
        MISSION.replace("1000", "'1000'"),
        MISSION.replace("{screen: shop}", "\n  screen:\n    - shop"),
    ];
    for bytes in typed.map(String::into_bytes).into_iter().chain([wide(u16::to_le_bytes), wide(u16::to_be_bytes)]) {
        let pack = read(&[("Missions/a.YML", &bytes[..]), ("missions/.DS_Store", b"\0"), ("missions/a.yaml~", b"")]);
        assert_eq!(pack.map(|pack| pack.missions), Ok(clean.clone()), "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn text_that_looks_like_something_else_stays_text() {
    let pack = read(&[("missions/a.yaml", "goal: 007\nsteps: [tap_text: No, type: 1.10]")]).unwrap();
    assert_eq!(pack.missions["a"].goal, "007");
    assert_eq!(pack.missions["a"].steps, [Step::TapText("No".into()), Step::Type("1.10".into())]);
}

#[test]
fn a_prompt_holds_only_the_skills_that_apply() {
    let skills = [
        ("common/basics.md", "\u{feff}\r\n---\r\ndescription: Always\r\n---\r\n\r\nOne\r\n\r\n---\r\nTwo\r\n"),
        ("screens/shop.md", "Look only."),
        ("screens/menus.md", "Go on."),
        ("capabilities/match3.md", "Swap."),
        ("routing.yaml", "screens:\n  title: [screens/menus, common/basics]"),
    ];
    let pack = read(&skills).unwrap();
    let basics = &pack.skills["common/basics"];
    assert_eq!((&*basics.description, &*basics.body), ("Always", "One\n\n---\nTwo"));
    let names = |screen, capabilities: &[String]| -> Vec<&str> {
        pack.skills_for(screen, capabilities).into_iter().map(|skill| skill.name.as_str()).collect()
    };
    assert_eq!(names(None, &[]), ["common/basics"]);
    assert_eq!(names(Some("title"), &[]), ["common/basics", "screens/menus"]);
    assert_eq!(names(Some("shop"), &["match3".into()]), ["common/basics", "capabilities/match3", "screens/shop"]);
}

#[test]
fn a_workflow_goes_down_its_stages_unless_told_otherwise() {
    let text = "stages:\n  a:\n  try: {mission: a, on_pass: pass, on_fail: help}\n  help: {mission: a, on_pass: try}";
    let workflow = &read(&[("missions/a.yaml", MISSION), ("workflows/w.yaml", text)]).unwrap().workflows["w"];
    let after = |stage| [true, false].map(|passed| workflow.after(stage, passed));
    assert_eq!(after(0), [Next::Stage(1), Next::Failed]);
    assert_eq!(after(1), [Next::Passed, Next::Stage(2)]);
    assert_eq!(after(2), [Next::Stage(1), Next::Failed]);
}

#[test]
fn the_kept_files_of_version_1_make_a_pack() {
    let kept = include_str!("version-1.yaml").replace('\r', "");
    let blocks: Vec<&str> = kept.split("---\n").collect();
    let picture =
        tapsight::files::encode_png(&tapsight::Image::blank(8, 8, tapsight::PixelFormat::Rgb).unwrap().frame());
    let pictures = "templates/offer-banner templates/logo templates/play templates/cross templates/delete-save \
                    templates/coin templates/hammer templates/gem-price screens/map screens/shop screens/guild-chat \
                    screens/won screens/lost";
    let skills = "common/basics screens/results capabilities/swaps capabilities/boosters";
    let missions =
        ["open-map", "clear-level", "get-booster"].map(|name| (format!("missions/{name}.yaml"), blocks[1].as_bytes()));
    let yaml = [("pack.yaml", 0), ("workflows/w.yaml", 2), ("routing.yaml", 3)]
        .map(|(name, at)| (name.into(), blocks[at].as_bytes()));
    let files = pictures.split_whitespace().map(|name| (format!("{name}.png"), &picture[..]));
    let files =
        files.chain(skills.split(' ').map(|name| (format!("{name}.md"), &b"Advice"[..]))).chain(missions).chain(yaml);
    let pack = pack_from_files(files.collect()).map_err(problems).unwrap();
    assert_eq!(pack.to_string(), "8 screens, 8 templates, 3 missions, 1 workflow, 4 skills");
}
