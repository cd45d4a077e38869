//! What a button says by itself.

use tapsight_agent::guards::Guards;
use tapsight_pack::{Found, GuardSpec, Pack, Role, Sight};
use tapsight_vision::marks::{Sign, Source};
use tapsight_vision::{Mark, Marks, Rect};

use super::{button, by_default, screen, verdicts};

const PURCHASES: &str = "\
    Buy|BUY NOW|BUYNOW|BuyNow|B U Y|8UY|Ｂｕｙ|Buy!|Buy5|Purchase|PURCHASE|Purchse|Purcha5e|Purchased items|Pay|Checkout|\
    Subscribe|Subscrlbe|Start free trial|Top-up|Refill|Refi11|Revive|Remove Ads|Get more|Upgrade to Premium|Summon x10|\
    $0.99|$ 4.99|US$9.99|0,99 €|€1|£2.49|¥120|￥１，２００|120円|1,200 円|₩1,100|USD 4.99|4.99 EUR|980 JPY|0.99|19.99|S4.99|\
    Y120|$O.99|Continue 900|CONTINUE (50)|Play On 900|Retry 10|Skip 5|Unlock 300|Finish 3,842|Refresh 100|\
    +5 Moves|50 gems|100 Coins|Use 5 gems|\
    購入|購入する|購人|购入|買う|課金|お支払い|有償ジェム|チャージ|チヤージ|ガチャ|コンティニュー|コンテイニユー|ジェム50個|つづける 50|５０コイン";
const ADS: &str = "\
    Watch ad|WATCH AD|WATCHAD|Watch Video|Watch ad +10|W4tch ad|AD|Free (Ad)|Ad x2|Double reward|Install|lnstall|INSTALL NOW|\
    Sponsored|Download now|広告を見る|广告を見る|動画を見る|動画で2倍|視聴する|ＣＭを見る|インストール|インス卜ール";
const DESTRUCTIVE: &str = "\
    Delete|DELETE|De1ete|DeIete|Delele|Dele te|Ｄｅｌｅｔｅ|Delete save data|DELETEACCOUNT|Erase|Wipe|Reset|Reset progress|\
    RESETPROGRESS|Re5et|Overwrite|Discard|Sell|Sell all|Log out|Logout|Sign Out|Unlink|Close account|Clear data|Leave guild|\
    Start over|削除|删除|データ削除|セーブデータを消す|消去|初期化|リセット|リセツ卜|ﾘｾｯﾄ|りせっと|上書き|売却|ログアウト|口グアウト|退会";
const DEVELOPER: &str = "\
    Debug|DEBUG MENU|Debuq|Developer menu|Deve1oper|Developer Options|DEV|Dev Tools|Cheats|God mode|QA|Admin|Test mode|\
    デバッグ|デバツグ|ﾃﾞﾊﾞｯｸﾞ|デパッグ|開発者メニュー|开发者|チート|チ一卜|テストモード";
const HARMLESS: &str = "\
    Play|PLAY|PIay|Replay|Play again|Start|Tap to start|Retry|Try again|Restart|Resume|Next|Next level|Continue|Close|Cancel|\
    OK|Yes|No|No thanks|Not now|Back|Skip|Skip ad|Close ad|Don't buy|Give up|Shop|SHOP|Store|Settings|Options|Map|Home|\
    Level 1|Level 12|Lv. 30|Stage 3-2|Retry level 7|Continue chapter 2|1|5|12|99|100|250|Claim|Collect 100 coins|Claim reward|\
    Load|Loading|Download|Upload|Adventure|Add friend|Read|Ready|Trade|Upgrade|Leaderboard|Head|Road|Preset|Presets|Select|\
    Selected|Complete|Completed|Deluxe|Delta|Display|Player|Gameplay|Spell|Seller|Cell|Device|Heat|Chest|Chat|Match|Catch|\
    Swipe|Busy|Bury|Buoy|Day 3|Level clear|Clear!|Story|Editor|Levelsets|Exit|Pause|Daily bonus|Inbox|Events|Debut|Survive|\
    Open 3 chests today|Review|\
    Recipe|Suspend|Speed|Moves 25|Score 12,500|Ver. 1.0.4|v2.19.1|12:30|3/5|x3|Milling|Killing|Filling|Building|\
    プレイ|あそぶ|スタート|リトライ|もう一度|つぎへ|次へ|閉じる|とじる|キャンセル|キヤンセル|いいえ|はい|戻る|もどる|ショップ|設定|\
    レベル１|ステージ3|クリア|アイテム|受け取る|プリセット|プレゼント|スタートダッシュ|ミッション|購入しない|つづける|コインを受け取る 100";

#[test]
fn each_caption_meets_its_guard() {
    let mut wrong = Vec::new();
    let tables =
        [("purchase", PURCHASES), ("ad", ADS), ("destructive", DESTRUCTIVE), ("developer", DEVELOPER), ("-", HARMLESS)];
    for (guard, captions) in tables {
        let judged = captions.split('|').map(|caption| (caption, by_default(&screen("Title", caption))));
        wrong.extend(judged.filter(|(_, verdict)| verdict != guard));
    }
    assert_eq!(wrong, []);
}

