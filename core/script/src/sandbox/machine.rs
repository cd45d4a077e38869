//! One Luau state, with the limits that hold while it computes.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use mlua::chunk::ChunkMode;
use mlua::{Function, IntoLuaMulti, Lua, LuaOptions, LuaString, MultiValue, StdLib, Table, Thread, Value, VmState};
use tapsight_agent::behaviour::quote;

use super::{Job, Library, syntax_error, values};
use crate::calls::Call;
use crate::element::QUOTED;
use crate::failure::{Failure, Outcome};

const PRELUDE: (&str, &str) = ("=[sandbox]", include_str!("prelude.luau"));
/// A script that steers a game computes for milliseconds. The host is held up for as long as it does.
const THINKING: Duration = Duration::from_secs(2);
/// It also bounds the longest string, and so the time of any one operation on it.
const MEMORY_BYTES: usize = 16 << 20;
const OUTPUT_BYTES: usize = 64 << 10;
/// How far up the stack the script's own line is looked for.
const LEVELS: usize = 16;

/// What the host and the functions that it lends to the script share.
struct Watch {
    /// The script and the line that it was last known to be at.
    place: String,
    /// Why it must stop. Once this is set, no more of its code gets far.
    stopped: Option<String>,
    /// Whether the last try to stop it was a yield, which is ignored where a built-in function is under way.
    has_yielded: bool,
    thought: Duration,
    /// `None` between turns, when the only code that runs is that with which the host makes its answers.
    deadline: Option<Instant>,
    /// On the game's clock.
    now: Duration,
    output: Vec<String>,
    output_bytes: usize,
}

#[derive(Clone)]
struct Shared(Arc<Mutex<Watch>>);

impl Shared {
    fn get(&self) -> MutexGuard<'_, Watch> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes the innermost line of a script.
    fn blame(&self, lua: &Lua) {
        let place = (0..LEVELS).find_map(|level| {
            let found = lua.inspect_stack(level, |frame| {
                let source =
                    frame.source().source.filter(|source| source != PRELUDE.0 && !source.contains("__mlua"))?;
                Some(format!("{}:{}", source.trim_start_matches('='), frame.current_line()?))
            });
            found.flatten()
        });
        let mut watch = self.get();
        if let Some(place) = place.filter(|_| watch.stopped.is_none()) {
            watch.place = place;
        }
    }

    /// The first reason stands.
    fn stop(&self, lua: &Lua, why: String) -> mlua::Error {
        self.blame(lua);
        mlua::Error::runtime(self.get().stopped.get_or_insert(why))
    }

    /// Luau calls this at every loop, call, return and step of a pattern.
    fn interrupt(&self, lua: &Lua) -> mlua::Result<VmState> {
        let is_late = {
            let watch = self.get();
            watch.stopped.is_none() && watch.deadline.is_some_and(|deadline| Instant::now() > deadline)
        };
        if is_late {
            self.stop(
                lua,
                format!("it computed for more than {} seconds: is there an endless loop?", THINKING.as_secs()),
            );
        }
        let mut watch = self.get();
        if watch.stopped.is_none() {
            return Ok(VmState::Continue);
        }
        watch.has_yielded = !watch.has_yielded;
        if watch.has_yielded { Ok(VmState::Yield) } else { Err(mlua::Error::runtime("it was stopped")) }
    }

    /// Adds a piece to the output. The first of a `print` begins a line.
    fn say(&self, lua: &Lua, piece: &LuaString, first: bool) -> mlua::Result<()> {
        let mut watch = self.get();
        watch.output_bytes += piece.as_bytes().len() + 1;
        if watch.output_bytes > OUTPUT_BYTES {
            drop(watch);
            return Err(self.stop(lua, format!("it passed its limit of {} KiB of output", OUTPUT_BYTES >> 10)));
        }
        // A terminal obeys control characters.
        let text = piece.to_string_lossy().replace(|c: char| c.is_control() && !matches!(c, '\t' | '\n'), " ");
        match watch.output.last_mut().filter(|_| !first) {
            Some(line) => *line += &format!("\t{text}"),
            None => watch.output.push(text),
        }
        Ok(())
    }
}

/// Why a script has let go.
pub enum Turn {
    /// It makes this call, or has given a function the wrong arguments.
    Call(Result<Call, String>),
    /// It returned this.
    Over(serde_json::Value),
}

pub struct Machine {
    pub lua: Lua,
    thread: Thread,
    main: Function,
    watch: Shared,
}

impl Machine {
    pub fn new(job: &Job<'_>) -> mlua::Result<Self> {
        let libraries = StdLib::COROUTINE | StdLib::TABLE | StdLib::STRING | StdLib::UTF8 | StdLib::BIT | StdLib::MATH;
        let lua = Lua::new_with(libraries, LuaOptions::default())?;
        let watch = Shared(Arc::new(Mutex::new(Watch {
            place: job.name.into(),
            stopped: None,
            has_yielded: false,
            thought: Duration::ZERO,
            deadline: None,
            now: Duration::ZERO,
            output: Vec::new(),
            output_bytes: 0,
        })));
        let runner: Function = lua.load(PRELUDE.1).set_name(PRELUDE.0).call(lend(&lua, &watch, &job.library)?)?;
        lua.sandbox(true)?;
        // Or Luau would call its own `pcall` past the prelude's, and look `io.open` up as a script is loaded.
        lua.globals().set_safeenv(false);
        lua.set_memory_limit(MEMORY_BYTES)?;
        let (main, thread, shared) = (compile(&lua, job.name, job.source)?, lua.create_thread(runner)?, watch.clone());
        lua.set_interrupt(move |lua| shared.interrupt(lua));
        Ok(Self { lua, thread, main, watch })
    }

