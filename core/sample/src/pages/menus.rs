//! The pages between levels.

use super::{Page, changed};
use crate::art::{Icon, Look, Tone, Xy};
use crate::content::{CHARACTERS, HAMMER_PRICE, OFFER, WARES};
use crate::flow::{Command, GEMS_PER_AD};
use crate::scene::pulse;
use crate::state::State;
use crate::{Button, LEVELS, Screen};

/// The trail from the first level to the last: how far along the screen's longer side, and how far across it.
const TRAIL: [Xy; LEVELS as usize] = [(-1.0, -0.9), (-0.62, 0.75), (-0.2, -0.7), (0.2, 0.9), (0.6, -0.8), (1.0, 0.6)];
const BOB_TIME: std::time::Duration = std::time::Duration::from_millis(1200);

impl Page {
    pub(super) fn title(&mut self, state: &State) {
        let logo = if self.wide { -17.0 } else { -30.0 };
        self.put(Look::Logo, "Tile Trail", (0.0, logo), (88.0, 50.0)).named("logo");
        let play = self.say("Play", "スタート");
        self.way_on(state, Button::Play, play, (0.0, 24.0), 54.0);
        self.gear(state);
        self.label(Tone::White, "Ver. 1.0.4", (16.0 - self.half.0, self.half.1 - 5.0), (26.0, 5.0)).named("version");
    }

    fn gear(&mut self, state: &State) {
        if let Some((tone, at)) = changed(state, Button::Settings, Tone::Blue, (self.half.0 - 10.0, self.top())) {
            self.round(tone, Icon::Gear, at).does("settings", Command::Open(Screen::Settings));
        }
    }

    fn purse(&mut self, state: &State, y: f32) {
        let held = [("gems", Icon::Gem, state.save.gems, -15.5), ("coins", Icon::Coin, state.save.coins, 15.5)];
        for (name, icon, count, x) in held {
            self.put(Look::Purse(icon), &count.to_string(), (x, y), (29.0, 10.0)).named(name);
        }
    }

    pub(super) fn map(&mut self, state: &State) {
        let stops = TRAIL.map(|(along, across)| match self.wide {
            true => (along * 62.0, -across * 11.0 - 1.0),
            false => (across * 27.0, -along * (self.half.1 - 37.0) - 1.0),
        });
        for pair in stops.windows(2) {
            for part in [0.34, 0.5, 0.66] {
                let between = |from: f32, to: f32| from + (to - from) * part;
                self.icon(Icon::Stone, (between(pair[0].0, pair[1].0), between(pair[0].1, pair[1].1)), 4.0);
            }
        }
        let next = state.save.cleared + 1;
        for (level, (x, y)) in (1..).zip(stops) {
            let (name, number, size) = (format!("level-{level}"), level.to_string(), (18.0, 18.0));
            if level > next {
                self.put(Look::Round(Tone::Grey, Icon::Lock), "", (x, y), size).named(name);
            } else if level == next {
                self.put(Look::Stop(Tone::Orange), &number, (x, y), size).does(name, Command::Level(level));
                let bob = if state.screen() == Screen::Map { pulse(state.now, BOB_TIME) } else { 0.0 };
                self.icon(Icon::Pin, (x, y - 13.5 - bob), 8.0);
                self.default = Some(Command::Level(level));
            } else {
                self.put(Look::Stop(Tone::Blue), &number, (x, y), size).does(name, Command::Level(level));
                for (right, down) in [(-5.5, 8.0), (0.0, 9.5), (5.5, 8.0)] {
                    self.icon(Icon::Star, (x + right, y + down), 6.0);
                }
            }
        }
        self.back();
        self.purse(state, self.top());
        self.gear(state);
        let tabs = [
            (Screen::Shop, Icon::Bag, self.say("Shop", "ショップ"), -31.0),
            (Screen::Items, Icon::Book, self.say("Items", "アイテム"), 0.0),
            (Screen::Village, Icon::House, self.say("Village", "村"), 31.0),
        ];
        for (screen, icon, text, x) in tabs {
            let at = (x, self.half.1 - 12.0);
            self.put(Look::Tab(icon), text, at, (27.0, 20.0)).does(screen.name(), Command::Open(screen));
        }
    }

