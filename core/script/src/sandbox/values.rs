//! Values on their way into a script and out of it. Nothing here runs a script's code or trusts its sizes.

use std::time::Duration;

use mlua::serde::SerializeOptions;
use mlua::{IntoLua, Lua, LuaSerdeExt, MetaMethod, Table, UserData, UserDataFields, UserDataMethods, Value};
use serde_json::{Map, Value as Json};

use crate::calls::{Aim, Call, Given};
use crate::element::ScreenElement;

/// The globals that suspend a script.
pub const FUNCTIONS: [&str; 8] = [
    "caption_screen",
    "detect_screen_elements",
    "read_screen",
    "press_key",
    "click_at",
    "wait_for",
    "move_toward",
    "wait",
];
/// Long enough for a loading screen.
const TIMEOUT: Duration = Duration::from_secs(10);
/// The longest prompt or description.
const MAX_TEXT_BYTES: usize = 8 << 10;
/// The most that a table may hold, counting each value as a few bytes. One that holds itself, or another many times
/// over, is small in Luau and endless as JSON.
const MAX_DATA_BYTES: usize = 64 << 10;
const VALUE_BYTES: usize = 4;
const MAX_DEPTH: usize = 32;
/// Where an empty table in a schema is a list.
const LISTS: [&str; 6] = ["required", "enum", "anyOf", "oneOf", "allOf", "prefixItems"];

/// An element in a script, which can read it and can neither change it nor make another.
struct Held(ScreenElement);

impl UserData for Held {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_meta_field(MetaMethod::Type, "element");
        fields.add_field_method_get("name", |_, this| Ok(this.0.name.clone()));
        fields.add_field_method_get("text", |_, this| Ok(this.0.text.clone()));
        fields.add_field_method_get("count", |_, this| Ok(this.0.count.map(|count| count as f64)));
        fields.add_field_method_get("score", |_, this| Ok(this.0.score));
        fields.add_field_method_get("center", |lua, this| {
            lua.create_table_from([("x", this.0.center().x), ("y", this.0.center().y)])
        });
        fields.add_field_method_get("box", |lua, this| {
            let sides = <[usize; 4]>::from(this.0.rect).map(|side| side as f64);
            lua.create_table_from(["x", "y", "width", "height"].into_iter().zip(sides))
        });
    }

    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_meta_method(MetaMethod::ToString, |_, this, (): ()| Ok(this.0.to_string()));
    }
}

pub fn to_lua(lua: &Lua, given: Given) -> mlua::Result<Value> {
    let list = |elements: Vec<ScreenElement>| lua.create_sequence_from(elements.into_iter().map(Held));
    let plain =
        SerializeOptions::new().set_array_metatable(false).serialize_none_to_null(false).serialize_unit_to_null(false);
    match given {
        Given::Nothing => Ok(Value::Nil),
        Given::Data(data) => lua.to_value_with(&data, plain),
        Given::Element(element) => Held(*element).into_lua(lua),
        Given::Elements(elements) => list(elements).map(Value::Table),
        Given::Screen { name, icons, text, counters } => {
            let screen = lua.create_table()?;
            screen.set("name", name)?;
            screen.set("icons", list(icons)?)?;
            screen.set("text", text)?;
            screen.set("counters", lua.to_value_with(&counters, plain)?)?;
            Ok(Value::Table(screen))
        }
    }
}

/// The call that a script makes, or what is wrong with its arguments.
pub fn call(name: &str, first: Value, second: Value) -> Result<Call, String> {
    let call = match name {
        "caption_screen" => {
            text(&first, "a prompt").and_then(|prompt| Ok(Call::Caption(prompt, schema(&second)?, None)))
        }
        "detect_screen_elements" => text(&first, "a description").map(Call::Detect),
        "read_screen" => Ok(Call::Read),
        "press_key" => {
            text(&first, "a key").and_then(|key| Ok(Call::Press(key, seconds(&second)?.unwrap_or_default())))
        }
        "click_at" => aim(&first).map(Call::Click),
        "move_toward" => aim(&first).map(Call::Move),
        "wait_for" => text(&first, "a name or a text")
            .and_then(|what| Ok(Call::WaitFor(what, seconds(&second)?.unwrap_or(TIMEOUT)))),
        _ => seconds(&first).map(|time| Call::Wait(time.unwrap_or_default())),
    };
    call.map_err(|cause| format!("{name} {cause}"))
}

