//! The tools: what each takes, and what it does.

use std::path::PathBuf;

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::finding::Stop;
use crate::frame::Progress;
use crate::job::{self, Answer, Format, Options};
use crate::knowledge::Knowledge;
use crate::spec::{self, MOST_SPEC_BYTES, SpecFile};
use crate::store::{Destination, Home};
use crate::tools::calc;

const CHECK: &str = "Checks a spec without solving or writing: what was understood and assumed, and each code check. \
    `kind` is rc_beam, rc_column, steel, plate_girder, precast or frame; `schema` lists each kind's keys. A quantity is \
    a string with its unit. Examples: \
    {\"kind\":\"rc_beam\",\"width\":\"300 mm\",\"depth\":\"600 mm\",\"bottom\":[{\"count\":3,\"bar\":\"20 mm\"}],\
    \"stirrup\":{\"bar\":\"10 mm\",\"spacing\":\"200 mm\"}} \
    {\"kind\":\"steel\",\"section\":\"W14X90\"} \
    {\"kind\":\"frame\",\"grid_x\":[\"0 m\",\"6 m\",\"12 m\"],\"grid_y\":[\"0 m\",\"5 m\"],\"stories\":[[2,2]],\
    \"story_heights\":[\"4 m\",\"3.5 m\"],\"columns\":{\"section\":\"HEB240\"},\"girders\":{\"section\":\"IPE360\"},\
    \"loads\":[{\"type\":\"area\",\"value\":\"5 kPa\"}]}";
const BUILD: &str = "Draws a cross-section or solves a frame, from a spec as `check` takes it. Writes the files into a \
    new folder and returns their paths, with the assumptions, checks and main results. A failed check does not stop it.";
const SEARCH: &str = "Looks up steel and precast sections, code rules, worked examples and the firm's notes.";
const CALC: &str = "Does arithmetic with units: + - * / ^, parentheses, min, max, sqrt, pi, and a closing `to UNIT`.";
const SCHEMA: &str = "Gives the JSON Schema of one kind of spec.";
const MOST_RESULTS: usize = 50;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Build {
    /// The section or frame.
    #[schemars(with = "JsonObject")]
    spec: Value,
    /// In place of the default formats. A section: dxf, svg and spec by default; also pdf, png, json, scr and pyautocad. A frame: s2k, results, html and spec by default; also csv, json, opensees and e2k.
    #[serde(default)]
    formats: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Check {
    /// The section or frame.
    #[schemars(with = "JsonObject")]
    spec: Value,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Search {
    /// A section's name, or a few words.
    query: String,
    /// The most entries to give; 5 by default.
    #[schemars(range(min = 1, max = MOST_RESULTS))]
    limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Calc {
    /// Such as `(24 in - 2 * 40 mm) / 2 to mm`.
    expression: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Schema {
    /// rc_beam, rc_column, steel, plate_girder, precast or frame.
    kind: String,
}

/// Every tool. The spec's whole schema would fill a small model's context, so it is given on request.
pub fn list() -> Vec<Tool> {
    let tool = |name: &'static str, description: &'static str| {
        let hints = ToolAnnotations::new().read_only(name != "build").destructive(false).open_world(false);
        Tool::new(name, description, JsonObject::new()).annotate(hints)
    };
    vec![
        tool("build", BUILD).with_input_schema::<Build>(),
        tool("check", CHECK).with_input_schema::<Check>(),
        tool("search", SEARCH).with_input_schema::<Search>(),
        tool("calc", CALC).with_input_schema::<Calc>(),
        tool("schema", SCHEMA).with_input_schema::<Schema>(),
    ]
}

/// Where the tools read and write. No argument names a path.
pub struct Desk {
    pub home: Home,
    pub out: PathBuf,
}

impl Desk {
    /// The result of the tool called `name`, with the contract's `status`; nothing if there is no such tool.
    pub fn call(&self, name: &str, arguments: Value, progress: Progress) -> Option<Value> {
        let result = match name {
            "build" => read(arguments).and_then(|Build { spec, formats }| self.make(spec, &formats, false, progress)),
            "check" => read(arguments).and_then(|Check { spec }| self.make(spec, &[], true, progress)),
            "search" => read(arguments).and_then(|search| self.search(&search)),
            "calc" => read(arguments).and_then(|Calc { expression }| {
                let result = calc::evaluate(&expression).map_err(Stop::Invalid)?;
                Ok(json!({"status": "done", "result": result.to_string()}))
            }),
            "schema" => read(arguments).and_then(|Schema { kind }| schema(&kind)),
            _ => return None,
        };
        Some(result.unwrap_or_else(|stop| json!(Answer::from(stop))))
    }

    fn make(&self, spec: Value, formats: &[String], dry_run: bool, progress: Progress) -> Result<Value, Stop> {
        let format = |name: &String| name.parse().map_err(|why| Stop::Invalid(format!("No format {name:?}: {why}.")));
        let formats = formats.iter().map(format).collect::<Result<Vec<Format>, _>>()?;
        let options =
            Options { formats, destination: Destination::Numbered(self.out.clone()), dry_run, progress: None };
        // Models often send an object as a string of JSON.
        let file = if let Value::String(text) = spec { text.parse() } else { SpecFile::from_value(spec) }?;
        Ok(json!(job::run_with(file.into(), &options, &Knowledge::open(&self.home), &mut |_| {}, progress)))
    }

    fn search(&self, Search { query, limit }: &Search) -> Result<Value, Stop> {
        let found = Knowledge::open(&self.home).search(query, limit.unwrap_or(5).clamp(1, MOST_RESULTS))?;
        Ok(json!({"status": "done", "results": found.results, "nearest": found.nearest}))
    }
}

fn read<T: DeserializeOwned>(arguments: Value) -> Result<T, Stop> {
    if arguments.to_string().len() > MOST_SPEC_BYTES {
        return Err(Stop::Invalid(format!("The arguments are over {} KB. Shorten them.", MOST_SPEC_BYTES / 1024)));
    }
    serde_path_to_error::deserialize(arguments).map_err(|error| Stop::Invalid(format!("In the arguments: {error}.")))
}

/// The schema of one kind, with only the definitions that it uses.
fn schema(kind: &str) -> Result<Value, Stop> {
    let whole = spec::schema();
    let kinds = whole["oneOf"].as_array().map_or(&[][..], Vec::as_slice);
    let name = |schema: &Value| schema["properties"]["kind"]["const"].as_str().unwrap_or_default().to_owned();
    let Some(mut schema) = kinds.iter().find(|schema| name(schema) == kind).cloned() else {
        let names: Vec<_> = kinds.iter().map(name).collect();
        return Err(Stop::Invalid(format!("There is no kind {kind:?}. Choose from {}.", names.join(", "))));
    };
    let mut used = Map::new();
    gather(&schema, &whole["$defs"], &mut used);
    schema["$defs"] = used.into();
    Ok(json!({"status": "done", "schema": schema}))
}

fn gather(schema: &Value, definitions: &Value, used: &mut Map<String, Value>) {
    match schema {
        Value::Object(keys) => keys.values().for_each(|value| gather(value, definitions, used)),
        Value::Array(items) => items.iter().for_each(|item| gather(item, definitions, used)),
        Value::String(text) => {
            if let Some(name) = text.strip_prefix("#/$defs/")
                && used.insert(name.to_owned(), definitions[name].clone()).is_none()
            {
                gather(&definitions[name], definitions, used);
            }
        }
        _ => {}
    }
}