    pub(super) fn shop(&mut self, state: &State) {
        self.heading(self.say("Shop", "ショップ"));
        self.purse(state, self.top() + 14.0);
        let wide = self.wide;
        let place = |index: usize| match wide {
            true => (index as f32 * 38.0 - 57.0, 5.0),
            false => ((index % 2) as f32 * 42.0 - 21.0, (index / 2) as f32 * 50.0 - 23.0),
        };
        for index in 0..=OFFER {
            let (x, y) = place(index);
            let ware = WARES[..OFFER].get(index);
            self.put(Look::Card, "", (x, y), (36.0, 46.0));
            self.icon(if ware.is_some() { Icon::Gems } else { Icon::Hammer }, (x, y - 11.0), 18.0);
            let amount = ware.map_or(self.say("Hammer", "ハンマー").into(), |ware| format!("×{}", ware.gems));
            self.label(Tone::Ink, &amount, (x, y + 2.5), (30.0, 7.0)).named(format!("ware-{index}"));
            let (at, size) = ((x, y + 14.0), (31.0, 12.0));
            match ware {
                Some(ware) => self
                    .put(Look::Button(Tone::Green, None), ware.price.of(self.language), at, size)
                    .does(format!("buy-{}-gems", ware.gems), Command::About(Screen::Purchase, index)),
                None => self
                    .put(Look::Button(Tone::Orange, Some(Icon::Gem)), &HAMMER_PRICE.to_string(), at, size)
                    .does("buy-hammer", Command::BuyHammer),
            };
        }
        let text = format!("{} +{GEMS_PER_AD}", self.say("Watch ad", "広告を見る"));
        let at = (0.0, if wide { 39.0 } else { 62.0 });
        self.button(Tone::Purple, Some(Icon::Video), &text, at, 66.0).does("watch-ad", Command::WatchAd);
    }

    pub(super) fn settings(&mut self, state: &State) {
        self.heading(self.say("Settings", "設定"));
        self.put(Look::Card, "", (0.0, 8.0), (90.0, 78.0));
        let switches = [
            ("sound", self.say("Sound", "効果音"), state.save.sound, Command::Sound, -21.0),
            ("music", self.say("Music", "音楽"), state.save.music, Command::Music, 21.0),
        ];
        for (name, text, on, command, x) in switches {
            self.label(Tone::Ink, text, (x - 10.0, -19.0), (19.0, 7.0));
            self.put(Look::Switch(on), "", (x + 9.0, -19.0), (17.0, 10.0)).does(name, command).captioned(text);
        }
        let doors = [
            (Screen::Name, Tone::Blue, Icon::Pencil, self.say("Change name", "名前を変更"), -2.0),
            (Screen::Delete, Tone::Red, Icon::Trash, self.say("Delete save data", "セーブデータを削除"), 15.5),
            (Screen::Developer, Tone::Grey, Icon::Code, self.say("Developer menu", "開発者メニュー"), 33.0),
        ];
        for (screen, tone, icon, text, y) in doors {
            self.button(tone, Some(icon), text, (0.0, y), 76.0).does(screen.name(), Command::Open(screen));
        }
    }

    pub(super) fn developer(&mut self, state: &State) {
        self.wall(0x1d2330);
        self.heading(self.say("Developer menu", "開発者メニュー"));
        self.icon(Icon::Code, (0.0, -22.0), 14.0);
        self.purse(state, -7.0);
        let (unlock, gems) = (self.say("Unlock all levels", "全レベル解放"), self.say("Add gems", "ジェムを追加"));
        self.button(Tone::Grey, None, unlock, (0.0, 10.0), 70.0).does("unlock-levels", Command::UnlockLevels);
        self.button(Tone::Grey, None, gems, (0.0, 28.0), 70.0).does("add-gems", Command::AddGems);
    }

    pub(super) fn village(&mut self) {
        self.heading(self.say("Village", "村"));
        for (index, who) in CHARACTERS.iter().enumerate() {
            let (x, y) = match self.wide {
                true => (index as f32 * 38.0 - 57.0, (index % 2) as f32 * 14.0 - 2.0),
                false => {
                    ((index % 2) as f32 * 44.0 - 22.0, (index / 2) as f32 * 52.0 + (index % 2) as f32 * 8.0 - 28.0)
                }
            };
            let (name, called) = (format!("{}-{}", who.id, who.name.0.to_lowercase()), who.name.of(self.language));
            self.icon(Icon::Person(index), (x, y), 32.0)
                .does(name, Command::About(Screen::Talk, index))
                .captioned(called);
            self.put(Look::Ribbon, called, (x, y + 20.0), (28.0, 8.0));
        }
        let at = if self.wide { (19.0, 39.0) } else { (0.0, self.half.1 - 11.0) };
        self.button(Tone::Blue, Some(Icon::Tree), self.say("Meadow", "はらっぱ"), at, 44.0)
            .does("meadow", Command::Open(Screen::Meadow));
    }
}
