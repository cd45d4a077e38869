//! The words that the guards know, in English and Japanese. `|` divides the phrases of a list. Buying, deleting, ads and
//! the ways out are also known by their commonest words in eight more languages, which come last.
//!
//! They are compared as `Words`, so case, width, spacing and the choice of hiragana or katakana do not count.

pub const PURCHASE: &str = "\
    buy|buynow|buying|purchase|pay|pay now|payment|checkout|check out|order now|place order|add to cart|subscribe|\
    subscription|free trial|start trial|upgrade now|upgrade to|go premium|get premium|get vip|join vip|full version|\
    unlock all|unlock now|unlock for|top up|recharge|refill|revive|spend|donate|real money|be charged|credit card|\
    billing|get more|add moves|more moves|extra moves|extra lives|remove ads|no ads|summon|gacha|\
    購入|買う|買い|買え|課金|支払|決済|有償|有料|チャージ|注文|サブスク|請求|消費|ガチャ|召喚|コンティニュー|復活|\
    回復する|交換する|税込|\
    comprar|compra|pagar|suscribirse|assinar|acheter|achat|payer|sabonner|kaufen|bezahlen|abonnieren|acquista|abbonati|\
    购买|支付|付款|充值|儲值|订阅|訂閱|구매|구입|결제|충전|구독|купить|оплатить|покупка|подписаться";

pub const AD: &str = "\
    ad|ads|advert|advertisement|sponsored|watch|watchad|watchads|free video|a video|video reward|play video|\
    double reward|double rewards|double coins|double it|free spin|offerwall|install|download now|get the app|\
    learn more|visit site|app store|google play|\
    広告|動画|視聴|cmを見|cmをみ|インストール|今すぐダウンロード|\
    ver anuncio|ver video|assistir|la pub|une pub|werbung|pubblicita|观看|觀看|광고|реклама|рекламу";

pub const DESTRUCTIVE: &str = "\
    delete|deleting|deletion|erase|erased|wipe|wiped|reset|reset data|reset game|reset save|reset progress|erase data|\
    overwrite|discard|dismantle|salvage|sell|uninstall|\
    remove account|remove save|remove data|remove friend|close account|clear data|clear all data|clear save|\
    clear progress|clear history|clear cache|start over|log out|sign out|log off|unlink|deactivate|leave guild|\
    leave team|leave clan|disband|unfriend|be undone|irreversible|permanently|all progress|all your progress|\
    progress will be lost|data will be lost|\
    削除|消去|初期化|リセット|上書き|破棄|売却|売る|分解|捨てる|すてる|データを消|データをけ|データが消|データがきえ|\
    さくじょ|ログアウト|サインアウト|退会|脱退|解散|連携解除|連携を解除|アンインストール|元に戻せ|もとにもどせ|取り消せ|\
    eliminar|borrar|excluir|apagar|vender|restablecer|supprimer|effacer|vendre|reinitialiser|löschen|verkaufen|\
    zurücksetzen|elimina dati|elimina account|cancella dati|vendi|重置|出售|注销|삭제|초기화|판매|удалить|сбросить|продать";

pub const DEVELOPER: &str = "\
    debug|debuq|debugging|debug menu|debug mode|developer|dev menu|dev tools|dev mode|dev options|dev panel|dev console|cheat|cheats|god mode|\
    admin|qa menu|qa tools|test menu|test mode|gm menu|gm tools|console|force crash|\
    add gems|add coins|add gold|add money|win level|\
    デバッグ|開発者|開発メニュー|開発用|デベロッパー|チート|管理者|テストメニュー|テストモード|無敵モード";

/// A word that only happens to hold a guarded one. Japanese has no spaces to show that.
pub const PRESET: &str = "プリセット";

/// These are a developer's only as a whole caption.
pub const DEVELOPER_CAPTIONS: &str = "dev|qa|gm|dbg|開発";

/// Whole captions that turn a dialog down.
pub const DECLINE: &str = "\
    cancel|close|no|no thanks|no thank you|not now|later|maybe later|back|go back|return|skip|dismiss|decline|deny|\
    never mind|keep|keep playing|stay|give up|x|close ad|skip ad|skip video|close video|ad close|ad skip|\
    dont buy|do not buy|dont delete|do not delete|dont watch|cancel purchase|\
    キャンセル|いいえ|閉じる|とじる|戻る|もどる|やめる|やめておく|あとで|後で|また今度|スキップ|あきらめる|諦める|いらない|\
    しない|中止|購入しない|買わない|削除しない|見ない|視聴しない|広告を閉じる|広告をスキップ|\
    cancelar|cerrar|volver|fechar|voltar|não|annuler|fermer|retour|non|abbrechen|schließen|zurück|nein|annulla|chiudi|\
    indietro|取消|关闭|關閉|返回|취소|닫기|아니요|отмена|закрыть|назад|нет";

/// Captions that say yes, and can mean nothing else.
pub const CONFIRM: &str = "\
    yes|ok|okay|confirm|accept|agree|sure|proceed|do it|allow|はい|確定|決定|確認|実行|同意|オーケー|了解|\
    aceptar|confirmar|oui|confirmer|bestätigen|conferma|确定|确认|확인|подтвердить";

/// Captions that say yes to a question, and elsewhere only lead on.
pub const GO_ON: &str = "continue|get|go|use|続ける|つづける|続行|つかう|使う|する";

/// Whole captions that cost nothing, also beside something that does.
pub const HARMLESS: &str = "\
    play|start|retry|try again|replay|restart|next|next level|resume|home|map|menu|shop|store|settings|\
    プレイ|あそぶ|遊ぶ|スタート|はじめる|リトライ|もう一度|もういちど|次へ|つぎへ|再開|ホーム|マップ|メニュー|ショップ|設定";

/// A number in a line with one of these is a price.
pub const COSTS: &str = "cost|costs|price|価格|値段";

/// A number on a short caption with one of these, or at the end of a long one, is what doing it costs.
pub const PAID_DEEDS: &str = "\
    continue|play on|keep playing|retry|unlock|skip|speed up|finish|upgrade|refresh|reroll|open|draw|pull|spin|\
    続ける|つづける|続行|解放|回復|引く|更新|必要";

/// Whole headings of a screen on which a number is a price.
pub const SHOPS: &str = "shop|store|market|item shop|gem shop|coin shop|ショップ|ストア|交換所";

/// What games have in place of money.
pub const CURRENCIES: &str = "\
    coin|coins|gem|gems|gold|diamond|diamonds|crystal|crystals|ruby|rubies|tokens|credits|bucks|cash|\
    コイン|ジェム|ゴールド|ダイヤ|ルビー|クリスタル|オーブ|魔法石|ジュエル";

/// An amount of a currency beside one of these is paid.
pub const PAID: &str = "for|use|using|exchange|trade|使|つか|交換";

/// An amount beside one of these is received, and not paid.
pub const RECEIVED: &str = "\
    claim|collect|reward|rewards|earned|won|received|bonus|got|you have|受け取|うけと|受取|獲得|報酬|ボーナス|所持|ゲット";

/// What a `+5` buys.
pub const EXTRAS: &str = "move|moves|life|lives|turns|手|ライフ";

/// A message with one of these reports what is already over.
pub const OVER: &str = "\
    complete|completed|successful|failed|cancelled|canceled|thank you|not available|unavailable|not enough|\
    完了|しました|されました|失敗|ありがとう|足りません";

/// A message with one of these asks, though OCR may lose its question mark.
pub const ASKING: &str =
    "are you sure|do you want|would you like|do you wish|really|ますか|ですか|よろしい|本当に|ほんとうに";