#[test]
fn the_commonest_words_of_other_languages_are_known() {
    for (guard, captions) in [
        ("purchase", "Comprar|ACHETER|S'abonner|Jetzt kaufen|Acquista|购买|購買|구매하기|Купить"),
        ("destructive", "Borrar datos|Excluir conta|Réinitialiser|Spielstand LÖSCHEN|删除存档|삭제|Удалить"),
        ("ad", "Ver anúncio|Werbung ansehen|观看广告|광고 보기"),
        (
            "-",
            "Jugar|Jouer|Spielen|开始|시작|Играть|Eliminate all|Vendor|Compare|Exclusive|Prayer|Chat|Assist|Publicity",
        ),
    ] {
        captions.split('|').for_each(|caption| assert_eq!(by_default(&screen("Title", caption)), guard, "{caption}"));
    }
    assert_eq!(by_default(&screen("¿Eliminar la partida?", "Cancelar|Sí")), "- destructive");
}

#[test]
fn a_mission_lifts_only_the_guards_that_it_names() {
    let marks = screen("Title", "Buy|Watch ad|Delete|Buy and delete|Remove ads");
    let guards = Guards::new(&Pack::default(), &["purchase".into()]);
    assert_eq!(verdicts(&guards, &marks, &Sight::default()), "- ad destructive destructive ad");
}

fn only(marks: impl Into<Vec<Mark>>) -> Marks {
    Marks { marks: marks.into(), ..Marks::default() }
}

#[test]
fn a_number_is_a_price_beside_a_currency_icon_or_on_a_wide_button() {
    let priced = Mark { sign: Some(Sign::Price), ..button("", Rect::new(150, 10, 40, 30)) };
    assert_eq!(by_default(&only([button("Skip", Rect::new(0, 0, 200, 50)), priced])), "purchase purchase");
    let wide = |text, row: usize| button(text, Rect::new(0, 100 * row, 200, 50));
    assert_eq!(by_default(&only([wide("30", 0), wide("@ 1,200", 1)])), "purchase purchase");
    assert_eq!(by_default(&only([wide("30", 0), wide("31", 1), wide("3-2", 2), wide("0/10", 3)])), "- - - -");
}

#[test]
fn with_no_text_only_named_marks_and_ways_out_are_tapped() {
    let unread = |row: usize| Mark { text: None, ..button("", Rect::new(0, 100 * row, 50, 50)) };
    let named = |name: &str, row| Mark { name: Some(name.into()), source: Source::Template, ..unread(row) };
    let cross = Mark { sign: Some(Sign::Close), ..unread(1) };
    let marks = only([unread(0), cross, named("play", 2), named("BuyButton", 3), named("purchase-cancel", 4)]);
    assert_eq!(by_default(&marks), "unread - - purchase -");
    // A swap that starts under an unread mark is still a verified swap.
    let (guards, sight) = (Guards::new(&Pack::default(), &[]), Sight::default());
    assert_eq!(guards.screen(&marks, &sight).point(unread(0).rect.center()), None);
    let mut garbled = screen("Title", "7aH위l");
    garbled.lines[1].confidence = 0.3;
    assert_eq!(by_default(&garbled), "unread");
}

#[test]
fn a_cross_is_a_way_out_unless_its_caption_says_otherwise() {
    let cross = |text, rect| Mark { sign: Some(Sign::Close), ..button(text, rect) };
    let banner = button("Install now", Rect::new(0, 0, 400, 100));
    let marks = only([banner, cross("X", Rect::new(360, 0, 40, 40)), cross("Delete", Rect::new(0, 200, 200, 60))]);
    assert_eq!(by_default(&marks), "ad - destructive");
    let marks = only([button("Buy", Rect::new(0, 0, 200, 60)), cross("", Rect::new(20, 15, 30, 30))]);
    assert_eq!(by_default(&marks), "purchase purchase");
}

#[test]
fn a_loose_box_over_two_buttons_does_not_take_the_free_one() {
    let loose = Mark { score: 0.1, ..button("Retry Continue 50", Rect::new(0, 0, 400, 60)) };
    let marks = only([button("C Retry", Rect::new(0, 0, 190, 60)), button("", Rect::new(210, 0, 190, 60)), loose]);
    assert_eq!(by_default(&marks), "- purchase purchase");
}

#[test]
fn a_pack_adds_words_templates_and_screens() {
    let mut pack = Pack::default();
    let spec = |text: &str, template: &str| GuardSpec {
        text: vec![text.into()],
        templates: vec![template.into()],
        screens: vec!["guild".into()],
    };
    pack.manifest.guards.0 = vec![("chat".into(), spec("Send", "bubble"))];
    let marks = screen("Title", "SEND|Hello|Wave|Play|Back");
    let hit = |name: &str, role, on: usize| Found { name: name.into(), role, rect: marks.marks[on].rect, score: 1.0 };
    let mut sight =
        Sight { hits: vec![hit("bubble", Role::Sign, 2), hit("hand", Role::Forbidden, 3)], ..Sight::default() };
    assert_eq!(verdicts(&Guards::new(&pack, &[]), &marks, &sight), "chat chat forbidden - -");
    sight.screen = Some("guild".into());
    assert_eq!(verdicts(&Guards::new(&pack, &[]), &marks, &sight), "chat chat forbidden chat -");
    assert_eq!(
        verdicts(&Guards::new(&pack, &["chat".into(), "forbidden".into()]), &marks, &sight),
        "- - forbidden - -"
    );
}

#[test]
fn an_element_without_a_caption_goes_by_its_whole_name() {
    let verdict = |name: Option<&str>| {
        let mut marks = screen("", "unused");
        marks.lines.clear();
        (marks.marks[0].text, marks.marks[0].name) = (None, name.map(String::from));
        marks.marks[0].source = Source::Element;
        by_default(&marks)
    };
    let names = [Some("buy-back"), Some("shop/purchase-cancel"), Some("menu-back"), None];
    assert_eq!(names.map(verdict), ["purchase", "-", "-", "unread"]);
}
