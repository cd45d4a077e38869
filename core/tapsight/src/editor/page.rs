//! Joins the files of `web/editor` and the inspector's components into one page. Its scripts share one scope.

macro_rules! joined {
    ($($file:literal),* $(,)?) => { concat!($(include_str!(concat!("../../web/editor/", $file))),*) };
}

const STYLE: &str = joined!("editor.css");
const SCRIPT: &str = joined!(
    "server.js",
    "state.js",
    "names.js",
    "fields.js",
    "clues.js",
    "looking.js",
    "sources.js",
    "pointer.js",
    "viewer.js",
    "panel.js",
    "contents.js",
    "tools/screen.js",
    "tools/template.js",
    "tools/counter.js",
    "tools/pictures.js",
    "tools/board.js",
    "tools/mission.js",
    "tools/skill.js",
    "main.js",
);

pub fn page() -> String {
    tapsight_runs::served_page(STYLE, SCRIPT)
}
