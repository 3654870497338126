//! A folder to work in, and ways to look at what the grader said.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use serde_json::Value;

pub const SUM_SH: &str = "#!/bin/sh\nread a b\necho $((a + b))\n";
pub const SUM_C: &str =
    "#include <stdio.h>\nint main(void) { int a, b; if (scanf(\"%d %d\", &a, &b) == 2) printf(\"%d\\n\", a + b); }\n";

pub fn binary() -> PathBuf {
    std::env::var_os("GRADER_TEST_BINARY").map_or_else(|| env!("CARGO_BIN_EXE_grader").into(), PathBuf::from)
}

/// Whether a test can go on. Says so if not, past the test harness's capture.
pub fn available(what: &str, present: bool) -> bool {
    assert!(present || std::env::var_os("GRADER_TEST_REQUIRE_ALL").is_none(), "{what} is missing");
    if !present {
        let _ = writeln!(
            std::io::stderr(),
            "skipped in {}: {what} is missing",
            std::thread::current().name().unwrap_or("a test")
        );
    }
    present
}

pub fn has(tool: &str) -> bool {
    let name = if cfg!(windows) && tool == "python3" { "python" } else { tool };
    let is_in = |folder: PathBuf| {
        [std::env::consts::EXE_SUFFIX, ".bat"].iter().any(|end| folder.join(format!("{name}{end}")).is_file())
    };
    available(tool, std::env::split_paths(&std::env::var_os("PATH").unwrap()).any(is_in))
}

pub fn has_sandbox() -> bool {
    static IS_COMPLETE: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        let doctor = Place::new().set("PATH", "").json("doctor", 0);
        column(&doctor["sandbox"], "ok").iter().all(|ok| ok == "true")
    });
    cfg!(native_linux) && available("Landlock or seccomp", *IS_COMPLETE)
}

/// Whether a class can be graded. Where there is no sandbox at all, `Place::command` asks for none.
pub fn can_grade_a_class() -> bool {
    !cfg!(native_linux) || has_sandbox()
}

pub fn has_toolchain_for(file: &str) -> bool {
    match file.rsplit('.').next().unwrap() {
        "c" => has("gcc"),
        "cpp" => has("g++"),
        "rs" => has("rustc"),
        "java" => has("javac"),
        "kt" => has("kotlinc") && has("java"),
        "py" => has("python3"),
        "pypy" => has("pypy3"),
        "go" => has("go"),
        "js" => has("node"),
        "cs" => has("dotnet"),
        _ => true,
    }
}

/// Waits for something that must happen soon. The bound only keeps a broken test from hanging.
pub fn eventually(what: &str, mut happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !happened() {
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub struct Place {
    root: tempfile::TempDir,
    pub env: Vec<(String, String)>,
}

impl Place {
    pub fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir(root.path().join("work")).unwrap();
        // The warning that there is no sandbox is given once for each cache, and has a test of its own.
        if !cfg!(native_linux) {
            fs::create_dir_all(root.path().join("cache/store-v1")).unwrap();
            fs::write(root.path().join("cache/store-v1/sandbox-warning-given"), "").unwrap();
        }
        Self { root, env: Vec::new() }
    }

    /// With one test, `1 2` to `3`, in `tests/`.
    pub fn with_sum_test() -> Self {
        let place = Self::new();
        place.write("tests/1.in", "1 2\n").write("tests/1.out", "3\n");
        place
    }

    /// With that test, a reference solution, and a `problem.toml` that goes on with `toml`.
    pub fn with_sum_problem(toml: &str) -> Self {
        let place = Self::with_sum_test();
        place.write("problem.toml", format!("reference = 'sum'\n{toml}")).write("sum", SUM_SH);
        place
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.path().join("work").join(relative)
    }

    pub fn cache(&self) -> PathBuf {
        self.root.path().join("cache")
    }

    /// A file that starts with `#!` gets its run bit.
    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        if cfg!(unix) && content.as_ref().starts_with(b"#!") {
            // Written by another process: a thread that forks while we held it open would make it unrunnable.
            let mut writer = Command::new("tee")
                .arg(&path)
                .stdin(std::process::Stdio::piped())
                .stdout(std::process::Stdio::null())
                .spawn()
                .unwrap();
            writer.stdin.take().unwrap().write_all(content.as_ref()).unwrap();
            assert!(writer.wait().unwrap().success());
            self.chmod(relative, 0o755);
        } else {
            fs::write(&path, content).unwrap();
        }
        self
    }

    pub fn chmod(&self, relative: &str, mode: u32) {
        #[cfg(unix)]
        fs::set_permissions(self.path(relative), std::os::unix::fs::PermissionsExt::from_mode(mode)).unwrap();
        #[cfg(not(unix))]
        unreachable!("{relative} can have no mode such as {mode} here");
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    pub fn zip(&self, relative: &str, entries: &[(&str, &str)]) {
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for (name, content) in entries {
            zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(content.as_bytes()).unwrap();
        }
        self.write(relative, zip.finish().unwrap().into_inner());
    }

    /// Every file in the working folder, with its content.
    pub fn snapshot(&self) -> Vec<(PathBuf, Vec<u8>)> {
        files_under(&self.path("")).into_iter().map(|path| (path.clone(), fs::read(path).unwrap())).collect()
    }

    pub fn set(&mut self, name: &str, value: impl ToString) -> &mut Self {
        self.env.push((name.to_owned(), value.to_string()));
        self
    }

    /// `line` is split into words as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(binary());
        command.args(shell_words::split(line).unwrap()).current_dir(self.path(""));
        if !cfg!(native_linux) && line.starts_with("class ") && !line.contains("--sandbox") {
            command.args(["--sandbox", "guard"]);
        }
        for name in ["LANG", "LC_ALL", "NO_COLOR", "CLICOLOR_FORCE"] {
            command.env_remove(name);
        }
        #[cfg(unix)]
        with_default_signals(&mut command);
        command
            .env("GRADER_CACHE_DIR", self.cache())
            .env("XDG_CONFIG_HOME", self.root.path().join("config"))
            .env("APPDATA", self.root.path().join("config"))
            .envs(self.env.clone());
        command
    }

    /// Starts a grader that runs until it is interrupted. What it prints goes to one file.
    pub fn start(&self, line: &str) -> Running {
        let log = tempfile::NamedTempFile::new().unwrap();
        let mut command = self.command(line);
        let child = command
            .stdout(log.as_file().try_clone().unwrap())
            .stderr(log.as_file().try_clone().unwrap())
            .spawn()
            .unwrap();
        Running { child, log, read: 0 }
    }

    /// Runs the grader, checks its exit status, and returns all that it printed.
    #[track_caller]
    pub fn run(&self, line: &str, status: i32) -> Said {
        Said::of(&mut self.command(line), status)
    }

    /// Works like `run`, with `input` piped to the grader.
    #[track_caller]
    pub fn run_with_input(&self, line: &str, input: &str, status: i32) -> Said {
        let (reader, mut writer) = std::io::pipe().unwrap();
        let input = input.to_owned();
        std::thread::spawn(move || writer.write_all(input.as_bytes()));
        Said::of(self.command(line).stdin(reader), status)
    }

    #[track_caller]
    pub fn json(&self, line: &str, status: i32) -> Value {
        serde_json::from_slice(&output_of(self.command(line).args(["--format", "json"]), status).stdout).unwrap()
    }

    /// The first result, whatever the exit status.
    #[track_caller]
    pub fn result(&self, line: &str) -> Value {
        let output = self.command(line).args(["--format", "json"]).output().unwrap();
        let document: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(document["results"][0].is_object(), "{line}: {document}");
        document["results"][0].clone()
    }

    #[track_caller]
    pub fn expect(&self, line: &str, verdict: &str) -> Value {
        let result = self.result(line);
        assert_eq!(result["verdict"], verdict, "{line}: {result}");
        result
    }
}