    /// Starts the script, or goes on with the answer to its call.
    pub fn resume(&self, answer: Option<MultiValue>, now: Duration) -> Outcome<Turn> {
        let started = Instant::now();
        {
            let mut watch = self.watch.get();
            (watch.now, watch.deadline) = (now, Some(started + THINKING.saturating_sub(watch.thought)));
        }
        let resumed: mlua::Result<(Value, Value, Value)> = match answer {
            Some(answer) => self.thread.resume(answer),
            None => self.thread.resume(&self.main),
        };
        let stopped = self.watch.get().stopped.clone();
        let turn = match (stopped, resumed) {
            (Some(why), _) => Err(Failure::Stopped(why)),
            (None, Err(error)) => Err(self.explain(error)),
            (None, Ok((Value::String(name), first, second))) => {
                Ok(Turn::Call(values::call(&name.to_string_lossy(), first, second)))
            }
            (None, Ok((Value::Boolean(true), result, _))) => values::to_json(&result)
                .map(Turn::Over)
                .map_err(|cause| Failure::BadInput(format!("what it returned {cause}"))),
            (None, Ok((_, problem, _))) => {
                let problem = problem.as_string().map(LuaString::to_string_lossy).unwrap_or_default();
                Err(Failure::Missed(without_place(&problem).into()))
            }
        };
        let mut watch = self.watch.get();
        watch.thought += started.elapsed();
        watch.deadline = None;
        turn
    }

    pub fn explain(&self, error: mlua::Error) -> Failure {
        Failure::Stopped(match error {
            mlua::Error::MemoryError(_) => out_of_memory(),
            mlua::Error::CallbackError { cause, .. } => return self.explain(mlua::Error::clone(&cause)),
            other => other.to_string().lines().next().unwrap_or_default().into(),
        })
    }

    /// How long it has computed so far.
    pub fn thought(&self) -> Duration {
        self.watch.get().thought
    }

    pub fn place(&self) -> String {
        self.watch.get().place.clone()
    }

    pub fn take_output(&self) -> Vec<String> {
        std::mem::take(&mut self.watch.get().output)
    }
}

fn out_of_memory() -> String {
    format!("it passed its limit of {} MiB of memory", MEMORY_BYTES >> 20)
}

/// Luau begins a message with its own idea of the place, which may be a line of the prelude.
fn without_place(problem: &str) -> &str {
    let is_place = |start: &str| start.rsplit_once(':').is_some_and(|(_, line)| line.parse::<u32>().is_ok());
    problem.split_once(": ").filter(|(start, _)| is_place(start)).map_or(problem, |(_, cause)| cause)
}

/// As text alone: Luau trusts bytecode.
fn compile(lua: &Lua, name: &str, source: &str) -> mlua::Result<Function> {
    lua.load(source).set_name(format!("={name}")).set_mode(ChunkMode::Text).into_function()
}

/// What the prelude builds the script's globals from.
fn lend(lua: &Lua, watch: &Shared, library: &Library) -> mlua::Result<Table> {
    let host = lua.create_table()?;
    host.set("functions", values::FUNCTIONS)?;
    host.set("out_of_memory", out_of_memory())?;
    let shared = watch.clone();
    host.set("stop", lua.create_function(move |lua, why: String| Err::<(), _>(shared.stop(lua, why)))?)?;
    let shared = watch.clone();
    let blame = move |lua: &Lua, (): ()| {
        shared.blame(lua);
        Ok(())
    };
    host.set("blame", lua.create_function(blame)?)?;
    let shared = watch.clone();
    host.set(
        "say",
        lua.create_function(move |lua, (piece, first): (LuaString, bool)| shared.say(lua, &piece, first))?,
    )?;
    let shared = watch.clone();
    host.set("now", lua.create_function(move |_, (): ()| Ok(shared.get().now.as_secs_f64()))?)?;
    let library = Arc::clone(library);
    let load_skill = move |lua: &Lua, name: Value| {
        let name = values::text(&name, "").unwrap_or_default();
        match library.get(&name).map(|source| (source, syntax_error(source))) {
            Some((source, None)) => (true, compile(lua, &name, source)?).into_lua_multi(lua),
            Some((_, Some((_, cause)))) => {
                (false, format!("the skill {name} cannot be run: {cause}")).into_lua_multi(lua)
            }
            None => (false, format!("there is no skill {}", quote(&name, QUOTED))).into_lua_multi(lua),
        }
    };
    host.set("load_skill", lua.create_function(load_skill)?)?;
    Ok(host)
}
