//! `backlot run`: one run or a batch, of a playbook from the library or from a file.

use std::collections::HashSet;

use backlot_flow::{Flow, read_json};
use backlot_sdk::prelude::*;
use backlot_sdk::{Command, Ended, Ending, Files};
use serde_json::Map;

use super::{batches, runs};
use crate::batch::report::{self, Report};
use crate::batch::{Again, Batch, Format, Source};
use crate::library::Playbook;
use crate::run::{Order, Run, Status, data};

pub const START: &str = "run_from_command";
pub const END: &str = "end_run_command";

pub fn declaration() -> Command {
    Command::new("run", "Replay a playbook, once or for each row of a file", START)
        .positional("playbook")
        .pairs("parameters")
        .may_read("playbook")
        .reads("each")
        .reads("with")
        .writes("report")
        .needs("playbook", "run_task")
        .needs("each", "run_batch")
        .needs("resume", "run_batch")
        .ending(END)
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Arguments {
    /// Its name, or the path of its file, which is never written.
    playbook: Option<String>,
    /// Values by name. A secret takes a value or the name of a host secret.
    parameters: Map<String, Value>,
    /// Let its destructive steps go ahead.
    confirm: bool,
    /// Stop at the first write, unsent.
    dry_run: bool,
    /// Run it on this site instead of the recorded one.
    base_url: Option<String>,
    /// A profile that the policy grants, as for a second account.
    profile: Option<String>,
    /// Keep a picture of every step.
    pictures: bool,
    /// Gemini does every step. It needs a key.
    computer_use: bool,
    /// Run it for each row of this CSV, XLSX or JSON Lines file.
    each: Option<String>,
    /// Write what came of each row to this .csv or .json file.
    report: Option<String>,
    /// Go on with the batch of this id. No row that may have taken effect is repeated.
    resume: Option<String>,
    /// The file of a playbook that it runs. Give it once for each.
    with: Vec<String>,
    /// Print the result as JSON, also that of a failure.
    json: bool,
    files: Files,
}

impl Arguments {
    fn is_batch(&self) -> bool {
        self.each.is_some() || self.resume.is_some()
    }

    fn bytes(&self, path: &str) -> Result<Vec<u8>> {
        self.files.get(path)?.ok_or_else(|| Error::invalid(format!("{path} was not read. Use `backlot run`.")))
    }

    fn flow(&self, path: &str) -> Result<Flow> {
        let text = String::from_utf8(self.bytes(path)?).or_invalid(format_args!("{path} is not saved as UTF-8"))?;
        let mut flow = read_json(&text).and_then(Flow::import).map_err(|error| error.during(path))?;
        if flow.name.trim().is_empty() {
            flow.name = path.rsplit(['/', '\\']).next().unwrap_or(path).trim_end_matches(".json").into();
        }
        Ok(flow)
    }

    fn find(&self, playbook: &str) -> Result<Playbook> {
        match self.files.get(playbook)? {
            Some(_) => Ok(Playbook { key: String::new(), flow: self.flow(playbook)? }),
            None => Playbook::find(playbook),
        }
    }
}

pub fn start(args: Arguments) -> Result<Reply> {
    let playbook = args.playbook.as_deref().map(|playbook| args.find(playbook)).transpose()?;
    let called = args.with.iter().map(|path| args.flow(path)).collect::<Result<_>>()?;
    let source =
        args.each.as_ref().map(|name| args.bytes(name).map(|bytes| Source::File { name: name.clone(), bytes }));
    let is_batch = args.is_batch();
    let Arguments { parameters, confirm, dry_run, base_url, profile, pictures, computer_use, .. } = args;
    if !is_batch {
        if args.report.is_some() {
            return Err(Error::invalid("--report is for a batch. Add --each FILE, or use --json."));
        }
        let playbook = playbook.ok_or_else(|| Error::invalid("Name the playbook, or give the path of its file."))?;
        Order {
            confirm,
            dry_run,
            pictures,
            base_url,
            profile,
            computer_use,
            called,
            ..Order::new(playbook, parameters)
        }
        .start()?;
        return Ok(Reply::default());
    }
    if pictures || computer_use {
        return Err(Error::invalid("--pictures and --computer-use are for single runs."));
    }
    args.report.as_deref().map(Format::of).transpose()?;
    let given =
        Again { playbook, called, source: source.transpose()?, parameters, confirm, dry_run, base_url, profile };
    let Batch { id, total, notes, .. } = batches::start_or_resume(args.resume.as_deref(), given)?;
    let first = format!("Batch {id} has {}. If it is cut short, go on with --resume {id}", report::rows(total));
    Ok(Reply::text([vec![first], notes].concat().join("\n")))
}

pub fn end(Ended { arguments, job, error }: Ended<Arguments>) -> Result<Reply> {
    let batch = job.as_deref().filter(|_| arguments.is_batch()).map(Batch::of_job).transpose()?.flatten();
    Reply::json(&match (batch, job, error) {
        (Some(batch), ..) => of_batch(&batch, &arguments)?,
        (None, Some(job), None) => of_run(&job, arguments.json)?,
        (None, _, error) => {
            let (stderr, mut stdout) = (error.unwrap_or_default(), String::new());
            if arguments.json {
                stdout = json!({ "status": Status::Failed, "effect": "none", "error": stderr }).to_string();
            }
            Ending { stdout, stderr, status: 1, ..Ending::default() }
        }
    })
}

fn of_run(id: &str, as_json: bool) -> Result<Ending> {
    let job = jobs::status(id)?;
    let stderr = job.error.map(|error| error.message).unwrap_or_default();
    let mut ending = Ending { stderr, status: u8::from(job.state != jobs::State::Succeeded), ..Ending::default() };
    if !as_json {
        ending.stdout = job.result.as_ref().and_then(Value::as_str).unwrap_or_default().into();
        // Each step was shown as it began, before anyone knew that it would be skipped.
        let steps = Run::read(id).and_then(|run| run.steps()).unwrap_or_default();
        let skipped =
            steps.iter().filter_map(|it| Some(format!("Skipped, since {}: {}", it.skipped.as_ref()?, it.summary)));
        let mut said = HashSet::new();
        let lines: Vec<_> =
            skipped.chain([ending.stderr]).filter(|line| !line.is_empty() && said.insert(line.clone())).collect();
        ending.stderr = lines.join("\n");
        return Ok(ending);
    }
    let run = Run::read(id)?;
    let (mut result, file) = (runs::result_of(&run, 0, 0, false)?, run.folder().join("result.json"));
    // A script has no second call for the rest.
    if let Some((outputs, all)) = result["outputs"].as_object_mut().zip(data::read(&run.folder())?) {
        outputs.shift_remove("next_data_offset");
        outputs.insert("data".into(), all.into());
    }
    store::write_quickly(&file, format!("{result}\n"))?;
    Ok(Ending { stdout_file: Some(file.to_string()), ..ending })
}

fn of_batch(batch: &Batch, arguments: &Arguments) -> Result<Ending> {
    let report = Report::of(batch)?;
    let has_failed = !matches!(batch.status, Status::Succeeded | Status::Rehearsed);
    let (mut ending, mut lines) = (Ending { status: has_failed.into(), ..Ending::default() }, vec![report.summary()]);
    if report.left() > 0 {
        lines.push(format!("{} had no effect, and can be run with --resume {}", report::rows(report.left()), batch.id));
    }
    lines.push(match &arguments.report {
        Some(name) => {
            ending.files.insert("report".into(), report.write(Format::of(name)?)?.to_string());
            format!("The report: {name}")
        }
        None => format!("The report: {}", store::locate(report.write(Format::Csv)?)?),
    });
    if arguments.json {
        ending.stdout_file = Some(report.write(Format::Json)?.to_string());
    }
    *(if arguments.json { &mut ending.stderr } else { &mut ending.stdout }) = lines.join("\n");
    Ok(ending)
}