/// `nohup` and a shell's `&` make the tests ignore these signals, and the grader would inherit that.
#[cfg(unix)]
#[allow(unsafe_code)]
fn with_default_signals(command: &mut Command) {
    let reset = || {
        for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM] {
            // SAFETY: The default action is valid for each of these signals.
            unsafe { libc::signal(signal, libc::SIG_DFL) };
        }
        Ok(())
    };
    // SAFETY: `signal` may be called between `fork` and `exec`.
    unsafe { std::os::unix::process::CommandExt::pre_exec(command, reset) };
}

pub struct Running {
    pub child: std::process::Child,
    log: tempfile::NamedTempFile,
    read: usize,
}

impl Running {
    /// What it prints from where the last call stopped, up to and with `text`.
    #[track_caller]
    pub fn until(&mut self, text: &str) -> Said {
        let fresh = || fs::read_to_string(self.log.path()).unwrap().split_off(self.read);
        eventually(&format!("it prints {text:?}"), || fresh().contains(text));
        let said = fresh()[..fresh().find(text).unwrap() + text.len()].to_owned();
        self.read += said.len();
        Said(said)
    }

    #[cfg(unix)]
    pub fn interrupt(&mut self) -> Option<i32> {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.child), rustix::process::Signal::INT)
            .unwrap();
        self.child.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
        if std::thread::panicking() {
            eprintln!("{}", fs::read_to_string(self.log.path()).unwrap_or_default());
        }
    }
}

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.into_path())
        .collect()
}

/// One field of each item in a JSON list.
pub fn column(list: &Value, field: &str) -> Vec<String> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item[field].as_str().map_or_else(|| item[field].to_string(), str::to_owned))
        .collect()
}

#[track_caller]
fn output_of(command: &mut Command, status: i32) -> Output {
    let output = command.output().unwrap();
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert_eq!(output.status.code(), Some(status), "{command:?}\n{stdout}\n{stderr}");
    output
}

pub struct Said(pub String);

impl Said {
    #[track_caller]
    pub fn of(command: &mut Command, status: i32) -> Self {
        let output = output_of(command, status);
        Self(String::from_utf8([&output.stdout[..], &output.stderr].concat()).unwrap())
    }

    #[track_caller]
    pub fn has(&self, text: &str) -> &Self {
        assert!(self.0.contains(text), "{text:?} is not in:\n{}", self.0);
        self
    }

    #[track_caller]
    pub fn lacks(&self, text: &str) -> &Self {
        assert!(!self.0.contains(text), "{text:?} is in:\n{}", self.0);
        self
    }
}

/// The text with measured times and memory masked, and without the padding that depends on them.
pub fn without_measurements(text: &str) -> String {
    let masks = [
        (r"\b\d+ ms\b|\b\d+\.\d\d s\b", "TIME"),
        (r"\b\d+\.\d MiB\b", "MEMORY"),
        (r"(TIME(?: ·)? +)\d+ MiB", "${1}MEMORY"),
        (r#"("(?:cpu_ms|wall_ms|memory_kib)":)[\d.]+"#, "${1}0"),
        (r"(\S)  +", "$1  "),
    ];
    let mask = |text: String, (pattern, with): (&str, &str)| {
        regex_lite::Regex::new(pattern).unwrap().replace_all(&text, with).into_owned()
    };
    masks.into_iter().fold(text.to_owned(), mask)
}
