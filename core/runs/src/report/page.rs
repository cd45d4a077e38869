//! Joins the files of `web/` into one page. Its scripts share one scope, in this order.

use quick_xml::escape::escape;

use super::outline::Piece;

macro_rules! joined {
    ($($file:literal),* $(,)?) => { concat!($(include_str!(concat!("../../web/", $file))),*) };
}

const HEAD: &str = joined!("head.html");
const KIT_STYLE: &str = joined!("kit/theme.css", "kit/stage.css");
const KIT_SCRIPT: &str = joined!("kit/dom.js", "kit/list.js", "kit/stage.js", "kit/layers.js");
const STYLE: &str = joined!("inspector/layout.css", "inspector/panels.css");
const SCRIPT: &str = joined!(
    "inspector/pieces.js",
    "inspector/run.js",
    "inspector/state.js",
    "inspector/header.js",
    "inspector/timeline.js",
    "inspector/steps.js",
    "inspector/viewer.js",
    "inspector/details.js",
    "inspector/summary.js",
    "inspector/scripts.js",
    "inspector/keys.js",
    "inspector/main.js",
);

/// `report.html`. It is the same for every run, and loads the data that lies beside it.
pub fn page() -> String {
    with_pieces([], [])
}

/// A page with no script, in the inspector's colours. `style` and `body` are trusted.
pub fn static_page(style: &str, body: &str) -> String {
    opening(HEAD, style) + body
}

/// The script stands between `first` and `rest`, so that a long file shows its outline while it is still being read.
pub fn with_pieces(first: impl IntoIterator<Item = Piece>, rest: impl IntoIterator<Item = Piece>) -> String {
    let element =
        |Piece { name, json }| format!("<script type=\"application/json\" id=\"{}\">{json}</script>\n", escape(name));
    let mut page = opening(HEAD, STYLE);
    page.extend(first.into_iter().map(element));
    page += &scoped(SCRIPT);
    page.extend(rest.into_iter().map(element));
    page
}

/// Another page from the inspector's components. Unlike a report, it may call the server that it came from.
pub fn served_page(style: &str, script: &str) -> String {
    opening(&HEAD.replace("img-src 'self'", "connect-src 'self'; img-src blob:"), style) + &scoped(script)
}

fn opening(head: &str, style: &str) -> String {
    format!("{head}<style>\n{KIT_STYLE}{style}</style>\n<body>\n")
}

fn scoped(script: &str) -> String {
    format!("<script>\n\"use strict\";\n{{\n{KIT_SCRIPT}{script}}}\n</script>\n")
}
