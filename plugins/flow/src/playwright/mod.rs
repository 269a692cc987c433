//! Writes a flow as a Playwright Test file.

mod code;
mod steps;

use self::code::{key, one_line, quoted, text};
use crate::{Criterion, Flow, Parameter, ParameterType, StepAction, Values};

/// The functions that a file may need, with a blank line between them.
const HELPERS: &str = include_str!("helpers.txt");
const ALWAYS: &str =
    "Playwright does not check a write before it leaves, does not heal, and asks nothing before a destructive step.";

/// A flow as a test.
pub struct Exported {
    /// The file's text.
    pub source: String,
    /// What the test will not do as the flow does, in words. The file says them too.
    pub gaps: Vec<String>,
}

/// The test's body as it is being written.
struct Script<'a> {
    flow: &'a Flow,
    /// The origin that `site` stands for.
    site: String,
    lines: Vec<String>,
    depth: usize,
    gaps: Vec<String>,
    /// How many tabs have opened.
    tabs: usize,
}

impl Script<'_> {
    fn line(&mut self, line: impl AsRef<str>) {
        self.lines.push(format!("{}{}", "  ".repeat(self.depth + 1), line.as_ref()).trim_end().into());
    }

    fn open(&mut self, line: impl AsRef<str>) {
        self.line(format!("{} {{", line.as_ref()).trim_start());
        self.depth += 1;
    }

    fn close(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    fn gap(&mut self, number: usize, what: &str) {
        self.line(format!("// Gap: it {what}."));
        self.gaps.push(format!("Step {number} {what}."));
    }

    fn criteria(&mut self, criteria: &[Criterion]) {
        for criterion in criteria {
            match criterion {
                Criterion::Message { text: said } | Criterion::Text { text: said } => {
                    self.line(format!(
                        "await expect(page.locator(\"body\")).toContainText({}, {{ ignoreCase: true }});",
                        text(said)
                    ));
                }
                Criterion::NoText { text: said } => {
                    self.line(format!(
                        "await expect(page.locator(\"body\")).not.toContainText({}, {{ ignoreCase: true }});",
                        text(said)
                    ));
                }
                Criterion::Url { path } => {
                    let escaped =
                        |part: &str| part.replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), ".");
                    let path = path.render(&mut |_| "*".into());
                    let parts: Vec<_> = path
                        .split('/')
                        .filter(|it| !it.is_empty())
                        .map(|it| if it.contains('*') { "[^/]+".into() } else { escaped(it) })
                        .collect();
                    self.line(format!(
                        "await expect(page).toHaveURL(new RegExp({}));",
                        quoted(&format!("/{}/?([?#]|$)", parts.join("/")))
                    ));
                }
                Criterion::Download {} | Criterion::Reaction {} => {}
            }
        }
    }
}

/// The environment variable that gives a parameter.
fn variable(name: &str) -> String {
    format!("PLAYBOOK_{}", name.to_uppercase().replace(|it: char| !it.is_ascii_alphanumeric(), "_"))
}

fn declaration(parameter: &Parameter) -> String {
    let given = format!("process.env.{}", variable(&parameter.name));
    let usual = Parameter { example: parameter.default.clone().or(parameter.example.clone()), ..Parameter::default() }
        .example_text();
    match usual.filter(|_| parameter.kind != ParameterType::Secret) {
        Some(usual) => format!("  {}: {given} ?? {},", key(&parameter.name), quoted(&usual)),
        None => format!("  {}: {given},", key(&parameter.name)),
    }
}

/// Writes a flow as a test. One that runs other playbooks must have been given their steps by [`Flow::with_calls`].
pub fn export(flow: &Flow) -> Exported {
    let examples = Values::with_examples(flow, &Default::default()).unwrap_or_default();
    let site = flow.first_address(&examples).map(|url| url.origin().ascii_serialization()).unwrap_or_default();
    let mut script = Script { flow, site, lines: Vec::new(), depth: 0, gaps: vec![ALWAYS.into()], tabs: 1 };
    let own = flow.clone().without_calls();
    let secrets = own.all_parameters().filter(|it| it.kind == ParameterType::Secret).map(|it| variable(&it.name));
    script.gaps.extend(secrets.map(|name| format!("The secret {name} must be set in the environment.")));
    script.steps(0..flow.steps.len());
    script.criteria(&flow.success_criteria);
    let reads = flow.steps.iter().any(|step| step.reads_data());
    if reads {
        script.line(
            "await test.info().attach(\"data\", { body: JSON.stringify(data), contentType: \"application/json\" });",
        );
    }
    let body = script.lines.join("\n");
    let is_used = |helper: &&str| {
        let name = helper
            .lines()
            .nth(1)
            .and_then(|line| line.split([' ', '(']).find(|word| !["const", "async", "function"].contains(word)));
        name.is_some_and(|name| body.contains(&format!("await {name}(")))
    };
    let mut lines: Vec<_> = [&flow.name, &flow.description]
        .into_iter()
        .filter(|it| !it.is_empty())
        .map(|it| format!("// {}", one_line(it)))
        .collect();
    lines.push("//\n// Exported from a Backlot playbook. Its gaps:".into());
    lines.extend(script.gaps.iter().map(|gap| format!("// - {}", one_line(gap))));
    lines.push("\nimport { expect, test } from \"@playwright/test\";\n".into());
    lines.push(format!("const site = process.env.PLAYBOOK_BASE_URL ?? {};", quoted(&script.site)));
    lines.push("const values = {".into());
    lines.extend(own.all_parameters().map(declaration));
    lines.push("};".into());
    lines.extend(
        flow.viewport
            .map(|it| format!("\ntest.use({{ viewport: {{ width: {}, height: {} }} }});", it.width, it.height)),
    );
    lines.push(format!("\ntest({}, async ({{ page }}) => {{", quoted(&flow.name)));
    lines.extend(reads.then(|| "  const data = {};".into()));
    lines.extend(flow.steps.iter().any(|step| step.caused.opened_tab).then(|| "  const tabs = [page];".into()));
    lines.extend([body.clone(), "});".into()]);
    lines.extend(HELPERS.split("\n\n").filter(is_used).map(|helper| format!("\n{}", helper.trim_end())));
    Exported { source: lines.join("\n") + "\n", gaps: script.gaps }
}

/// Whether a step goes to an address, which is then written from `site`.
fn address_of(action: &StepAction, site: &str) -> Option<String> {
    let StepAction::Navigate { url } = action else { return None };
    let (mut parts, escape) =
        (if let crate::Text::Joined(parts) = url { parts.clone() } else { vec![url.clone()] }, |value| {
            format!("encodeURIComponent({value})")
        });
    let is_on_site = |first: &str| {
        !site.is_empty()
            && first.strip_prefix(site).is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '?', '#']))
    };
    match parts.first() {
        Some(crate::Text::Literal(first)) if is_on_site(first) => {
            parts[0] = crate::Text::Literal(first[site.len()..].into());
            Some(format!("site + {}", code::joined(&crate::Text::Joined(parts), &escape)))
        }
        _ if parts.len() == 1 => Some(text(url)),
        _ => Some(code::joined(url, &escape)),
    }
}
