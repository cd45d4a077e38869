//! What a run is to do and who chooses, and a whole run on a device.

use std::ffi::{CString, c_char, c_void};
use std::path::Path;
use std::sync::Arc;

use tapsight::agent::{PlayOptions, Task};
use tapsight::runs::RunFolder;
use tapsight::{Chooser, Offer, Pick, Player, Setup};

use crate::boundary::{Versioned, optional_text};
use crate::pack::ts_pack;
use crate::reader::ts_hints;
use crate::replay::ts_script;
use crate::status::{Failure, Result};

/// A chooser's pick.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ts_pick {
    /// A candidate's id, or 0 to leave the choice to the built-in policy.
    pub id: u32,
    /// For a tap: the id of another tap, to drag this one's target onto. Otherwise 0.
    pub onto: u32,
    /// For a tap: not 0 to make it a long press.
    pub hold: u32,
    /// Why, for the trace. May be null.
    pub reason: *const c_char,
}

impl ts_pick {
    /// The reason is null or valid.
    pub(crate) unsafe fn owned(self) -> Result<Option<Pick>> {
        // SAFETY: this function's own contract.
        let reason = unsafe { optional_text(self.reason, "pick->reason") }?.unwrap_or_default().into();
        let onto = Some(self.onto).filter(|&onto| onto != 0);
        Ok((self.id != 0).then_some(Pick { id: self.id, onto, hold: self.hold != 0, reason }))
    }
}

/// Chooses among the candidates of `offer`, which is JSON as from `ts_session_offer_json`, by filling in the zeroed
/// `pick`. Its reason must outlive the call. A session calls it on its own thread. It must not throw.
pub type ts_choose_fn = Option<unsafe extern "C" fn(user: *mut c_void, offer: *const c_char, pick: *mut ts_pick)>;

/// What a run is to do. With every field zero, it gets on with the game by the built-in policy and writes nothing.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ts_play_options {
    /// `sizeof(ts_play_options)`.
    pub struct_size: u32,
    /// Not 0 where the game itself chooses, through `TS_REQUEST_CHOOSE`.
    pub host_chooses: u32,
    /// What is known about the game.
    pub pack: *const ts_pack,
    /// The pack's workflow to run. Give at most one of this, `mission` and `goal`.
    pub workflow: *const c_char,
    /// The pack's mission to run.
    pub mission: *const c_char,
    /// A goal in words, for a model or a chooser.
    pub goal: *const c_char,
    /// Where the trace, its frames and junit.xml go. An earlier run there is moved aside.
    pub folder: *const c_char,
    /// What is known about the board, in place of what the pack says.
    pub hints: *const ts_hints,
    /// A function that chooses.
    pub choose: ts_choose_fn,
    /// Its first argument, which must stay valid for the whole run.
    pub user: *mut c_void,
    /// The name of a chat model that chooses. It needs `TS_FEATURE_LLM`.
    pub model: *const c_char,
    /// That model's server.
    pub model_url: *const c_char,
    /// Its time-out in seconds, or 0 for the default.
    pub model_timeout: f64,
    /// Not 0 to send it no pictures.
    pub no_images: u32,
    /// Not 0 to read text. It needs `TS_FEATURE_MODELS`, and downloads the models where none were given.
    pub read_text: u32,
    /// Not 0 to name things by the pack's galleries. It needs the same.
    pub use_galleries: u32,
    /// Not 0 to do that, and also to give each character an ID and talk to it once.
    pub find_characters: u32,
    /// Not 0 to report each cell whose picture disagrees with a supplied board, as an event.
    pub check_board: u32,
    /// A JSON object with any of moves, steps, tokens, allow, ask, crosshair, rules and goals.
    pub json: *const c_char,
    /// A script to replay, in place of a workflow, a mission or a goal.
    pub script: *const ts_script,
    /// The values of its variables, as a JSON object of strings.
    pub variables: *const c_char,
}

// SAFETY: `repr(C)`, its size comes first, and all of its fields may be zero.
unsafe impl Versioned for ts_play_options {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, script);
}

struct Callback(unsafe extern "C" fn(*mut c_void, *const c_char, *mut ts_pick), *mut c_void);

// SAFETY: the header says that the function is called with `user` on the session's thread.
unsafe impl Send for Callback {}

impl Callback {
    fn choose(&self, offer: &Offer) -> Option<Pick> {
        let json = CString::new(serde_json::to_string(offer).expect("an offer is plain data")).ok()?;
        let mut pick = ts_pick { id: 0, onto: 0, hold: 0, reason: std::ptr::null() };
        // SAFETY: the header's contract. A reason that is not UTF-8 is left out, and the pick stands.
        unsafe {
            self.0(self.1, json.as_ptr(), &raw mut pick);
            pick.owned().or_else(|_| ts_pick { reason: std::ptr::null(), ..pick }.owned()).ok()?
        }
    }
}

