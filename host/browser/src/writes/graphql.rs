//! Which GraphQL operation a request's fields ask for.

use std::sync::LazyLock;

use backlot_shapes::browser::Field;
use graphql_parser::query::{Definition, OperationDefinition, Selection, parse_query};
use regex::Regex;

const LONGEST_DOCUMENT: usize = 256 << 10;
const LARGEST_BATCH: usize = 100;

/// As in `mutation AddStar`, or nothing if it is not GraphQL. A batch gives each, with the queries last. A stored
/// query gives only its name, since its type is not sent.
pub fn operation(fields: &[Field], media_type: &str) -> String {
    static PART: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(\?|(?:operations)?(?:\[[0-9]+\])?\.?)(query|operationName)$").expect("the pattern is valid")
    });
    let value_of = |name: &str| {
        fields.iter().find(|field| field.name == name && !field.value.is_empty()).map(|field| field.value.as_str())
    };
    if media_type == "application/graphql" {
        return value_of("body").and_then(|text| chosen(text, value_of("?operationName"))).unwrap_or_default();
    }
    let mut places: Vec<_> =
        fields.iter().filter_map(|field| Some(PART.captures(&field.name)?.get(1)?.as_str())).collect();
    places.dedup();
    if places.len() > LARGEST_BATCH {
        return String::new();
    }
    // An address often repeats the name that its body has.
    if places.len() > 1 && value_of("?query").is_none() {
        places.retain(|place| *place != "?");
    }
    let at = |place: &str| {
        let name = value_of(&format!("{place}operationName"));
        value_of(&format!("{place}query")).map_or(name.map(Into::into), |text| chosen(text, name))
    };
    let found: Vec<_> = places.into_iter().map(at).collect();
    // A batch with a part that cannot be read must not pass for its queries alone.
    let mut operations: Vec<_> = found.into_iter().collect::<Option<_>>().unwrap_or_default();
    operations.sort_by_key(|operation: &String| operation.split(' ').next() == Some("query"));
    operations.join(", ")
}

fn chosen(text: &str, wanted: Option<&str>) -> Option<String> {
    let document = parse_query::<&str>(Some(text).filter(|text| text.len() <= LONGEST_DOCUMENT)?).ok()?;
    let mut operations = document.definitions.iter().filter_map(|definition| match definition {
        Definition::Operation(OperationDefinition::SelectionSet(set)) => Some(("query", None, set)),
        Definition::Operation(OperationDefinition::Query(it)) => Some(("query", it.name, &it.selection_set)),
        Definition::Operation(OperationDefinition::Mutation(it)) => Some(("mutation", it.name, &it.selection_set)),
        Definition::Operation(OperationDefinition::Subscription(it)) => {
            Some(("subscription", it.name, &it.selection_set))
        }
        Definition::Fragment(_) => None,
    });
    let first = operations.next()?;
    let (kind, name, selected) = operations.find(|(_, name, _)| wanted.is_some() && *name == wanted).unwrap_or(first);
    let first_field = selected.items.iter().find_map(|item| match item {
        Selection::Field(field) => Some(field.name),
        _ => None,
    });
    Some(name.or(first_field).map_or(kind.into(), |name| format!("{kind} {name}")))
}
