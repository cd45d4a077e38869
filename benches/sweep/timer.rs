//! The sweep's jobs through the Rust API. `sweep.py` describes the protocol.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use tapsight::identity::{Gallery, embedder};
use tapsight::marks::Given;
use tapsight::screen::{changed_regions, scroll_offset};
use tapsight::text::ReadText;
use tapsight::{
    Board, BoardReader, FindOptions, Fingerprint, MarkFinder, Rect, Template, TextReader, files, overlay, read_board,
    threads,
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let numbers: Vec<usize> = std::env::args().skip(1).map(|word| word.parse()).collect::<Result<_, _>>()?;
    let [count, x, y, width, height] = numbers[..] else { return Err("usage: THREADS X Y WIDTH HEIGHT".into()) };
    threads::set_threads(count);
    let images =
        ["board", "moved", "list", "scrolled", "menu", "button"].map(|name| files::load(format!("{name}.png")));
    let images = images.map(Result::unwrap);
    let [level, moved, list, scrolled, menu, button] = images.each_ref().map(|image| image.frame());
    let (rect, template, mut reader) = (Rect::new(x, y, width, height), Template::new(&button)?, BoardReader::new());
    let (board, text, embedder) = (read_board(&level).ok_or("no board")?, TextReader::shared()?, embedder()?);
    let mut gallery = Gallery::new(embedder.clone());
    gallery.add(&[("button", button), ("list", list), ("menu", menu)])?;
    let mut turn = 0;
    for job in std::io::stdin().lines() {
        let (job, start) = (job?, Instant::now());
        match job.as_str() {
            "decode" => used(files::load("board.png")?),
            "board" => used(read_board(&level).map(|board| board.swaps())),
            "track" => {
                turn += 1;
                used(reader.read(&[level, moved][turn % 2]).map(Board::swaps));
            }
            "template" => used(template.find_all(&menu, &FindOptions::at_scale(1.0))?),
            "any-scale" => used(template.find_all(&menu, &FindOptions::default())?),
            "fingerprint" => used(Fingerprint::new(&menu)),
            "changes" => used(changed_regions(&level, &moved)),
            "scroll" => used(scroll_offset(&list, &scrolled)?),
            "marks" => used(MarkFinder::new(Some(Arc::new(text.clone()))).find(&menu, &Given::default())?),
            "text" => used(text.read_boxes(&menu, &[rect])?),
            "embed" => used(embedder.embed(&[button])?),
            "identify" => used(gallery.identify(&menu, rect)?),
            "overlay" => used(overlay::board(&level, &board, &board.swaps())),
            "save" => files::save_png(&level, "saved.png")?,
            _ => return Err(format!("no job {job}").into()),
        }
        println!("{}", start.elapsed().as_secs_f64());
    }
    Ok(())
}

fn used<T>(result: T) {
    black_box(result);
}
