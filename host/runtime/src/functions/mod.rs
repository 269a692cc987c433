//! A plain component is one with no export of Backlot's. Its exported functions are its tools.

mod docs;
mod schema;
mod values;
mod wit;

use backlot_shapes::{Asks, Content, Descriptor, Error, FolderAsk, Reply, Result, SecretAsk, ToolInfo};
use serde_json::Value;
use wasmtime::component::types::{ComponentFunc, ComponentItem};
use wasmtime::component::{Component, ComponentExportIndex, Val};

use self::docs::Docs;
use crate::plugin::Plain;
use crate::tools::{NAME_LIMIT, check_name};

const DESCRIPTION_LIMIT: usize = 900;

/// An exported function that can be a tool.
#[derive(Clone)]
pub struct Function {
    tool: String,
    /// As in `acme:math/shapes@1.0.0`. None for a function of the world itself.
    interface: Option<String>,
    name: String,
    shape: ComponentFunc,
    pub index: ComponentExportIndex,
}

pub struct Functions {
    offered: Vec<Function>,
    pub plain: Plain,
}

impl Functions {
    pub fn of(component: &Component) -> Self {
        let (mut usable, mut left_out) = (Vec::new(), Vec::new());
        for function in exported(component) {
            match function.check() {
                Ok(()) => usable.push(function),
                Err(reason) => left_out.push(function.excuse(&reason)),
            }
        }
        let mut offered = Vec::<Function>::new();
        for mut function in usable.iter().cloned() {
            let is_shared = usable.iter().filter(|other| other.name == function.name).count() > 1;
            if let Some(interface) = function.interface.as_deref().filter(|_| is_shared) {
                function.tool = format!("{}_{}", wit::short_name(interface), function.name);
            }
            if check_name("tool", &function.tool, NAME_LIMIT).is_err() {
                left_out.push(function.excuse(&format!("its name is over {NAME_LIMIT} characters")));
            } else if offered.iter().any(|other| other.tool == function.tool) {
                left_out.push(function.excuse("an earlier function has its name"));
            } else {
                offered.push(function);
            }
        }
        let imports_only_wasi =
            !component.component_type().imports(component.engine()).any(|(name, _)| name.starts_with("backlot:"));
        Self { offered, plain: Plain { left_out, imports_only_wasi } }
    }

    pub fn find(&self, tool: &str) -> Result<&Function> {
        let found = self.offered.iter().find(|function| function.tool == tool);
        found.ok_or_else(|| Error::not_found(format!("It exports no function {tool}.")))
    }

    /// The descriptor of `component`, whose file holds `bytes`. None of its code runs.
    pub fn describe(&self, component: &Component, bytes: &[u8]) -> Result<Descriptor> {
        if self.offered.is_empty() {
            let reasons = self.plain.left_out.iter().take(5).map(|reason| format!(" {reason}."));
            let reasons: String = reasons.collect();
            return Err(Error::invalid(format!("It exports no function that can be a tool.{reasons}")));
        }
        let docs = Docs::read(component, bytes);
        let tools = self.offered.iter().map(|function| function.describe(&docs)).collect::<Result<_>>()?;
        let version = self.offered.iter().find_map(|function| function.interface.as_ref()?.split_once('@'));
        Ok(Descriptor {
            version: version.map(|(_, version)| version.into()).unwrap_or_default(),
            description: format!("{:.DESCRIPTION_LIMIT$}", docs.summary().unwrap_or_default()),
            asks: asks(component),
            tools,
            ..Descriptor::default()
        })
    }
}

fn exported(component: &Component) -> Vec<Function> {
    let (engine, shape) = (component.engine(), component.component_type());
    let function = |interface: Option<&str>, name: &str, item| {
        let ComponentItem::ComponentFunc(shape) = item else { return None };
        let parent = interface.and_then(|interface| component.get_export_index(None, interface));
        let index = component.get_export_index(parent.as_ref(), name)?;
        Some(Function { tool: name.into(), interface: interface.map(Into::into), name: name.into(), shape, index })
    };
    let mut functions = Vec::new();
    for (name, export) in shape.exports(engine) {
        match export.ty {
            ComponentItem::ComponentInstance(interface) => functions
                .extend(interface.exports(engine).filter_map(|(inner, export)| function(Some(name), inner, export.ty))),
            item => functions.extend(function(None, name, item)),
        }
    }
    functions
}

/// It cannot say what it wants, so it takes whatever the policy grants of what it imports.
fn asks(component: &Component) -> Asks {
    let shape = component.component_type();
    let imports = |package: &str| shape.imports(component.engine()).any(|(name, _)| name.starts_with(package));
    let mut asks = Asks::default();
    if imports("wasi:http/outgoing-handler") || imports("backlot:plugin/http") {
        asks.http.push("any".into());
        asks.secrets.insert("*".into(), SecretAsk::default());
    }
    if imports("wasi:filesystem/") || imports("backlot:plugin/store") {
        asks.folders.insert("*".into(), FolderAsk { write: true });
    }
    asks
}

impl Function {
    /// Says why it cannot be a tool.
    fn check(&self) -> Result<(), String> {
        match self.interface.as_deref() {
            Some(interface) if interface.starts_with("wasi:") => Err("it is an entry point of WASI's".into()),
            // componentize-py leaves this behind, having called it during the build.
            Some("exports") if self.name == "init" => Err("it starts the component's interpreter".into()),
            _ if self.name.starts_with('[') => Err("it belongs to a resource, which no call outlasts".into()),
            _ => schema::of_parameters(&self.shape, &Docs::default()).and_then(|_| schema::check_result(&self.shape)),
        }
    }

    fn excuse(&self, reason: &str) -> String {
        let interface = self.interface.as_ref().map(|interface| format!(" of {interface:.100}")).unwrap_or_default();
        format!("{:.100}{interface}: {reason}", self.name)
    }

    fn describe(&self, docs: &Docs) -> Result<ToolInfo> {
        let signature = || format!("Calls {}: {}", self.name, wit::signature(&self.shape));
        let description = docs.of_function(self.interface.as_deref(), &self.name).map_or_else(signature, Into::into);
        Ok(ToolInfo {
            name: self.tool.clone(),
            description: format!("{description:.DESCRIPTION_LIMIT$}"),
            input_schema: schema::of_parameters(&self.shape, docs).map_err(Error::invalid)?,
            ..ToolInfo::default()
        })
    }

    /// A tool's arguments as the function takes them, and room for its result.
    pub fn prepare(&self, arguments: &Value) -> Result<(Vec<Val>, Vec<Val>)> {
        let read = |(name, kind)| values::from_json(&kind, &arguments[name], name);
        let arguments = self.shape.params().map(read).collect::<Result<_, _>>();
        let arguments =
            arguments.map_err(|fault| Error::invalid(format!("Wrong arguments for {}: {fault}.", self.tool)));
        Ok((arguments?, vec![Val::Bool(false); self.shape.results().len()]))
    }
}

/// What a function returned, as its tool's reply.
pub fn reply(returned: Option<Val>) -> Reply {
    let (value, is_error) = match returned {
        Some(Val::Result(Ok(value))) => (value.map(|value| *value), false),
        Some(Val::Result(Err(value))) => (value.map(|value| *value), true),
        value => (value, false),
    };
    let text = match value.map(values::to_json) {
        Some(Value::String(text)) => text,
        Some(json) => json.to_string(),
        None if is_error => "It failed, and gave no reason.".into(),
        None => "Done.".into(),
    };
    Reply { content: vec![Content::Text { text }], is_error }
}
