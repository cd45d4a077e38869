//! Keeps `schemas/` in step with the format. It is built for tests alone, so schemars is no part of the product.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::Value;

use crate::read::FrontMatter;
use crate::{Manifest, Mission, Named, Routing, Workflow};

impl<T: JsonSchema> JsonSchema for Named<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        BTreeMap::<String, T>::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        // A key or a name with nothing after it takes the defaults.
        Option::<BTreeMap<String, Option<T>>>::json_schema(generator)
    }
}

/// The solver's rules, which are all switches.
pub struct Rules;

impl JsonSchema for Rules {
    fn schema_name() -> Cow<'static, str> {
        "Rules".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let mut switches = serde_json::to_value(tapsight_vision::Rules::default()).unwrap();
        switches.as_object_mut().unwrap().values_mut().for_each(|it| *it = serde_json::json!({"type": "boolean"}));
        json_schema!({"type": "object", "properties": switches, "additionalProperties": false})
    }
}

/// Says what the reader takes beyond serde's forms: one item for a list, and a number for text.
fn as_people_write(schema: &mut Schema) {
    schema.remove("default");
    schema.remove("format");
    let is = |name: &str| match schema.get("type") {
        Some(Value::Array(names)) => names.iter().any(|other| other == name),
        other => other.is_some_and(|other| other == name),
    };
    if is("string") && schema.get("const").is_none() && schema.get("enum").is_none() {
        schema.insert("type".into(), serde_json::json!(["string", "number"]));
    } else if is("array") && schema.get("maxItems").is_none() {
        let item = schema.remove("items").unwrap();
        schema.remove("type");
        // Its `maxItems` also keeps the list from being widened again.
        schema.insert("anyOf".into(), serde_json::json!([item, {"type": "array", "items": item, "maxItems": 2000}]));
    }
}

fn schema<T: JsonSchema>() -> String {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(as_people_write));
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    schema.sort_all_objects();
    serde_json::to_string_pretty(&schema).unwrap() + "\n"
}

#[test]
fn the_published_schemas_are_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("schemas");
    for (name, schema) in [
        ("pack", schema::<Manifest>()),
        ("mission", schema::<Mission>()),
        ("workflow", schema::<Workflow>()),
        ("suite", schema::<crate::SuiteFile>()),
        ("routing", schema::<Routing>()),
        ("skill", schema::<FrontMatter>()),
    ] {
        let path = folder.join(format!("{name}.json"));
        if std::env::var_os("TAPSIGHT_WRITE_SCHEMAS").is_some() {
            std::fs::write(&path, &schema).unwrap();
        }
        let published = std::fs::read_to_string(&path).unwrap().replace('\r', "");
        assert!(published == schema, "{name}.json is out of date: run this test with TAPSIGHT_WRITE_SCHEMAS=1");
    }
}
