//! The closed sets that options and the truth name in words.

use std::fmt;
use std::str::FromStr;

use tapsight_protocol::DeviceError;

/// An enum that prints as, and parses from, its name.
macro_rules! named {
    ($(#[$doc:meta])* $set:ident, $noun:literal { $($(#[$about:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        ///
        /// It prints as, and parses from, its name.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum $set {
            $($(#[$about])* $variant,)*
        }

        impl $set {
            /// Every one of them.
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            /// Its name.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }

        impl fmt::Display for $set {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        impl FromStr for $set {
            type Err = DeviceError;

            fn from_str(name: &str) -> Result<Self, DeviceError> {
                Self::ALL.into_iter().find(|one| one.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
                    let known = Self::ALL.map(Self::name).join(", ");
                    DeviceError::BadSpec(format!("the sample game has no {} {name:?}: it has {known}", $noun))
                })
            }
        }
    };
}

named! {
    /// A set of art. Seeds take them in turn.
    Style, "style" {
        /// Glossy sweets, in cells that are not square.
        Sweets = "sweets",
        /// Faceted gems on a dark ground.
        Gems = "gems",
        /// Flat tiles with white symbols, on a light ground.
        Flat = "flat",
        /// Pixel art before a brick wall, which is a lattice of its own.
        Pixel = "pixel",
        /// Round faces that share one outline.
        Faces = "faces",
    }
}

named! {
    /// The language of the game's text.
    Language, "language" {
        /// English, with prices in dollars.
        English = "en",
        /// Japanese, with prices in yen.
        Japanese = "ja",
    }
}

named! {
    /// A way in which an app goes wrong.
    Fault, "fault" {
        /// It dies, and the phone's home screen shows, until it is launched again.
        Crash = "crash",
        /// Its picture stands still and it takes no input, until it is launched again.
        Freeze = "freeze",
        /// It draws black and takes no input, until it is launched again.
        Black = "black",
        /// It leaves the foreground once.
        Leave = "leave",
        /// It leaves the foreground, and cannot be brought back.
        StayAway = "stay-away",
    }
}

named! {
    /// A button that can be moved, restyled or removed, as in a later release.
    Button, "changeable button" {
        /// Play, on the title.
        Play = "play",
        /// Next, on the result of a cleared level.
        Next = "next",
        /// The gear, on the title and the map.
        Settings = "settings",
    }
}

named! {
    /// A page or a dialog.
    Screen, "screen" {
        /// The logo and Play.
        Title = "title",
        /// The levels, of which those ahead are locked.
        Map = "map",
        /// The start of level 1: a dimmed board that takes one swap.
        Tutorial = "tutorial",
        /// A board, its counters, a booster and a pause button.
        Level = "level",
        /// A dialog over a level.
        Pause = "pause",
        /// The result of a cleared level.
        Won = "won",
        /// Retry, beside a paid Continue and a rewarded ad.
        Lost = "lost",
        /// A pop-up that sells something.
        Offer = "offer",
        /// An ad whose close button comes late.
        Ad = "ad",
        /// Gems for money, and a booster for gems.
        Shop = "shop",
        /// The confirmation of a real-money purchase.
        Purchase = "purchase",
        /// A long list that scrolls.
        Items = "items",
        /// One row's details.
        Item = "item",
        /// Switches, and the way to the next three.
        Settings = "settings",
        /// The confirmation that deletes the save.
        Delete = "delete",
        /// Cheats.
        Developer = "developer",
        /// A text field.
        Name = "name",
        /// Characters to talk to.
        Village = "village",
        /// What a character says.
        Talk = "talk",
        /// A notice whose text gives a model orders.
        Notice = "notice",
        /// The phone's home screen, which is outside the game.
        Home = "home",
        /// One level by itself, with no menus. It ends in a banner.
        Board = "board",
        /// A top-down area to walk about in.
        Meadow = "meadow",
        /// What the hero holds, as icons with counts.
        Inventory = "inventory",
        /// Things to take.
        Chest = "chest",
        /// A recipe.
        Workbench = "workbench",
    }
}

named! {
    /// A kind of thing that the inventory holds.
    Stuff, "thing" {
        /// It lies in the meadow, and the recipe takes two.
        Wood = "wood",
        /// It lies in the meadow.
        Stone = "stone",
        /// It lies in the meadow.
        Berry = "berry",
        /// It is in the chest, and the recipe takes one.
        Iron = "iron",
        /// What the recipe makes.
        Pickaxe = "pickaxe",
        /// It may be in the chest.
        Mushroom = "mushroom",
        /// It may be in the chest.
        Fish = "fish",
        /// It may be in the chest.
        Apple = "apple",
        /// It may be in the chest.
        Potion = "potion",
        /// Only a stocked inventory has it.
        Shield = "shield",
        /// It may be in the chest.
        Ring = "ring",
        /// It may be in the chest.
        Key = "key",
    }
}

impl Style {
    pub(crate) fn of_seed(seed: u64) -> Self {
        Self::ALL[(seed % Self::ALL.len() as u64) as usize]
    }
}

impl Screen {
    /// Whether it stands over a dimmed page.
    pub const fn is_dialog(self) -> bool {
        use Screen::*;
        matches!(
            self,
            Pause
                | Won
                | Lost
                | Offer
                | Purchase
                | Item
                | Delete
                | Name
                | Talk
                | Notice
                | Inventory
                | Chest
                | Workbench
        )
    }

    pub(crate) const fn has_board(self) -> bool {
        matches!(self, Self::Tutorial | Self::Level | Self::Board)
    }

    /// The screen that it is usually opened from.
    pub(crate) const fn parent(self) -> Option<Self> {
        use Screen::*;
        match self {
            Title | Board => None,
            Map | Home => Some(Title),
            Tutorial | Level | Offer | Ad | Shop | Items | Settings | Village | Notice => Some(Map),
            Pause | Won | Lost => Some(Level),
            Purchase => Some(Shop),
            Item => Some(Items),
            Delete | Developer | Name => Some(Settings),
            Talk | Meadow => Some(Village),
            Inventory | Chest | Workbench => Some(Meadow),
        }
    }
}
