//! An editor's value as the type that a game wants. Text will do for any type that it spells.

use glam::{DVec2, Vec2};
use tilewright_level::{
    Code, Color, Datum, FieldType, Geometry, PlainProperties, Properties, Role, TypedField, Value,
    looks_like, nearest,
};

use super::{ComponentReader, Problem, wrappers::wrapped_in};

/// What the owner's points are measured in.
#[derive(Clone, Copy)]
pub(super) struct Setting<'r, 'a> {
    pub reader: &'r ComponentReader<'a>,
    pub geometry: Geometry,
    /// A point lies in its cell as the owner's pivot does in its own.
    pub pivot: Vec2,
}

impl Setting<'_, '_> {
    /// `find` gives a property and its name in the editor.
    pub(super) fn fields<'v>(
        self,
        fields: &[TypedField],
        find: &dyn Fn(&str) -> Option<(&'v str, &'v Value)>,
        component: &str,
        problems: &mut Vec<Problem>,
    ) -> Datum {
        let mut read = |field: &TypedField| {
            let (name, value) = find(&field.name)?;
            Some((
                field.name.clone(),
                self.property(&field.value, name, value, component, problems)?,
            ))
        };
        Datum::Struct(fields.iter().filter_map(&mut read).collect())
    }

    /// Absent if it is left empty or does not fit, so that the game's default stays.
    pub(super) fn property(
        self,
        wanted: &FieldType,
        name: &str,
        value: &Value,
        component: &str,
        problems: &mut Vec<Problem>,
    ) -> Option<Datum> {
        if let Some(inner) = wrapped_in(value, wanted) {
            return self.property(wanted, name, inner, component, problems);
        }
        let is_blank = matches!(value, Value::String(text) if text.trim().is_empty());
        match (wanted, value) {
            (FieldType::Text, Value::String(text)) => Some(Datum::Text(text.clone())),
            (FieldType::Optional(_), _) if is_blank || *value == Value::Unset => {
                Some(Datum::Nothing)
            }
            (FieldType::Optional(inner), _) => {
                self.property(inner, name, value, component, problems)
            }
            (FieldType::List(_), _) if is_blank => Some(Datum::List(Vec::new())),
            _ if is_blank || *value == Value::Unset => None,
            (FieldType::List(inner), _) => {
                // Tiled had no lists before 1.12.
                let is_pair = matches!(**inner, FieldType::Point | FieldType::Cell);
                let items = match value {
                    Value::List(items) => items.clone(),
                    Value::String(text) => {
                        let gap = if text.trim().contains('\n') {
                            '\n'
                        } else if is_pair {
                            ';'
                        } else {
                            ','
                        };
                        let items = text.split(gap).map(str::trim).filter(|item| !item.is_empty());
                        items.map(|item| Value::String(item.to_owned())).collect()
                    }
                    single => vec![single.clone()],
                };
                let read = items
                    .iter()
                    .filter_map(|item| self.property(inner, name, item, component, problems));
                Some(Datum::List(read.collect()))
            }
            (FieldType::Struct { fields, .. }, Value::Class { members, .. }) => {
                problems.extend(misspelt_members(fields, members, component));
                let find = |field: &str| members.plain_entry(field);
                Some(self.fields(fields, &find, component, problems))
            }
            _ => self.single(wanted, value).or_else(|| {
                let message = format!(
                    "`{name}` has to be {} for `{component}`, and is {}",
                    describe(wanted, value),
                    show(value)
                );
                problems.push(Problem { code: Code::ComponentField, message });
                None
            }),
        }
    }

    fn single(self, wanted: &FieldType, value: &Value) -> Option<Datum> {
        Some(match (wanted, value) {
            (FieldType::Bool, _) => Datum::Bool(value.flag()?),
            (&FieldType::Int(least, most), _) => {
                Datum::Int(whole(value).filter(|number| (least..=most).contains(number))?)
            }
            (FieldType::Float, _) => Datum::Float(value.number()?),
            (FieldType::Text, Value::File(path)) => Datum::Text(path.to_str()?.replace('\\', "/")),
            (FieldType::Text, Value::Int(number)) => Datum::Text(number.to_string()),
            (FieldType::Text, _) => Datum::Text(value.text()?.to_owned()),
            (FieldType::Color, Value::Color(color)) => Datum::Color(color.to_array()),
            (FieldType::Color, _) => {
                Datum::Color(Color::from_hex(value.text()?.trim())?.to_array())
            }
            (FieldType::File, Value::File(path)) => Datum::File(path.clone()),
            (FieldType::File, Value::String(path)) => {
                Datum::File(path.trim().replace('\\', "/").into())
            }
            (FieldType::Point, Value::Cell(cell)) => {
                let in_cell = (self.pivot - 0.5) * self.geometry.cell_size.as_vec2();
                Datum::Pixel(self.geometry.center(*cell) + in_cell)
            }
            (FieldType::Point, Value::Object { id, .. }) => Datum::Pixel(self.reader.pivot_of(id)?),
            (FieldType::Point, _) => Datum::Vector(pair(value)?.as_vec2()),
            (FieldType::Cell, Value::Cell(cell)) => Datum::Cell(*cell),
            (FieldType::Cell, Value::Object { id, .. }) => {
                Datum::Cell(self.geometry.cell_at(self.reader.pivot_of(id)?))
            }
            (FieldType::Cell, _) => Datum::Cell(
                pair(value).filter(|pair| *pair == pair.as_ivec2().as_dvec2())?.as_ivec2(),
            ),
            (FieldType::Entity, Value::Object { id, level }) => {
                Datum::Object { id: id.clone(), level: level.clone() }
            }
            // Tiled's ids, in a list that is typed as text.
            (FieldType::Entity, Value::String(_)) => {
                Datum::Object { id: whole(value)?.to_string(), level: None }
            }
            (FieldType::Enum { members, .. }, _) => {
                let own = Role::new(value.text()?);
                Datum::Text(members.iter().find(|member| Role::new(member) == own)?.clone())
            }
            _ => return None,
        })
    }
}

