//! Keeps Kotlin's compiler running between the rounds of `--watch`, since most of a build's time goes to starting it.
//!
//! `kotlinc` is made to start `KotlinHost.java` in the compiler's place, so Java and its flags are the usual ones. The
//! host says `ready` once it has warmed up. A request has the compiler's arguments, and the reply is its exit status.
//! Whatever else happens, the build is done in the usual way.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::sync::Mutex;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use super::build::Builder;
use super::failure::{BuildFailure, BuildFailureKind, NotBuilt};
use super::sources::Sources;
use super::tool_output::{MAX_CAPTURED_BYTES, compiler_limits};
use crate::base::files::{self, Hash, Key};
use crate::base::{Cancel, Context, Result, Size, sync};
use crate::exec::{Command, Job, KillLimits, Resident, Runner, Sandbox};
use crate::model::WarmHost;

/// A search's warm interpreters get the other half of 1 GiB.
const MAX_MEMORY: Size = Size::mib(540);
/// They come last, and so replace the larger heap of a single build.
const JVM_FLAGS: [&str; 4] = ["-J-Xms160m", "-J-Xmx256m", "-J-Xmn48m", "-J-XX:-UseTransparentHugePages"];
const MESSAGES_FILE: &str = ".messages";

/// It outlasts each round's `Compiler`, and is `None` unless there is a `KeepingWarm`.
static STATE: Mutex<Option<State>> = Mutex::new(None);

#[derive(Default)]
struct State {
    host: Option<Host>,
    /// What the latest build would have needed.
    wanted: Option<Order>,
    /// The identity of a compiler that failed to start, so that it is not tried again.
    hopeless: Option<Hash>,
}

struct Order {
    identity: Hash,
    command: Command,
    probe: Sources,
    sandbox: Sandbox,
}

struct Host {
    identity: Hash,
    resident: Resident,
    is_ready: bool,
}

/// A compiler is kept warm for as long as this exists.
pub struct KeepingWarm(());

impl KeepingWarm {
    pub fn start() -> Self {
        *sync::lock(&STATE) = Some(State::default());
        Self(())
    }

    /// Warming up takes seconds of a core, so call this only when nothing is being judged.
    pub fn use_idle_time(&self) {
        if let Some(state) = sync::lock(&STATE).as_mut()
            && let Some(order) = state.wanted.take().filter(|order| state.hopeless != Some(order.identity))
            && state.host.as_ref().is_none_or(|host| host.identity != order.identity)
        {
            state.host = None;
            state.host = Host::start(order).ok();
        }
    }
}

impl Drop for KeepingWarm {
    fn drop(&mut self) {
        *sync::lock(&STATE) = None;
    }
}

pub fn is_a_compiler_warm() -> bool {
    STATE.try_lock().is_ok_and(|state| state.as_ref().is_some_and(|state| state.host.is_some()))
}

impl Builder<'_> {
    /// Has the next idle time start a compiler that could build these sources, if their language has one.
    pub fn wish_for_a_warm_compiler(&self, sources: &Sources) {
        if let Some(order) = self.order_for(sources)
            && let Some(state) = sync::lock(&STATE).as_mut()
        {
            state.wanted = Some(order);
        }
    }

    /// Works like `compile`, but returns `None` if no warm compiler gave a clear result.
    pub fn compile_warm(&self, sources: &Sources, folder: &Path) -> Option<Result<(), NotBuilt>> {
        let identity = self.order_for(sources)?.identity;
        let mut args = self.toolchain.compile_command(sources, "")?.words.split_off(1);
        args.retain(|word| ![b"-J", b"-D"].iter().any(|for_java| word.as_encoded_bytes().starts_with(*for_java)));
        let mut state = sync::lock(&STATE);
        let state = state.as_mut()?;
        let host = state.host.as_mut().filter(|host| host.identity == identity)?;
        if !host.is_ready {
            match host.resident.reply(Duration::ZERO, &Cancel::default()) {
                Ok(_) => host.is_ready = true,
                Err(RecvTimeoutError::Timeout) => return None,
                Err(RecvTimeoutError::Disconnected) => {
                    (state.host, state.hopeless) = (None, Some(identity));
                    return None;
                }
            }
        }
        let built = host.build(&args, sources, folder, self.time_limit);
        debug!("the warm compiler {}", if built.is_some() { "gave a result" } else { "failed" });
        state.host.take_if(|_| built.is_none());
        built
    }

    fn order_for(&self, sources: &Sources) -> Option<Order> {
        let (toolchain, sandbox) = (self.toolchain, &self.compiler.sandbox);
        let is_kotlinc = toolchain.compiler.as_ref().is_some_and(|tool| files::stem_of(&tool.path) == "kotlinc");
        if !is_kotlinc || toolchain.language.warm == WarmHost::None || !sources.read_in_place.is_empty() {
            return None;
        }
        let probe = Sources::of_text(&toolchain.language.probe, &toolchain.language);
        let command = toolchain.compile_command(&probe, "")?;
        let identity = Key::new("warm compiler").add_hash(toolchain.identity()).add_data(&(&command, sandbox)).finish();
        Some(Order { identity, command, probe, sandbox: sandbox.clone() })
    }
}

impl Host {
    fn start(Order { identity, mut command, probe, sandbox }: Order) -> Result<Self> {
        // The cache's temporary folders are removed at the end of each round.
        let mut runner = Runner::new(&sandbox, tempfile::tempdir().trying_to("make a temporary folder")?)?;
        let folder = runner.clear_scratch_folder()?;
        probe.write_into(&folder)?;
        files::write_with_parents(&folder.join("KotlinHost.java"), include_bytes!("KotlinHost.java"))?;
        command.words.extend(JVM_FLAGS.map(OsString::from));
        command.arg("-JKotlinHost.java");
        let kill_limits = KillLimits { memory: MAX_MEMORY, ..compiler_limits(KillLimits::ENDLESS) };
        let resident = Resident::start(runner, Job { command: &command, kill_limits, folder: &folder })?;
        Ok(Self { identity, resident, is_ready: false })
    }

    /// A build that is no longer needed is not stopped, since that would cost the host.
    fn build(
        &mut self,
        args: &[OsString],
        sources: &Sources,
        destination: &Path,
        time_limit: Duration,
    ) -> Option<Result<(), NotBuilt>> {
        let folder = self.resident.clear_folder().ok()?;
        sources.write_into(&folder).ok()?;
        self.resident.request(args)?;
        let status = self.resident.reply(time_limit, &Cancel::default()).ok()?;
        let messages = folder.join(MESSAGES_FILE);
        let failure = BuildFailure::of(files::start_of(&messages, MAX_CAPTURED_BYTES));
        match status.trim() {
            "0" => fs::remove_file(messages).ok().map(|()| Ok(copy_files(&folder, destination)?)),
            "1" if failure.kind == BuildFailureKind::InSource => Some(Err(NotBuilt::Refused(failure))),
            _ => None,
        }
    }
}

fn copy_files(from: &Path, to: &Path) -> Result<()> {
    for entry in files::sorted_walk(from).into_iter().filter(|entry| entry.file_type().is_file()) {
        let copy = to.join(entry.path().strip_prefix(from).unwrap_or(entry.path()));
        files::write_with_parents(&copy, &fs::read(entry.path()).on_path("read", entry.path())?)?;
    }
    Ok(())
}
