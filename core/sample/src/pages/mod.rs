//! Each screen as a list of widgets, which is what gets drawn, touched and told as elements.
//!
//! Places and sizes are in units from the middle of the screen. Every screen is at least 100 by 160 units, one way
//! round or the other.

mod dialogs;
mod items;
mod level;
mod meadow;
mod menus;
mod outside;

use tapsight_protocol::Element;
use tapsight_vision::{Point, Rect};

use crate::art::{Draw, Icon, Look, Picture, Tone, Xy};
use crate::content::Words;
use crate::flow::Command;
use crate::scene::scene;
use crate::state::{SLIDE_TIME, State};
use crate::{Button, Language, Screen};

/// The name of the widget that is dragged onto a cell.
pub const BOOSTER: &str = "hammer";
/// The name of the widget that walks the hero.
pub const JOYSTICK: &str = "joystick";

const SHORT_SIDE: f32 = 100.0;
const LONG_SIDE: f32 = 160.0;
/// How much light a dialog or the tutorial takes from what is behind it, of 255.
const DIMMING: u8 = 140;
/// How far below its place a dialog starts.
const SLIDE: f32 = 14.0;
/// How far across and down a moved button is. It leaves its old middle bare.
const MOVED: Xy = (-14.0, 8.0);
/// The height of a button, and the width of a round one.
const BUTTON: f32 = 14.0;

/// Pixels in a unit.
pub fn unit(screen: Rect) -> f32 {
    let (short, long) = (screen.width.min(screen.height), screen.width.max(screen.height));
    (short as f32 / SHORT_SIDE).min(long as f32 / LONG_SIDE)
}

/// A button's colour and place as the options have changed them, unless they have removed it.
fn changed(state: &State, which: Button, tone: Tone, (x, y): Xy) -> Option<(Tone, Xy)> {
    let (options, this) = (state.options, Some(which));
    let at = if options.moved == this { (x + MOVED.0, y + MOVED.1) } else { (x, y) };
    (options.removed != this).then_some((if options.restyled == this { Tone::Purple } else { tone }, at))
}

/// Everything on the screen, from back to front.
pub fn draws(state: &State) -> Vec<Draw> {
    let (page, front) = (state.page(), state.screen());
    let mut draws = if page.has_board() { scene(state) } else { Vec::new() };
    draws.extend(Page::of(state, page).draws());
    if front != page {
        draws.push(Draw::shade(state.play.layout.screen, DIMMING));
        draws.extend(Page::of(state, front).draws());
    }
    draws
}

#[derive(Debug)]
pub struct Widget {
    /// Empty for decoration.
    pub name: String,
    pub text: String,
    pub command: Option<Command>,
    /// Whether it takes a touch. The booster does, and has no command.
    live: bool,
    /// Whether it is a thing in the meadow.
    lies: bool,
    /// `None` where it is scrolled out of sight.
    draw: Option<Draw>,
}

impl Widget {
    pub fn takes(&self, point: Point) -> bool {
        self.live && self.draw.as_ref().is_some_and(|draw| draw.area.contains(point))
    }

    pub fn center(&self) -> Option<Point> {
        Some(self.draw.as_ref()?.area.center())
    }

    fn named(&mut self, name: impl Into<String>) -> &mut Self {
        self.name = name.into();
        self
    }

    fn does(&mut self, name: impl Into<String>, command: Command) -> &mut Self {
        (self.command, self.live) = (Some(command), true);
        self.named(name)
    }

    /// Gives it the text that other widgets draw on or beside it.
    fn captioned(&mut self, text: impl Into<String>) -> &mut Self {
        self.text = text.into();
        self
    }
}

#[derive(Debug)]
pub struct Page {
    /// From back to front.
    pub widgets: Vec<Widget>,
    pub unit: f32,
    /// The part that scrolls, and how far it can.
    pub list: Option<Rect>,
    pub scroll_end: f64,
    /// What Enter does.
    pub default: Option<Command>,
    screen: Rect,
    /// Where new widgets can be seen.
    clip: Rect,
    /// The pixel that places are measured from.
    origin: Point,
    /// How far the right and bottom edges are.
    half: Xy,
    wide: bool,
    language: Language,
}

