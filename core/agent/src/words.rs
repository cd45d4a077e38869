//! What the words on a button usually mean, in English and Japanese.

use tapsight_pack::words::{narrow, says, squeeze};

use crate::turn::Intent;

/// Those that lead on, the best first. Each is a button's whole caption, squeezed.
const PROGRESS: &str = "next nextlevel nextstage つぎへ 次へ つぎのレベル 次のレベル つぎのステージ 次のステージ \
    resume 再開 さいかい retry tryagain playagain リトライ もう一度 もういちど 再挑戦 やりなおす やり直す \
    play playnow start startgame go letsgo プレイ プレイする あそぶ 遊ぶ スタート ゲームスタート はじめる 始める 開始 \
    つづきから 続きから newgame はじめから";
const CLOSE: &str = "close cancel no nothanks nothankyou notnow later maybelater dismiss x \
    閉じる とじる キャンセル いいえ あとで 後で やめる やめておく いらない";
const ACKNOWLEDGE: &str = "ok okay gotit continue skip done わかった 了解 つづける 続ける つづく スキップ";
/// Beside one of the second, one of the first may replace a saved game.
pub const ANEW: [&str; 2] = ["newgame", "はじめから"];
pub const SAVED: [&str; 5] = ["continue", "つづける", "続ける", "つづきから", "続きから"];
const BACK: &str = "back map 戻る もどる マップ マップへ";
/// The built-in policy never tries these, which would end the game or the level.
const LEAVE: &str = "quit exit quitgame exitgame giveup logout signout restart 終了 ログアウト あきらめる リタイア";
/// How a prompt to tap anywhere begins, or in Japanese what it holds.
const TAP_TO: [&str; 6] = ["tapto", "touchto", "clickto", "tapanywhere", "タップして", "画面をタップ"];
const LEVEL: [&str; 5] = ["level", "stage", "lv", "レベル", "ステージ"];
/// Verbs of a goal that the built-in policy serves by itself.
const PLAYING: &str = "play clear win beat finish complete";
const PLAYING_JA: [&str; 3] = ["クリア", "プレイ", "勝"];
/// The digits of a character's ID.
const ID_DIGITS: usize = 4;

/// What a caption means, if it is a usual one.
pub fn intent(caption: &str) -> Option<Intent> {
    let word = squeeze(caption);
    let place = |list: &str| list.split_whitespace().position(|known| known == word);
    let lists =
        [(CLOSE, Intent::Close), (ACKNOWLEDGE, Intent::Acknowledge), (BACK, Intent::Back), (LEAVE, Intent::Other)];
    let prompt = TAP_TO.iter().any(|start| word.starts_with(start)).then_some(Intent::Acknowledge);
    let listed = lists.into_iter().find_map(|(list, intent)| place(list).map(|_| intent));
    place(PROGRESS).map(Intent::Progress).or(listed).or(prompt)
}

/// Whether a text holds a word such as Quit.
pub fn speaks_of_leaving(text: &str) -> bool {
    LEAVE.split_whitespace().any(|word| says(text, word))
}

/// The number in `7` or `Level 7`, and whether a word says that it is a level's.
pub fn level_number(caption: &str) -> Option<(u32, bool)> {
    let word = squeeze(caption);
    match LEVEL.iter().find_map(|level| word.strip_prefix(level)) {
        Some(number) => Some((number.parse().ok()?, true)),
        // Not squeezed, or a time and a price would pass for one.
        None => Some((caption.trim().chars().map(narrow).collect::<String>().parse().ok()?, false)),
    }
}

/// The four digits with which a character's name begins.
pub fn character_id(name: &str) -> Option<&str> {
    let digits = name.bytes().take_while(u8::is_ascii_digit).count();
    (digits == ID_DIGITS).then(|| &name[..digits])
}

/// Whether a goal is to play or clear something.
pub fn is_about_playing(goal: &str) -> bool {
    let is_verb = |word: &str| PLAYING.split(' ').any(|verb| verb.eq_ignore_ascii_case(word));
    goal.split(|c: char| !c.is_alphabetic()).any(is_verb) || PLAYING_JA.iter().any(|verb| goal.contains(verb))
}

/// Text from outside as one short JSON string, so that it cannot pass for a line of a prompt or steer a terminal.
pub fn quote(text: &str, most: usize) -> String {
    serde_json::Value::from(shorten(text, most)).to_string()
}

/// At most `most` characters of `text`, on one line.
pub fn shorten(text: &str, most: usize) -> String {
    let plain = |c: char| if c.is_control() || c.is_whitespace() { ' ' } else { c };
    let mut characters = text.trim().chars().map(plain);
    let start: String = characters.by_ref().take(most).collect();
    if characters.next().is_some() { start + "…" } else { start }
}
