use regex_lite::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;
use tilewright_level::{Code, Diagnostic, Field, Kind, Level, Scope, Targets, Value};

use super::owners::{ObjectIndex, Owner, objects_of};

/// The editor enforces these limits as values are typed, but not after a definition changes or a
/// merge, and it saves a required field that was left empty.
pub(super) fn check<'a>(levels: &[&'a Level], objects: &ObjectIndex<'a>) -> Vec<Diagnostic> {
    let mut judge = Judge { objects, patterns: FxHashMap::default() };
    let (mut faults, mut counts) = (Vec::new(), FxHashMap::default());
    for &level in levels {
        let schema = &level.definitions.schema;
        faults.extend(judge.owner(level, Owner::Level(level), &schema.level_fields));
        for placed in objects_of(level) {
            let Some(class) = schema.classes.get(&placed.object.class) else { continue };
            faults.extend(judge.owner(level, Owner::Object(placed), &class.fields));
            let Some((most, scope)) = class.most else { continue };
            let (within, name) = match scope {
                Scope::Layer => ((Some(&level.header.key), Some(&placed.layer.key)), "layer"),
                Scope::Level => ((Some(&level.header.key), None), "level"),
                Scope::World => ((None, None), "world"),
            };
            let count =
                counts.entry((&placed.object.class, &level.header.world, within)).or_insert(0);
            *count += 1;
            if *count == most + 1 {
                let message = format!(
                    "the {name} may have at most {most} of {}, and this is one more",
                    placed.name()
                );
                faults.push(
                    placed
                        .fault(Code::FieldConstraint, message)
                        .with_help("delete it, or raise the entity's max count"),
                );
            }
        }
    }
    faults
}

struct Judge<'a, 'i> {
    objects: &'i ObjectIndex<'a>,
    patterns: FxHashMap<&'a str, Option<Regex>>,
}

impl<'a> Judge<'a, '_> {
    fn owner(
        &mut self,
        level: &'a Level,
        owner: Owner<'a>,
        fields: &'a [Field],
    ) -> Vec<Diagnostic> {
        let fault = |field: &'a Field| {
            let breach =
                self.breach(level, field, owner.class_and_properties().1.get(&field.name)?)?;
            let message = format!("`{}` of {} {breach}", field.name, owner.name());
            Some(Diagnostic::new(Code::FieldConstraint, owner.location(), message))
        };
        fields.iter().filter_map(fault).collect()
    }

    fn breach(&mut self, level: &'a Level, field: &'a Field, value: &'a Value) -> Option<String> {
        match value {
            Value::Unset => field.required.then(|| "is empty, and needs a value".to_owned()),
            Value::Int(whole) => {
                beyond(*whole as f64, field.range).map(|limit| format!("is {whole}, {limit}"))
            }
            Value::Float(real) => {
                beyond(*real, field.range).map(|limit| format!("is {real}, {limit}"))
            }
            Value::List(items) => {
                let limit =
                    beyond(items.len() as f64, field.length.map(|length| Some(length? as f64)));
                let length = limit.map(|limit| format!("has a length of {}, {limit}", items.len()));
                length.or_else(|| items.iter().find_map(|item| self.breach(level, field, item)))
            }
            Value::String(text) => {
                let pattern = field.pattern.as_deref()?;
                let regex =
                    self.patterns.entry(pattern).or_insert_with(|| compile(pattern)).as_ref()?;
                // The editor keeps the parts of a text that match.
                (!regex.replace_all(text, "").is_empty())
                    .then(|| format!("does not match `{pattern}`"))
            }
            Value::File(path) => {
                let name = path.to_string_lossy().to_lowercase();
                let fits =
                    field.extensions.iter().any(|ending| name.ends_with(&ending.to_lowercase()));
                (!fits && !field.extensions.is_empty())
                    .then(|| format!("has to end in `{}`", field.extensions.join("` or `")))
            }
            Value::Enum { member, .. } => {
                let Some(Kind::Enum(name)) = &field.kind else { return None };
                let members = level.definitions.schema.enums.get(name)?;
                (!members.contains(member))
                    .then(|| format!("is `{member}`, which `{name}` does not have"))
            }
            Value::Object { id, .. } => {
                let target = self.objects.find(level, id)?;
                if field.stays_in_level && target.level.header.key != level.header.key {
                    return Some(format!(
                        "points into level `{}`, and has to stay in its own",
                        target.level.header.name
                    ));
                }
                let allowed = match &field.targets {
                    Targets::Class(class) if *class != target.object.class => {
                        format!("a `{class}`")
                    }
                    Targets::Tagged(tags)
                        if !tags.iter().any(|tag| target.object.tags.contains(tag)) =>
                    {
                        format!("an entity with the tag `{}`", tags.join("` or `"))
                    }
                    _ => return None,
                };
                Some(format!("points to {}, and not to {allowed}", target.name()))
            }
            _ => None,
        }
    }
}

fn beyond(number: f64, [least, most]: [Option<f64>; 2]) -> Option<String> {
    let below =
        least.filter(|&least| number < least).map(|least| format!("below the minimum of {least}"));
    below.or_else(|| {
        most.filter(|&most| number > most).map(|most| format!("above the maximum of {most}"))
    })
}

/// Nothing for what only JavaScript can match, such as a look-ahead.
fn compile(pattern: &str) -> Option<Regex> {
    let (body, flags) = pattern.strip_prefix('/')?.rsplit_once('/')?;
    RegexBuilder::new(body).case_insensitive(flags.contains('i')).build().ok()
}
