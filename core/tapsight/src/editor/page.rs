//! Joins the files of `web/editor` and the inspector's components into one page. Its scripts share one scope.

macro_rules! joined {
    ($($file:literal),* $(,)?) => { concat!($(include_str!(concat!("../../web/editor/", $file))),*) };
}

const STYLE: &str = joined!("editor.css");
const SCRIPT: &str = joined!("main.js");

pub fn page() -> String {
    tapsight_runs::served_page(STYLE, SCRIPT)
}
