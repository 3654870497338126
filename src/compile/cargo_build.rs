//! Runs Cargo on a Rust source that rustc alone cannot build. `cargo.rs` prepares the manifest.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::build::Builder;
use super::cargo::MANIFEST;
use super::failure::{BuildFailureKind, NotBuilt};
use super::installation;
use super::sources::{CargoBuild, Sources};
use crate::base::{Context, Diagnostic, Error, Result, files, platform, text};
use crate::exec::Command;

impl Builder<'_> {
    /// Builds the sources in `folder`, and leaves the executable there under the name `program`.
    pub fn build_with_cargo(&mut self, build: &CargoBuild, sources: &Sources, folder: &Path) -> Result<(), NotBuilt> {
        let toolchain = self.toolchain;
        let rustc = toolchain.compiler.as_ref().map(|tool| tool.path.clone()).unwrap_or_default();
        let cargo = Some(rustc.with_file_name("cargo")).filter(|cargo| platform::is_executable(cargo));
        let cargo = cargo.or_else(|| files::find_executable("cargo")).ok_or_else(|| Error::NoToolchain {
            reason: "a Rust program that uses other crates needs cargo, which is not installed".to_owned(),
            remedy: toolchain.language.install.clone(),
        })?;
        // All builds share one target folder, so that a dependency is compiled once. Each program needs its own name.
        let target = self.compiler.cache.tool_folder("cargo")?;
        let name = format!("program_{}", &self.compiler.key_of(toolchain, sources, "").finish().to_string()[..16]);
        let mut manifest = build.manifest.clone();
        let path = sources.main_path().to_string_lossy().into_owned();
        manifest.insert("bin".to_owned(), vec![toml::toml! { name = (name.clone()) path = path }].into());
        files::write_with_parents(&folder.join(MANIFEST), manifest.to_string().as_bytes())?;
        if let Some(lock_file) = &build.lock_file {
            files::write_with_parents(&folder.join("Cargo.lock"), &fs::read(lock_file).on_path("read", lock_file)?)?;
        }
        let mut command = toolchain.compile_command(sources, "").unwrap_or_default();
        command.words = vec![cargo.into()];
        for word in ["rustc", "--bin", &name, "--release", "--offline", "--quiet", "--color", "never", "--target-dir"] {
            command.arg(word);
        }
        command.arg(&target).writable.push(target.clone().into());
        command.env.push(("RUSTC".into(), rustc.into()));
        if let Some(config_file) = &build.config_file {
            command.arg("--config").arg(config_file);
        }
        // The flags define a judge's macros, and on macOS set the size of the stack.
        command.arg("--").words.extend(toolchain.language.compile_flags.iter().map(OsString::from));
        if self.compiler.sandbox.confines_files() {
            self.open_crates(build, folder, &mut command);
        }
        match self.compile(Some(command), sources, folder) {
            Err(NotBuilt::Refused(failure)) if failure.kind == BuildFailureKind::Unexplained => {
                let output_tail = text::last_lines(&text::escape_lines(&failure.output), 8).join("\n");
                let help = format!(
                    "{output_tail}\nthe grader has no network: run `cargo build` once, to get the dependencies"
                );
                let error = Diagnostic::error("cargo cannot build this program").in_file(&sources.originals[0]);
                return Err(Error::from(error.help(help)).into());
            }
            built => built?,
        }
        let built = target.join("release").join(format!("{name}{}", std::env::consts::EXE_SUFFIX));
        fs::rename(&built, super::toolchain::binary_in(folder)).on_path("read", &built)?;
        for file in files::children(&target.join("release/deps")) {
            if files::name_of(&file).starts_with(&name) {
                let _ = fs::remove_file(file);
            }
        }
        Ok(())
    }

    /// Lets Cargo read its settings and the crates that the program depends on.
    fn open_crates(&self, build: &CargoBuild, folder: &Path, command: &mut Command) {
        let above = folder.ancestors().flat_map(|it| [".cargo/config.toml", ".cargo/config"].map(|name| it.join(name)));
        let settings: Vec<PathBuf> = above.chain(build.config_file.clone()).filter(|file| file.is_file()).collect();
        for file in &settings {
            let table: toml::Table = fs::read_to_string(file).ok().and_then(|it| it.parse().ok()).unwrap_or_default();
            let sources = table.get("source").and_then(toml::Value::as_table).into_iter().flat_map(toml::Table::values);
            for vendored in sources.filter_map(|source| source.get("directory")?.as_str()) {
                self.compiler.private.open_library(&files::parent(files::parent(file)).join(vendored), command);
            }
        }
        for path in &build.local_crates {
            self.compiler.private.open_library(path, command);
            // A crate often takes its documentation from there.
            command.readable.extend(Some(path.join("README.md")).filter(|it| !it.is_symlink()).map(OsString::from));
        }
        command.readable.extend(settings.into_iter().chain(installation::files_of_cargo()).map(OsString::from));
    }
}