impl ts_play_options {
    #[cfg(feature = "models")]
    fn with_models(&self, setup: Setup) -> Result<Setup> {
        let setup = if self.read_text == 0 { setup } else { setup.reading_text() };
        let identifies = self.use_galleries != 0 || self.find_characters != 0;
        Ok(if identifies { setup.identifying(self.find_characters != 0)? } else { setup })
    }

    #[cfg(not(feature = "models"))]
    fn with_models(&self, setup: Setup) -> Result<Setup> {
        if [self.read_text, self.use_galleries, self.find_characters] == [0; 3] {
            return Ok(setup);
        }
        Err(tapsight::VisionError::Model("this build has no models, so no text or identities".into()).into())
    }

    /// The player that these describe. Its folder is made last, once nothing else can be refused. Every pointer in
    /// the struct is null or valid.
    pub(crate) unsafe fn player(self) -> Result<Player<'static>> {
        // SAFETY: this function's own contract.
        let text = |text, name| unsafe { optional_text(text, name) }.map(|text| text.map(String::from));
        let mut options: PlayOptions = serde_json::from_str(text(self.json, "json")?.as_deref().unwrap_or("{}"))
            .map_err(|cause| Failure::argument(format!("options->json: {cause}")))?;
        let (workflow, mission) = (text(self.workflow, "workflow")?, text(self.mission, "mission")?);
        match Task::one_of(workflow, mission, text(self.goal, "goal")?)? {
            Task::Play => {}
            task => options.task = task,
        }
        let timeout = Some(self.model_timeout).filter(|&seconds| seconds != 0.0);
        let named = Chooser::named(
            text(self.model, "model")?,
            text(self.model_url, "model_url")?,
            timeout,
            self.no_images == 0,
        );
        let chooser = match (named?, self.choose.map(|choose| Callback(choose, self.user)), self.host_chooses != 0) {
            (Chooser::Policy, None, true) => Chooser::Host,
            (Chooser::Policy, Some(callback), false) => {
                Chooser::Callback(Box::new(move |offer| callback.choose(offer)))
            }
            (named, None, false) => named,
            _ => return Err(Failure::argument("give only one of host_chooses, choose and a model")),
        };
        // SAFETY: this function's own contract.
        let (pack, hints) = unsafe { (self.pack.as_ref(), ts_hints::read(self.hints)?) };
        let setup = Setup {
            options,
            pack: pack.map(|pack| Arc::clone(&pack.0)).unwrap_or_default(),
            hints,
            ..Setup::default()
        };
        // The cause is left out, since it may quote a password.
        let variables = serde_json::from_str(text(self.variables, "variables")?.as_deref().unwrap_or("{}"))
            .map_err(|_| Failure::argument("options->variables is not a JSON object of strings"))?;
        // SAFETY: this function's own contract.
        let setup = match (self.with_models(setup)?, unsafe { self.script.as_ref() }) {
            (setup, None) => setup,
            (setup, Some(script)) if setup.options.task == Task::Play => {
                setup.replaying(script.0.clone(), &variables)?
            }
            _ => return Err(Failure::argument("give only one of a workflow, a mission, a goal and a script")),
        };
        let mut player = Player { setup, chooser };
        player.check()?;
        let folder = text(self.folder, "folder")?.map(|folder| RunFolder::create(Some(Path::new(&folder))));
        player.setup.folder = folder.transpose()?;
        Ok(player)
    }
}

/// Plays on a device, which is spelt as for --device, and returns when the run is over. `out` gets the summary as
/// JSON, whether or not the run passed. Free it with `ts_string_free`.
#[cfg(feature = "devices")]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_play(
    device: *const c_char,
    options: *const ts_play_options,
    out: Option<&mut std::mem::MaybeUninit<*mut c_char>>,
) -> crate::status::ts_status {
    use crate::boundary;

    boundary::make_string(out, || {
        // SAFETY: the header's contract.
        let (device, options) = unsafe { (boundary::text(device, "device")?, boundary::read(options, "options")?) };
        if options.host_chooses != 0 || options.check_board != 0 {
            return Err(Failure::argument("host_chooses and check_board need a session"));
        }
        let mut device = tapsight::connect(device)?;
        // SAFETY: the header's contract.
        let summary = unsafe { options.player() }?.run(&mut *device, |_| std::ops::ControlFlow::Continue(()))?;
        Ok(serde_json::to_string(&summary).expect("a summary is plain data"))
    })
}
