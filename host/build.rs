//! Compiles the bundled plugins from source, and writes the list that embeds them.

#[path = "kit/src/toolchain.rs"]
mod toolchain;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use backlot_compiler::Engine;
use sha2::{Digest, Sha256};

const BUNDLED: [&str; 3] = ["clikta", "playbook-replay", "instruckt"];

fn main() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let workspace = Path::new(&env::var("CARGO_MANIFEST_DIR")?).parent().context("no workspace")?.to_owned();
    let sources = BUNDLED.iter().chain(&["sdk", "flow"]).map(|name| format!("plugins/{name}"));
    for source in sources.chain(["wit".into(), "Cargo.lock".into()]) {
        println!("cargo::rerun-if-changed=../{source}");
    }

    // One folder serves every profile of the host: OUT_DIR is TARGET/PROFILE/build/PACKAGE/out.
    let target = out.ancestors().nth(4).context("no target folder")?.join("plugins");
    let mut cargo = toolchain::cargo(|words| println!("cargo::warning={words}"))?;
    cargo.args(["build", "--profile", "plugin", "--target", toolchain::TARGET, "--target-dir"]).arg(&target);
    cargo.args(BUNDLED.iter().flat_map(|name| ["--package", name])).current_dir(&workspace);
    ensure!(cargo.status()?.success(), "the bundled plugins do not compile");

    let engine = ahead_of_time()?;
    let mut list = String::from("&[\n");
    for name in BUNDLED {
        let module = target.join(toolchain::TARGET).join("plugin").join(name.replace('-', "_")).with_extension("wasm");
        let (component, descriptor) = (module.with_extension("component"), module.with_extension("json"));
        let policy = workspace.join("plugins").join(name).join("policy.toml");
        let modified = |path: &Path| fs::metadata(path).and_then(|metadata| metadata.modified()).ok();
        if modified(&descriptor) <= modified(&module) {
            let bytes = fs::read(&module)?;
            fs::write(&component, toolchain::componentize(&bytes)?)?;
            fs::write(&descriptor, describe(&bytes).with_context(|| format!("{name} cannot describe itself"))?)?;
        }
        let bytes = fs::read(&component)?;
        let sha256 = hex::encode(Sha256::digest(&bytes));
        let code = match &engine {
            Some(engine) => {
                format!("Compiled(include_bytes!({:?}))", compile(engine, &bytes, &sha256, &out.join(name))?)
            }
            None => format!("Component(include_bytes!({component:?}))"),
        };
        writeln!(
            list,
            "Bundled {{ name: {name:?}, sha256: {sha256:?}, code: Code::{code}, \
             descriptor: include_str!({descriptor:?}), policy: include_str!({policy:?}) }},"
        )?;
    }
    Ok(fs::write(out.join("bundled.rs"), list + "]")?)
}

/// The engine that compiles the plugins to machine code now, so that a first call does not have to.
///
/// That takes longer than the rest of a rebuild, so a debug build does it only with `BACKLOT_PRECOMPILE`. Cranelift is
/// built for this machine's kind of processor, so a build for another cannot.
fn ahead_of_time() -> Result<Option<Engine>> {
    println!("cargo::rerun-if-env-changed=BACKLOT_PRECOMPILE");
    let is_wanted = env::var("PROFILE")? == "release" || env::var_os("BACKLOT_PRECOMPILE").is_some();
    if !is_wanted || env::var("CARGO_CFG_TARGET_ARCH")? != env::consts::ARCH {
        return Ok(None);
    }
    Ok(Some(backlot_compiler::engine(Some(&env::var("TARGET")?))?))
}

/// Gives the file in `folder` that holds a component's machine code. One from an earlier build is used if it is alike.
fn compile(engine: &Engine, component: &[u8], sha256: &str, folder: &Path) -> Result<PathBuf> {
    let file = folder.join(backlot_compiler::code_name(engine, sha256));
    if !file.exists() {
        let _ = fs::remove_dir_all(folder);
        fs::create_dir(folder)?;
        fs::write(folder.join("draft"), engine.precompile_component(component)?)?;
        fs::rename(folder.join("draft"), &file)?;
    }
    Ok(file)
}

/// Calls `tools.describe` in an interpreter, so that the first tool list after installing compiles nothing.
fn describe(module: &[u8]) -> Result<Vec<u8>> {
    let engine = wasmi::Engine::new(wasmi::Config::default().compilation_mode(wasmi::CompilationMode::Lazy));
    let module = wasmi::Module::new(&engine, module)?;
    let (mut store, mut linker) = (wasmi::Store::new(&engine, ()), wasmi::Linker::new(&engine));
    for import in module.imports() {
        let signature = import.ty().func().context("it imports something other than a function")?.clone();
        linker.func_new(import.module(), import.name(), signature, |_, _, _| {
            Err(wasmi::Error::new("it called the host"))
        })?;
    }
    let instance = linker.instantiate_and_start(&mut store, &module)?;
    let describe = instance.get_typed_func::<(), u32>(&store, "backlot:plugin/tools@1.0.0#describe")?;
    // The canonical ABI returns a string as the address of its own address and length.
    let result = describe.call(&mut store, ())? as usize;
    let memory = instance.get_memory(&store, "memory").context("it has no memory")?.data(&store);
    let word = |at: usize| anyhow::Ok(u32::from_le_bytes(memory[at..at + 4].try_into()?) as usize);
    Ok(memory[word(result)?..][..word(result + 4)?].to_vec())
}
