//! Secrets in a flow that did not come from the recorder, which never reports one.

use super::identifier;
use crate::words::{holds, means, plain, spaced};
use crate::{Description, Flow, Parameter, ParameterType, StepAction, Text};

/// Which kind of secret a field holds, going by its label or selectors alone, as for an imported step.
pub fn is_secret_field(said: &str) -> Option<&'static str> {
    let plain = plain(&spaced(said).replace(|letter: char| letter.is_ascii_digit() || letter == '#', " "));
    let has = |parts: &[&str]| parts.iter().any(|part| holds(&plain, part));
    if means(&plain, &["password"]) || plain.contains("password") || has(&["pass", "passwd", "pwd", "pw"]) {
        Some(if means(&plain, &["create", "confirm"]) { "new-password" } else { "password" })
    } else if has(&["otp", "totp", "mfa", "one time", "verification code", "authentication code"]) {
        Some("one-time-code")
    } else if has(&["card number", "cardnumber", "cc number", "credit card", "cvc", "cvv", "csc", "security code"]) {
        Some("card")
    } else {
        has(&["pin", "secret", "token", "api key"]).then_some("other")
    }
}

/// Makes whatever is typed into a secret field a secret parameter, and forgets every secret's example and default.
pub(crate) fn mask(flow: &mut Flow) {
    for index in 0..flow.steps.len() {
        let step = &flow.steps[index];
        let (StepAction::Type { value }, Some(field)) =
            (&step.action, step.target.as_ref().filter(|it| holds_secret(it)))
        else {
            continue;
        };
        let name = match value {
            Some(Text::Parameter { parameter }) => parameter.clone(),
            _ => {
                let base =
                    Some(identifier(&field.title(), 36)).filter(|base| !base.is_empty()).unwrap_or("secret".into());
                let mut names = std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}_{number}")));
                let name = names.find(|name| flow.all_parameters().all(|it| it.name != *name)).unwrap_or_default();
                let parameter = Parameter { name: name.clone(), description: field.title(), ..Parameter::default() };
                if step.login {
                    flow.login_parameters.push(parameter)
                } else {
                    flow.parameters.push(parameter)
                }
                name
            }
        };
        flow.steps[index].action = StepAction::Type { value: Some(Text::parameter(&name)) };
        flow.steps[index].target.iter_mut().for_each(|field| field.element.state.value = None);
        let parameters = flow.parameters.iter_mut().chain(&mut flow.login_parameters);
        parameters.filter(|it| it.name == name).for_each(|parameter| parameter.kind = ParameterType::Secret);
    }
    let parameters = flow.parameters.iter_mut().chain(&mut flow.login_parameters);
    parameters.filter(|it| it.kind == ParameterType::Secret).for_each(|it| (it.example, it.default) = (None, None));
}

fn holds_secret(field: &Description) -> bool {
    let element = &field.element;
    let selectors = element.selector.iter().chain(field.alternatives.iter().flatten());
    // A field that was seen on a page was judged there, with more to go by.
    let said = || selectors.chain([&element.name, &element.label]).any(|text| is_secret_field(text).is_some());
    element.state.secret.is_some()
        || element.attributes.get("type").is_some_and(|kind| kind == "password")
        || !field.was_seen() && said()
}
