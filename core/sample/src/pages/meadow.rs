//! The top-down area, and the dialogs of its inventory, chest and workbench.

use tapsight_vision::Point;

use super::{JOYSTICK, Page};
use crate::art::{Icon, Look, Tone, Xy};
use crate::content::WARES;
use crate::flow::Command;
use crate::meadow::{FIELD, Kind, PRODUCT, RECIPE, Stack};
use crate::state::State;
use crate::{Screen, Stuff};

/// An icon has one size in the field and in a slot, so that one template finds both.
const ICON: f32 = 11.0;
const SLOTS_ACROSS: usize = 4;
const SLOT: Xy = (19.0, 22.0);

impl Page {
    /// The field lies along the screen's longer side. This turns a place or a direction either way.
    pub fn turned(&self, (x, y): Xy) -> Xy {
        if self.wide { (x, y) } else { (y, x) }
    }

    /// Where a place of the field is on the screen.
    pub fn in_field(&self, at: Xy) -> Point {
        let (x, y) = self.on_field(at);
        Point::new(self.origin.x + x * self.unit, self.origin.y + y * self.unit)
    }

    fn on_field(&self, at: Xy) -> Xy {
        let (x, y) = self.turned(at);
        (x, y - if self.wide { 4.5 } else { 6.0 })
    }

    pub(super) fn meadow(&mut self, state: &State) {
        self.wall(0x24502f);
        let (across, down) = self.turned(FIELD);
        self.put(Look::Lawn, "", self.on_field((0.0, 0.0)), (across + 2.0, down + 2.0));
        for (index, thing) in state.meadow.things.iter().enumerate() {
            let (icon, name) = match thing.kind {
                Kind::Lying(stuff) => (Icon::Stuff(stuff), format!("{stuff}-{}", thing.number)),
                Kind::Bush => (Icon::Bush, format!("bush-{}", thing.number)),
                Kind::Chest => (Icon::Chest, "chest".into()),
                Kind::Workbench => (Icon::Workbench, "workbench".into()),
            };
            let widget = self.icon(icon, self.on_field(thing.at), ICON);
            widget.lies = true;
            match thing.kind {
                Kind::Chest | Kind::Workbench => widget.does(name, Command::Visit(index)),
                Kind::Lying(_) | Kind::Bush => widget.named(name),
            };
        }
        self.icon(Icon::Hero, self.on_field(state.meadow.hero), ICON).named("hero");
        self.back();

        let (right, bottom) = self.half;
        let (price, corner) = (WARES[0].price.of(self.language), (right - 11.5, self.top()));
        self.put(Look::Button(Tone::Green, Some(Icon::Gem)), price, corner, (21.0, 9.0))
            .does("buy-gems", Command::About(Screen::Purchase, 0));
        let hint = self.say("Arrows: walk   E: use   Tab: inventory", "やじるし: あるく   E: つかう   Tab: もちもの");
        self.label(Tone::White, hint, (0.0, if self.wide { 44.0 } else { 54.5 }), (96.0, 6.0)).named("hint");
        let stick = (12.0 - right + if self.wide { 0.0 } else { 6.0 }, bottom - 12.0);
        self.icon(Icon::Joystick, stick, 21.0).named(JOYSTICK).live = true;
        let bag = if self.wide { (right - 11.0, bottom - 30.0) } else { (right - 32.0, bottom - 12.0) };
        self.round(Tone::Purple, Icon::Grid, bag).does("bag", Command::Open(Screen::Inventory));
        self.round(Tone::Orange, Icon::Hand, (right - 11.0, bottom - 12.0)).does("use", Command::Use);
    }

    /// An icon above its count. The card is what is told and touched.
    fn slot(&mut self, stack: Option<Stack>, (x, y): Xy, command: Option<Command>) {
        let card = self.put(Look::Slot, "", (x, y), (SLOT.0 - 1.0, SLOT.1 - 1.0));
        let Some((stuff, count)) = stack else { return };
        card.named(stuff.name()).captioned(count.to_string());
        (card.command, card.live) = (command, command.is_some());
        self.icon(Icon::Stuff(stuff), (x, y - 3.5), ICON);
        self.label(Tone::Ink, &count.to_string(), (x, y + 6.0), (15.0, 7.0));
    }

    fn emblem(&mut self, icon: Icon, half: f32) {
        self.put(Look::Round(Tone::Purple, icon), "", (-39.0, 3.0 - half), (12.0, 12.0)).named("emblem");
    }

    pub(super) fn inventory(&mut self, state: &State) {
        self.dialog(self.say("Inventory", "もちもの"), 43.0, true);
        self.emblem(Icon::Leaf, 43.0);
        for index in 0..Stuff::ALL.len() {
            let (column, row) = ((index % SLOTS_ACROSS) as f32, (index / SLOTS_ACROSS) as f32);
            let at = ((column - 1.5) * SLOT.0, (row - 1.0) * SLOT.1 + 3.0);
            self.slot(state.meadow.inventory.get(index).copied(), at, None);
        }
    }

    pub(super) fn chest(&mut self, state: &State) {
        self.dialog(self.say("Chest", "たからばこ"), 30.0, true);
        self.emblem(Icon::Chest, 30.0);
        for (index, x) in [-SLOT.0, 0.0, SLOT.0].into_iter().enumerate() {
            self.slot(state.meadow.chest.get(index).copied(), (x, -7.0), Some(Command::Take(Some(index))));
        }
        let tone = if state.meadow.chest.is_empty() { Tone::Grey } else { Tone::Green };
        let text = self.say("Take all", "ぜんぶとる");
        self.button(tone, None, text, (0.0, 16.0), 46.0).does("take-all", Command::Take(None));
        self.default = Some(Command::Take(None));
    }

    pub(super) fn workbench(&mut self, state: &State) {
        self.dialog(self.say("Workbench", "さぎょうだい"), 30.0, true);
        self.emblem(Icon::Workbench, 30.0);
        for (stack, x) in RECIPE.into_iter().chain([(PRODUCT, 1)]).zip([-28.0, 0.0, 28.0]) {
            self.slot(Some(stack), (x, -7.0), None);
        }
        for (sign, x) in [("+", -14.0), ("=", 14.0)] {
            self.label(Tone::Ink, sign, (x, -7.0), (8.0, 10.0));
        }
        let tone = if state.meadow.can_craft() { Tone::Green } else { Tone::Grey };
        self.button(tone, None, self.say("Craft", "つくる"), (0.0, 16.0), 46.0).does("craft", Command::Craft);
        self.default = Some(Command::Craft);
    }
}
