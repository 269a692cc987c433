//! Each step as Playwright's calls.

use std::ops::Range;

use backlot_shapes::browser::{Button, Dialog};

use super::code::{field, locator, one_line, quoted, text, value};
use super::{Script, address_of};
use crate::data::ValueType;
use crate::values::is_date;
use crate::{Description, ParameterType, Step, StepAction, Text, analysis, calls, count_within, keys};

impl Script<'_> {
    /// Writes the steps at some indexes, each with those within it.
    pub(super) fn steps(&mut self, mut range: Range<usize>) {
        while let Some(index) = range.next() {
            let (step, flow) = (&self.flow.steps[index], self.flow);
            let within = index + 1..index + 1 + count_within(&flow.steps[index..]);
            range.start = within.end;
            let number = flow.steps[..=index].iter().filter(|it| !it.is_borrowed).count();
            if self.lines.last().is_some_and(|last| !last.ends_with('{')) {
                self.line("");
            }
            self.line(format!("// {number}. {}", one_line(&step.summary())));
            match step.steers() {
                true => self.block(step, number, within),
                false => self.step(step, number),
            }
        }
    }

    fn page(&self, step: &Step) -> String {
        if step.tab == 0 || step.tab >= self.tabs { "page".into() } else { format!("tabs[{}]", step.tab) }
    }

    fn find(&mut self, step: &Step, target: &Description, number: usize) -> String {
        let (found, is_brittle) = locator(&self.page(step), target);
        if is_brittle {
            self.gap(number, "finds its target by its place in the page");
        }
        found
    }

    fn block(&mut self, step: &Step, number: usize, within: Range<usize>) {
        let inner = &self.flow.steps[within.clone()];
        match (&step.action, &step.target, &step.callee) {
            (StepAction::ForEach { over, name }, ..) => {
                let table = self.flow.steps.iter().find(|it| it.defines() == Some(over) && it.reads_data());
                let columns = if let Some(StepAction::ReadTable { columns, .. }) = table.map(|it| &it.action) {
                    &columns[..]
                } else {
                    &[]
                };
                let list = if table.is_some() {
                    field("data", over)
                } else {
                    format!("{}.split(\"\\n\").filter(Boolean)", value(over))
                };
                self.open(format!("for (const item of {list})"));
                let used: std::collections::BTreeSet<_> =
                    inner.iter().flat_map(Step::parameters).filter(|it| step.gives(it)).collect();
                for used in used {
                    let cell = used[name.len()..].strip_prefix('.').map(|column| {
                        let header =
                            columns.iter().find(|it| it.name == column || analysis::identifier(&it.name, 36) == column);
                        field("item", header.map_or(column, |it| it.key()))
                    });
                    let whole = if table.is_some() { "Object.values(item)[0]" } else { "item" };
                    self.line(format!("{} = {};", value(&used), cell.unwrap_or(whole.into())));
                }
                self.steps(within);
            }
            (StepAction::If {}, Some(target), _) => {
                let found = self.find(step, target, number);
                let middle =
                    within.start + inner.iter().take_while(|it| !(it.otherwise && it.depth == step.depth + 1)).count();
                self.open(format!("if (await appears({found}))"));
                self.steps(within.start..middle);
                if middle < within.end {
                    self.depth -= 1;
                    self.open("} else");
                    self.steps(middle..within.end);
                }
            }
            (StepAction::Run { parameters, .. }, _, Some(callee)) => {
                self.open("");
                for parameter in callee.all_parameters() {
                    let usual = parameter
                        .default
                        .as_ref()
                        .filter(|_| parameter.kind != ParameterType::Secret)
                        .map(|it| quoted(&crate::data::as_text(it)));
                    let given = parameters.get(calls::own_name(&parameter.name)).map(text).or(usual);
                    self.line(format!("{} = {};", value(&parameter.name), given.unwrap_or("undefined".into())));
                }
                self.steps(within);
                self.criteria(&callee.success_criteria);
            }
            _ => return self.impossible(number, "runs a playbook that is not known"),
        }
        self.close();
    }

    /// The test must not pass without the step.
    fn impossible(&mut self, number: usize, what: &str) {
        self.gap(number, &format!("{what}, which has to be written by hand"));
        self.line(format!("throw new Error({});", quoted(&format!("Step {number} {what}. Write that here."))));
    }

    fn step(&mut self, step: &Step, number: usize) {
        let (page, target) = (self.page(step), step.target.as_ref().map(|target| self.find(step, target, number)));
        let may_be_absent = step.optional && target.is_some();
        if let Some(target) = target.as_ref().filter(|_| may_be_absent) {
            self.open(format!("if (await appears({target}))"));
        }
        let dialogs = step.caused.dialogs.iter().zip(0..);
        for (dialog, index) in dialogs.filter(|(it, _)| it.kind != "beforeunload" && it.kind != Dialog::PERMISSION) {
            let reply = step.reply.as_ref().filter(|_| dialog.kind == "prompt").map(text).unwrap_or_default();
            let answer = if dialog.answer.as_ref().is_some_and(|it| !it.accept) {
                "dismiss()".into()
            } else {
                format!("accept({reply})")
            };
            match index {
                0 => self.line(format!("{page}.once(\"dialog\", (dialog) => dialog.{answer});")),
                _ => self.gap(number, "opens a further dialog, which Playwright dismisses"),
            }
        }
        if let Some(call) = self.call(step, number, &page, target.unwrap_or(format!("{page}.locator(\":focus\")"))) {
            let events =
                [step.caused.opened_tab.then_some("popup"), (!step.caused.downloads.is_empty()).then_some("download")];
            let write = step.task_writes().last().filter(|write| write.answer.is_some() && !step.sets_a_field());
            match (events.into_iter().flatten().next(), write) {
                (Some("popup"), _) => {
                    self.line(format!(
                        "[tabs[{}]] = await Promise.all([{page}.waitForEvent(\"popup\"), {call}]);",
                        self.tabs
                    ));
                    self.tabs += 1;
                }
                (Some(event), _) => {
                    self.line(format!("await Promise.all([{page}.waitForEvent({}), {call}]);", quoted(event)))
                }
                (None, Some(write)) => {
                    self.line(format!("await sending({page}, {}, () => {call});", quoted(&write.method)))
                }
                (None, None) => self.line(format!("await {call};")),
            }
            if step.caused.url.is_some() && step.target.is_some() && !step.caused.opened_tab {
                self.line(format!("await {page}.waitForLoadState();"));
            }
        }
        if may_be_absent {
            self.close();
        }
    }

    /// The last call of a step, once any before it are written.
    fn call(&mut self, step: &Step, number: usize, page: &str, target: String) -> Option<String> {
        let element = step.target.clone().unwrap_or_default().element;
        let list = |texts: &[Text]| texts.iter().map(text).collect::<Vec<_>>().join(", ");
        Some(match &step.action {
            StepAction::Navigate { .. } => format!("{page}.goto({})", address_of(&step.action, &self.site)?),
            StepAction::Click { button, double, modifiers, offset } => {
                let modifiers: Vec<_> = modifiers.iter().map(|key| keys::spelled(key)).collect();
                let options = [
                    (*button != Button::Left).then(|| format!("button: {}", serde_json::json!(button))),
                    (!modifiers.is_empty()).then(|| format!("modifiers: {}", serde_json::json!(modifiers))),
                    offset.map(|at| format!("position: {{ x: {}, y: {} }}", at.x, at.y)),
                ];
                let options = options.into_iter().flatten().collect::<Vec<_>>().join(", ");
                let options = if options.is_empty() { options } else { format!("{{ {options} }}") };
                format!("{target}.{}({options})", if *double { "dblclick" } else { "click" })
            }
            StepAction::Hover {} => format!("{target}.hover()"),
            StepAction::Type { value } => {
                if !matches!(element.tag.as_str(), "input" | "textarea" | "") {
                    self.gap(number, "fills a control that the page draws itself, and may need keys instead");
                }
                format!("{target}.fill({})", text(value.as_ref()?))
            }
            StepAction::Choose { options, .. } => return self.choice(step, number, page, &target, options),
            StepAction::Check { checked, parameter: None } => format!("{target}.setChecked({checked})"),
            StepAction::Check { parameter: Some(name), .. } => {
                format!("{target}.setChecked({} === \"true\")", value(name))
            }
            StepAction::Press { keys } => {
                let on = if step.target.is_none() { format!("{page}.keyboard") } else { target };
                format!("{on}.press({})", quoted(&keys::spelled_parts(keys).join("+")))
            }
            StepAction::Drag { to, .. } => format!("{target}.dragTo({})", self.find(step, to, number)),
            StepAction::Upload { files } if element.tag == "input" => {
                format!("{target}.setInputFiles([{}])", list(files))
            }
            StepAction::Upload { files } => {
                format!(
                    "Promise.all([{page}.waitForEvent(\"filechooser\").then((it) => it.setFiles([{}])), {target}.click()])",
                    list(files)
                )
            }
            StepAction::Scroll { x, y } => {
                step.target.iter().for_each(|_| self.line(format!("await {target}.hover();")));
                format!("{page}.mouse.wheel({x}, {y})")
            }
            StepAction::Wait { gone } => {
                format!("expect({target}).{}()", if *gone { "toBeHidden" } else { "toBeVisible" })
            }
            StepAction::Back {} => format!("{page}.goBack()"),
            StepAction::Forward {} => format!("{page}.goForward()"),
            StepAction::Reload {} => format!("{page}.reload()"),
            _ => return self.reading(step, number, page, &target),
        })
    }

    fn choice(&mut self, step: &Step, number: usize, page: &str, target: &str, options: &[Text]) -> Option<String> {
        let element = &step.target.as_ref()?.element;
        let known = self.flow.known_values();
        let example = |option: &Text| {
            option.render(&mut |name| {
                known.iter().find(|it| it.name == name).and_then(|it| it.example_text()).unwrap_or_default()
            })
        };
        let is_several = options.len() != 1 || element.attributes.contains_key("multiple");
        let all =
            format!("[{}].flatMap((it) => it.split(\"\\n\"))", options.iter().map(text).collect::<Vec<_>>().join(", "));
        match (element.tag.as_str(), element.role.as_str(), options) {
            ("select" | "", "combobox" | "listbox", [one]) if !is_several => {
                Some(format!("{target}.selectOption({})", text(one)))
            }
            ("select", ..) => Some(format!("{target}.selectOption({all})")),
            (_, "radio", [one]) => {
                let group = element
                    .attributes
                    .get("name")
                    .map(|name| format!(".and({page}.locator({}))", quoted(&format!("[name={}]", quoted(name)))));
                Some(format!(
                    "{page}.getByRole(\"radio\", {{ name: {}, exact: true }}){}.check()",
                    text(one),
                    group.unwrap_or_default()
                ))
            }
            _ if options.iter().any(|option| is_date(&example(option))) => {
                self.impossible(number, "picks a day in a calendar");
                None
            }
            _ => {
                self.gap(
                    number,
                    "takes a list that the page draws for one with the role option, and does not search or scroll it",
                );
                self.open(format!("for (const name of {all})"));
                self.line(format!("const option = {page}.getByRole(\"option\", {{ name, exact: true }});"));
                self.line(format!("if (!(await option.isVisible())) await {target}.click();"));
                self.line("await option.click();");
                self.close();
                None
            }
        }
    }

    fn reading(&mut self, step: &Step, number: usize, page: &str, target: &str) -> Option<String> {
        let readable = step.target.as_ref()?.element.readable.as_ref()?;
        match &step.action {
            StepAction::Read { name, kind, part, .. } => {
                if *kind != ValueType::Text || part.is_some() {
                    self.gap(number, "gives its element's whole text, as text");
                }
                self.line(format!("{} = {} = await shownBy({target});", field("data", name), value(name)));
            }
            StepAction::ReadTable { .. } if !readable.item.is_empty() => {
                self.impossible(number, "reads a list of cards")
            }
            StepAction::ReadTable { name, next, .. } => {
                self.gap(number, "gives all columns as text, and only the rows that are drawn without scrolling");
                let next = next.as_deref().map(|next| match next.title().parse::<usize>() {
                    Ok(second) => format!(
                        ", (n) => {page}.getByRole({}, {{ name: String(n + {}), exact: true }})",
                        quoted(&next.element.role),
                        second.saturating_sub(1)
                    ),
                    Err(_) => format!(
                        ", () => {}",
                        locator(
                            page,
                            &Description {
                                element: backlot_shapes::browser::Element {
                                    place: Default::default(),
                                    ..next.element.clone()
                                },
                                ..next.clone()
                            }
                        )
                        .0
                    ),
                });
                self.line(format!("{} = await rowsOf({target}{});", field("data", name), next.unwrap_or_default()));
            }
            _ => {}
        }
        None
    }
}
