//! What type of parameter a value becomes.

use serde_json::Value;

use crate::values::is_date;
use crate::{Description, ParameterType, Text};

/// A longer list may have been cut short.
const MOST_OPTIONS: usize = 299;

/// A parameter's type, and the options that were seen.
pub(super) type Kind = (ParameterType, Vec<String>);

pub(super) fn of_typed(field: &Description, typed: &str) -> Kind {
    let attribute = |name: &str| field.element.attributes.get(name).map_or("", String::as_str);
    let is_counter = matches!(field.element.role.as_str(), "slider" | "spinbutton") && typed.parse::<f64>().is_ok();
    let kind = match attribute("type") {
        "number" | "range" if attribute("step") == "1" => ParameterType::Integer,
        "number" | "range" => ParameterType::Number,
        "date" => ParameterType::Date,
        _ if is_counter => ParameterType::Number,
        _ if is_date(typed) && field.element.role != "searchbox" && field.element.tag != "textarea" => {
            ParameterType::Date
        }
        _ => ParameterType::String,
    };
    (kind, Vec::new())
}

pub(super) fn of_chosen(list: &Description, label: &str) -> Kind {
    match offered(list) {
        options if options.iter().any(|option| option == label) => (ParameterType::Enum, options),
        _ if is_date(label) => (ParameterType::Date, Vec::new()),
        _ => (ParameterType::String, Vec::new()),
    }
}

/// The one list that stands for all the options of a control that takes several, and its example. The ends of a range
/// of days are no list.
pub(super) fn of_several(list: &Description, options: &[Text]) -> Option<(Kind, Value)> {
    let literal = |text: &Text| if let Text::Literal(label) = text { Some(label.clone()) } else { None };
    let labels: Vec<_> = options.iter().map(literal).collect::<Option<_>>()?;
    let is_range = labels.len() == 2 && labels.iter().all(|label| is_date(label));
    let takes_several = labels.len() > 1 || labels.len() == 1 && list.element.attributes.contains_key("multiple");
    (takes_several && !is_range).then(|| ((ParameterType::List, offered(list)), labels.into()))
}

fn offered(list: &Description) -> Vec<String> {
    let options = list.element.state.options.iter().filter(|option| !option.disabled && !option.label.is_empty());
    let labels: Vec<_> = options.map(|option| option.label.clone()).collect();
    if (2..=MOST_OPTIONS).contains(&labels.len()) { labels } else { Vec::new() }
}