impl Page {
    pub fn of(state: &State, which: Screen) -> Self {
        let screen = state.play.layout.screen;
        let (unit, mut origin) = (unit(screen), screen.center());
        let half = (origin.x / unit, origin.y / unit);
        if which.is_dialog() {
            origin.y += SLIDE * unit * state.slid_at().saturating_sub(state.now).div_duration_f32(SLIDE_TIME).powi(2);
        }
        let mut page = Self {
            widgets: Vec::new(),
            unit,
            list: None,
            scroll_end: 0.0,
            default: None,
            screen,
            clip: screen,
            origin,
            half,
            wide: screen.width > screen.height,
            language: state.options.language,
        };
        match which {
            Screen::Title => page.title(state),
            Screen::Map => page.map(state),
            Screen::Tutorial => page.tutorial(state),
            Screen::Level | Screen::Board => page.level(state, which == Screen::Level),
            Screen::Pause => page.pause(),
            Screen::Won => page.won(state),
            Screen::Lost => page.lost(),
            Screen::Offer => page.offer(),
            Screen::Ad => page.ad(state),
            Screen::Shop => page.shop(state),
            Screen::Purchase => page.purchase(state),
            Screen::Items => page.items(state),
            Screen::Item => page.item(state),
            Screen::Settings => page.settings(state),
            Screen::Delete => page.delete(),
            Screen::Developer => page.developer(state),
            Screen::Name => page.name(state),
            Screen::Village => page.village(),
            Screen::Talk => page.talk(state),
            Screen::Notice => page.notice(),
            Screen::Home => page.home(),
            Screen::Meadow => page.meadow(state),
            Screen::Inventory => page.inventory(state),
            Screen::Chest => page.chest(state),
            Screen::Workbench => page.workbench(state),
        }
        page
    }

    pub fn elements(&self) -> Vec<Element> {
        let told = self.widgets.iter().filter(|widget| !widget.name.is_empty());
        told.filter_map(|Widget { name, text, live, draw, .. }| {
            let rect = draw.as_ref()?.area;
            Some(Element { rect, name: name.clone(), text: text.replace('\n', self.say(" ", "")), tappable: *live })
        })
        .collect()
    }

    /// Those of its elements that are things in the meadow.
    pub fn things(mut self) -> Vec<Element> {
        self.widgets.retain(|widget| widget.lies);
        self.elements()
    }

    fn draws(self) -> impl Iterator<Item = Draw> {
        self.widgets.into_iter().filter_map(|widget| widget.draw)
    }

    fn say(&self, english: &'static str, japanese: &'static str) -> &'static str {
        Words(english, japanese).of(self.language)
    }

    fn units(&self, point: Point) -> Xy {
        ((point.x - self.origin.x) / self.unit, (point.y - self.origin.y) / self.unit)
    }

    fn add(&mut self, draw: Option<Draw>, text: &str) -> &mut Widget {
        self.widgets.push(Widget {
            name: String::new(),
            text: text.into(),
            command: None,
            live: false,
            lies: false,
            draw,
        });
        self.widgets.last_mut().expect("it was just added")
    }

    fn put(&mut self, look: Look, text: &str, (x, y): Xy, (width, height): Xy) -> &mut Widget {
        let pixels = |units: f32| (units * self.unit).round().max(1.0) as usize;
        let center = Point::new(self.origin.x + x * self.unit, self.origin.y + y * self.unit);
        self.add(Draw::new(Picture::Widget(look, text.into()), center, pixels(width), pixels(height), self.clip), text)
    }

    /// Covers the whole screen with one colour.
    fn wall(&mut self, rgb: u32) {
        self.add(Some(Draw::fill(self.screen, rgb)), "");
    }

    /// Lines of text that share the height of `size`.
    fn label(&mut self, tone: Tone, text: &str, at: Xy, size: Xy) -> &mut Widget {
        self.put(Look::Label(tone), text, at, size)
    }

    fn icon(&mut self, icon: Icon, at: Xy, size: f32) -> &mut Widget {
        self.put(Look::Icon(icon), "", at, (size, size))
    }

    fn button(&mut self, tone: Tone, icon: Option<Icon>, text: &str, at: Xy, width: f32) -> &mut Widget {
        self.put(Look::Button(tone, icon), text, at, (width, BUTTON))
    }

    /// The button that leads on, as the options have changed it.
    fn way_on(&mut self, state: &State, which: Button, text: &str, at: Xy, width: f32) {
        let (icon, command) =
            if which == Button::Play { (Icon::Play, Command::Begin) } else { (Icon::Next, Command::Next) };
        if let Some((tone, at)) = changed(state, which, Tone::Green, at) {
            self.button(tone, Some(icon), text, at, width).does(which.name(), command);
            self.default = Some(command);
        }
    }

    fn round(&mut self, tone: Tone, icon: Icon, at: Xy) -> &mut Widget {
        self.put(Look::Round(tone, icon), "", at, (BUTTON, BUTTON))
    }

    /// The height of a page's heading and of the buttons in its top corners.
    fn top(&self) -> f32 {
        10.0 - self.half.1
    }

    fn back(&mut self) {
        self.round(Tone::Blue, Icon::Back, (10.0 - self.half.0, self.top())).does("back", Command::Back);
    }

    fn heading(&mut self, text: &str) {
        self.put(Look::Ribbon, text, (0.0, self.top()), (56.0, 13.0)).named("heading");
        self.back();
    }
}
