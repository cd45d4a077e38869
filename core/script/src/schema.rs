//! A caller's JSON Schema, which is whole in itself and quick to check against.

use jsonschema::Validator;
use serde_json::Value;
use tapsight_agent::behaviour::{quote, shorten};

use crate::element::QUOTED;

/// The most values in a schema, with each `$ref` spelt out. A few that refer to each other could stand for billions.
const MAX_VALUES: usize = 20_000;
const MAX_DEPTH: usize = 64;
/// All of it goes into the prompt.
const MAX_BYTES: usize = 32 << 10;

pub struct Schema(Validator);

impl Schema {
    /// A schema that refers to itself can make a check take any time, so one from a script must not.
    pub fn new(schema: &Value, may_recur: bool) -> Result<Self, String> {
        if !schema.is_object() {
            return Err("the schema must be a JSON Schema object".into());
        }
        if schema.to_string().len() > MAX_BYTES {
            return Err(format!("the schema is over the limit of {} KiB", MAX_BYTES >> 10));
        }
        Walk { root: schema, may_recur, values: 0, open: Vec::new() }.through(schema, 0)?;
        let validator = jsonschema::options().offline().build(schema);
        validator.map(Self).map_err(|cause| format!("the schema is not valid: {}", shorten(&cause.to_string(), 200)))
    }

    /// `value`, or where and why it does not fit.
    pub fn check(&self, value: Value) -> Result<Value, String> {
        self.0.validate(&value).map_err(|flaw| format!("at {:?}, {flaw}", flaw.instance_path().to_string()))?;
        Ok(value)
    }
}

struct Walk<'a> {
    root: &'a Value,
    may_recur: bool,
    values: usize,
    /// The references that are being spelt out.
    open: Vec<&'a str>,
}

impl<'a> Walk<'a> {
    fn through(&mut self, value: &'a Value, depth: usize) -> Result<(), String> {
        self.values += 1;
        if self.values > MAX_VALUES || depth > MAX_DEPTH {
            return Err(format!("the schema is over the limit of {MAX_VALUES} values or {MAX_DEPTH} levels"));
        }
        match value {
            Value::Array(items) => items.iter().try_for_each(|item| self.through(item, depth + 1)),
            Value::Object(members) => members.iter().try_for_each(|(key, member)| match (key.as_str(), member) {
                ("$ref" | "$dynamicRef" | "$recursiveRef", Value::String(target)) => self.follow(target, depth + 1),
                // It would give the references below it another meaning.
                ("$id" | "id", Value::String(id)) if depth > 0 && (key == "$id" || id.contains([':', '/'])) => {
                    Err(format!("the schema may have an `{key}` only at its top"))
                }
                _ => self.through(member, depth + 1),
            }),
            _ => Ok(()),
        }
    }

    fn follow(&mut self, target: &'a str, depth: usize) -> Result<(), String> {
        let named = quote(target, QUOTED);
        let Some(part) = target.strip_prefix('#').and_then(|pointer| self.root.pointer(pointer)) else {
            return Err(format!("the schema's $ref {named} is no part of it, and nothing is ever fetched"));
        };
        if self.open.contains(&target) {
            return if self.may_recur { Ok(()) } else { Err(format!("the schema's $ref {named} refers to itself")) };
        }
        self.open.push(target);
        self.through(part, depth)?;
        self.open.pop();
        Ok(())
    }
}
