use tiled::PropertyValue;
use tilewright_level::{Color, Properties, Value};

pub(super) fn convert(properties: &tiled::Properties) -> Properties {
    properties.iter().map(|(name, property)| (name.clone(), value(property))).collect()
}

pub(super) fn color(color: tiled::Color) -> Color {
    Color { red: color.red, green: color.green, blue: color.blue, alpha: color.alpha }
}

fn value(property: &PropertyValue) -> Value {
    match property {
        PropertyValue::BoolValue(flag) => Value::Bool(*flag),
        PropertyValue::IntValue(number) => Value::Int((*number).into()),
        // Through its digits, so that `tiled`'s `f32` for 0.1 is 0.1 again.
        PropertyValue::FloatValue(number) => {
            number.to_string().parse().map_or(Value::Unset, Value::Float)
        }
        PropertyValue::ColorValue(value) => Value::Color(color(*value)),
        PropertyValue::StringValue(text) => Value::String(text.clone()),
        PropertyValue::FileValue(path) => Value::File(path.into()),
        PropertyValue::ObjectValue(0) => Value::Unset,
        PropertyValue::ObjectValue(id) => Value::Object { id: id.to_string(), level: None },
        PropertyValue::ListValue(items) => Value::List(items.iter().map(value).collect()),
        PropertyValue::ClassValue { property_type, properties } => {
            Value::Class { name: property_type.clone(), members: convert(properties) }
        }
    }
}