pub(super) fn misspelt_members(
    fields: &[TypedField],
    members: &Properties,
    component: &str,
) -> Vec<Problem> {
    let slip = |member: &String| {
        let (own, mut names) = (Role::new(member), fields.iter().map(|field| &field.name));
        let meant = names
            .find(|field| looks_like(&own, &Role::new(field)) && members.plain(field).is_none());
        meant.map(|field| Problem::misspelt(member, field, component))
    };
    members.keys().filter_map(slip).collect()
}

fn whole(value: &Value) -> Option<i64> {
    match value {
        Value::Int(number) => Some(*number),
        _ => value
            .number()
            .filter(|number| number.fract() == 0.0 && number.abs() < 1e15)
            .map(|number| number as i64),
    }
}

/// From a class with `x` and `y`, or from `3, 4`.
fn pair(value: &Value) -> Option<DVec2> {
    if let Value::Class { members, .. } = value {
        return Some(["x", "y"].map(|axis| members.number(axis).unwrap_or(0.0)).into());
    }
    let (x, y) = value.text()?.trim().trim_matches(['(', ')']).split_once(',')?;
    Some(DVec2::new(x.trim().parse().ok()?, y.trim().parse().ok()?)).filter(|pair| pair.is_finite())
}

fn describe(wanted: &FieldType, value: &Value) -> String {
    match wanted {
        FieldType::Bool => "true or false".into(),
        FieldType::Int(least, most) if whole(value).is_some() => {
            format!("a whole number from {least} to {most}")
        }
        FieldType::Int(..) => "a whole number".into(),
        FieldType::Float => "a number".into(),
        FieldType::Text => "text".into(),
        FieldType::Color => "a colour".into(),
        FieldType::File => "a file".into(),
        FieldType::Point | FieldType::Cell => {
            "a point, an object of the level, or like `3, 4`".into()
        }
        FieldType::Entity => "a reference to an object".into(),
        FieldType::Enum { members, .. } => {
            match value.text().and_then(|typed| nearest(typed, members.iter().map(String::as_str)))
            {
                Some(meant) => format!("a member such as `{meant}`"),
                None => format!("one of `{}`", members.join("`, `")),
            }
        }
        FieldType::List(inner) | FieldType::Optional(inner) => describe(inner, value),
        FieldType::Struct { name, .. } => format!("a class like `{name}`"),
    }
}

fn show(value: &Value) -> String {
    match value {
        Value::Unset => "empty".into(),
        Value::Bool(flag) => format!("`{flag}`"),
        Value::Int(number) => format!("`{number}`"),
        Value::Float(number) => format!("`{number}`"),
        Value::String(text) | Value::Enum { member: text, .. } => {
            format!("`{}`", String::from_iter(text.chars().take(60)))
        }
        Value::Color(_) => "a colour".into(),
        Value::File(_) => "a file".into(),
        Value::Cell(_) => "a point".into(),
        Value::Picture(_) => "a tile".into(),
        Value::Object { .. } => "a reference".into(),
        Value::List(_) => "a list".into(),
        Value::Class { name, .. } => format!("a `{name}`"),
    }
}