fn kind(value: &Value) -> &'static str {
    if value.is_integer() { "number" } else { value.type_name() }
}

pub fn text(value: &Value, what: &str) -> Result<String, String> {
    match value {
        Value::String(text) if text.as_bytes().len() <= MAX_TEXT_BYTES => Ok(text.to_string_lossy()),
        Value::String(_) => Err(format!("takes {what} of at most {} KiB", MAX_TEXT_BYTES >> 10)),
        other => Err(format!("takes {what} as a string, and got {}", kind(other))),
    }
}

fn seconds(value: &Value) -> Result<Option<Duration>, String> {
    let number = match *value {
        Value::Nil => return Ok(None),
        Value::Integer(number) => number as f64,
        Value::Number(number) => number,
        _ => f64::NAN,
    };
    Duration::try_from_secs_f64(number).map(Some).map_err(|_| "takes a time as a number of seconds, from 0 up".into())
}

fn aim(value: &Value) -> Result<Aim, String> {
    let wrong = "takes one element that detect_screen_elements or wait_for gave, or a description";
    match value {
        Value::UserData(held) => held.borrow::<Held>().map(|held| held.0.clone().into()).map_err(|_| wrong.into()),
        Value::String(_) => text(value, "a description").map(Aim::Described),
        Value::Nil => Err(format!("{wrong}, and got nil: was nothing found?")),
        _ => Err(format!("{wrong}, and never coordinates or a table")),
    }
}

fn schema(value: &Value) -> Result<Json, String> {
    match value {
        Value::Table(_) => to_json(value).map_err(|cause| format!("got a schema that {cause}")),
        _ => {
            let text = text(value, "a schema, as a table or")?;
            serde_json::from_str(&text).map_err(|cause| format!("got a schema that is not JSON: {cause}"))
        }
    }
}

/// The error follows a subject.
pub fn to_json(value: &Value) -> Result<Json, String> {
    let mut room = MAX_DATA_BYTES;
    convert(value, 0, &mut room)
}

fn convert(value: &Value, depth: usize, room: &mut usize) -> Result<Json, String> {
    let bytes = VALUE_BYTES + value.as_string().map_or(0, |text| text.as_bytes().len());
    let too_large = || format!("is over the limit of {} KiB or {MAX_DEPTH} levels", MAX_DATA_BYTES >> 10);
    *room = room.checked_sub(bytes).filter(|_| depth <= MAX_DEPTH).ok_or_else(too_large)?;
    Ok(match value {
        Value::Nil => Json::Null,
        &Value::Boolean(truth) => truth.into(),
        &Value::Integer(number) => number.into(),
        &Value::Number(number) => number.into(),
        Value::String(text) => text.to_string_lossy().into(),
        Value::Table(table) => convert_table(table, depth + 1, room)?,
        Value::UserData(held) if held.is::<Held>() => {
            held.borrow::<Held>().map(|held| held.0.to_string()).map_err(|cause| cause.to_string())?.into()
        }
        other => return Err(format!("holds a {}, which is no data", kind(other))),
    })
}

fn convert_table(table: &Table, depth: usize, room: &mut usize) -> Result<Json, String> {
    let mut members = Vec::new();
    for pair in table.pairs::<Value, Value>() {
        let (key, value) = pair.map_err(|cause| cause.to_string())?;
        members.push((convert(&key, depth, room)?, convert(&value, depth, room)?));
    }
    members.sort_by_key(|(key, _)| key.as_u64());
    if !members.is_empty() && members.iter().zip(1..).all(|((key, _), place)| key.as_u64() == Some(place)) {
        return Ok(members.into_iter().map(|(_, value)| value).collect());
    }
    let member = |(key, value): (Json, Json)| {
        let key = key.as_str().map_or_else(|| key.to_string(), String::from);
        let is_list = LISTS.contains(&key.as_str()) && value.as_object().is_some_and(Map::is_empty);
        (key, if is_list { Json::Array(Vec::new()) } else { value })
    };
    let mut object: Map<String, Json> = members.into_iter().map(member).collect();
    // A table's order hangs on addresses.
    object.sort_keys();
    Ok(Json::Object(object))
}
