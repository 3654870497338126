//! Decides how to build a Rust source that belongs to a Cargo project.
//!
//! A source is built by rustc, in the project's edition, unless it needs Cargo for another crate, a default feature or
//! a build script. Cargo then builds it offline, from a generated manifest that names the same dependencies (see
//! `cargo_build.rs`). Nothing is written into the user's project.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::access::FileAccess;
use super::code_files::nearest;
use super::sources::{CargoBuild, Sources};
use crate::base::files::{self, Key};
use crate::base::{Diagnostic, Result, text};
use crate::model::Language;

pub const MANIFEST: &str = "Cargo.toml";
/// Cargo assumes this edition when a manifest names none.
const DEFAULT_EDITION: &str = "2015";

/// A parsed `Cargo.toml`, and the folder that its paths are relative to.
#[derive(Clone)]
pub struct CargoProject {
    folder: PathBuf,
    manifest: Table,
}

impl CargoProject {
    /// Finds the project that `source` is a target of. A file that is merely somewhere under a project has none.
    pub fn containing(source: &Path, access: FileAccess<'_>) -> Result<Option<Self>> {
        let file = (files::extension_of(source) == "rs").then(|| nearest(source, MANIFEST)).flatten();
        let may_read = |file: &PathBuf| matches!(access, FileAccess::HeadersBesideIt) || access.allows(source, file);
        let Some(file) = file.filter(may_read) else { return Ok(None) };
        let is_in_usual_place =
            ["src", "examples"].iter().any(|name| source.starts_with(files::parent(&file).join(name)));
        let project = match Self::read(&file) {
            // A broken manifest is ignored if the source may have nothing to do with it. So is a student's (`Within`),
            // which must not count as the problem's fault.
            Err(_) if !is_in_usual_place || matches!(access, FileAccess::Within(_)) => return Ok(None),
            project => project?,
        };
        let listed = ["bin", "example"].into_iter().filter_map(|kind| project.manifest.get(kind)?.as_array()).flatten();
        let mut listed = listed.filter_map(|target| target.get("path")?.as_str());
        let is_target = is_in_usual_place || listed.any(|path| files::absolute(&project.folder.join(path)) == source);
        Ok((is_target && project.manifest.contains_key("package")).then_some(project))
    }

    fn read(file: &Path) -> Result<Self> {
        let text = text::decode(&files::read_limited(file, Language::SOURCE_LIMIT, "manifest")?).unwrap_or_default();
        let manifest = text.parse().map_err(|error: toml::de::Error| {
            Diagnostic::error(format!("this is not valid TOML: {}", error.message())).in_file(file)
        })?;
        Ok(Self { folder: files::parent(file).to_owned(), manifest })
    }

    /// Looks up a nested key, such as `["package", "edition"]`.
    fn get(&self, keys: &[&str]) -> Option<&Value> {
        keys[1..].iter().try_fold(self.manifest.get(keys[0])?, |value, key| value.get(key))
    }

    /// Returns the workspace that this project belongs to, or the project itself if there is none.
    fn workspace(&self) -> Self {
        let mut above = self.folder.ancestors().filter_map(|folder| Self::read(&folder.join(MANIFEST)).ok());
        above.find(|project| project.manifest.contains_key("workspace")).unwrap_or_else(|| self.clone())
    }

    /// Sets the edition, and arranges for Cargo to build the sources if rustc alone cannot. If the program may use no
    /// packages, the crates are recorded as withheld.
    pub fn apply_to(&self, sources: &mut Sources, access: FileAccess<'_>) -> Result<()> {
        let workspace = self.workspace();
        let edition = match self.get(&["package", "edition"]) {
            // A table here is `edition.workspace = true`.
            Some(Value::Table(_)) => workspace.get(&["workspace", "package", "edition"]),
            own => own,
        };
        let edition = edition.and_then(Value::as_str).filter(|year| year.parse::<u16>().is_ok());
        let edition = edition.unwrap_or(DEFAULT_EDITION).to_owned();
        sources.standard = Some(edition.clone());
        sources.originals.push(self.folder.join(MANIFEST));
        for (variable, key) in [("CARGO_PKG_NAME", "name"), ("CARGO_PKG_VERSION", "version")] {
            // A variable is set only if the source names it, so that other sources can still share a cached build.
            let value = self.get(&["package", key]).and_then(Value::as_str).filter(|_| sources.contains_text(variable));
            sources.build_variables.extend(value.map(|value| (variable, value.to_owned())));
        }

        let mut dependencies = self.dependencies("dev-dependencies", &workspace);
        dependencies.extend(self.dependencies("dependencies", &workspace).into_iter().chain(self.own_library()));
        let build_script = Some(self.folder.join("build.rs")).filter(|file| file.is_file());
        let uses_a_crate = dependencies.keys().any(|name| sources.contains_text(&name.replace('-', "_")));
        // Only Cargo turns a project's default features on.
        let uses_a_feature = self.get(&["features", "default"]).is_some() && sources.contains_text("feature");
        if build_script.is_none() && !uses_a_crate && !uses_a_feature {
            return Ok(());
        } else if !access.allows_packages() {
            sources.withheld.extend(dependencies.keys().map(|name| format!("the crate {name}").into()));
            return Ok(());
        }

        let mut local_files: Vec<PathBuf> = build_script.iter().cloned().collect();
        let mut local_crates = Vec::new();
        let patches = workspace.get(&["patch"]).map(|patches| workspace.with_absolute_paths(patches));
        let patches = patches.iter().filter_map(Value::as_table).flat_map(Table::values).filter_map(Value::as_table);
        for table in [&dependencies, &self.dependencies("build-dependencies", &workspace)].into_iter().chain(patches) {
            add_files_of_local_crates(table, &mut local_crates, &mut local_files);
        }
        // Cargo looks above each crate for its workspace.
        let above = local_crates.iter().flat_map(|folder| folder.ancestors().map(|above| above.join(MANIFEST)));
        let manifests: Vec<PathBuf> = above.collect();
        local_crates.extend(manifests.into_iter().chain(build_script.iter().map(|_| self.folder.clone())));
        local_files.sort();
        let mut package = toml::toml! { name = "submission-for-grader" version = "0.0.0" edition = edition };
        package.extend(build_script.map(|file| ("build".to_owned(), file.to_string_lossy().as_ref().into())));
        let mut manifest = toml::toml! { package = package dependencies = dependencies workspace = {} };
        manifest.insert("build-dependencies".to_owned(), self.dependencies("build-dependencies", &workspace).into());
        for (owner, key) in [(self, "features"), (&workspace, "profile"), (&workspace, "patch")] {
            manifest.extend(owner.get(&[key]).map(|value| (key.to_owned(), owner.with_absolute_paths(value))));
        }
        let lock_file = Some(workspace.folder.join("Cargo.lock")).filter(|file| file.is_file());
        let config_file = nearest(&self.folder.join(MANIFEST), ".cargo/config.toml");
        let mut key = Key::new("cargo project");
        key.add(manifest.to_string());
        for file in local_files.iter().chain(&lock_file).chain(&config_file) {
            key.add_path(file).add(files::stamp_of(file));
        }
        sources.originals.extend(local_files);
        sources.cargo = Some(CargoBuild { manifest, lock_file, config_file, local_crates, key: key.finish() });
        Ok(())
    }

    /// Resolves workspace inheritance and makes paths absolute, so that the table means the same in any folder.
    fn dependencies(&self, table: &str, workspace: &Self) -> Table {
        let resolve = |(name, declared): (&String, &Value)| {
            let inherited = declared.get("workspace").and(workspace.get(&["workspace", "dependencies", name]));
            let Some(inherited) = inherited else { return (name.clone(), self.with_absolute_paths(declared)) };
            let mut merged = match workspace.with_absolute_paths(inherited) {
                Value::Table(table) => table,
                version => toml::toml! { version = version },
            };
            for (key, value) in declared.as_table().into_iter().flatten().filter(|(key, _)| *key != "workspace") {
                match (merged.get_mut(key), value) {
                    (Some(Value::Array(features)), Value::Array(more)) => features.extend(more.clone()),
                    _ => drop(merged.insert(key.clone(), value.clone())),
                }
            }
            (name.clone(), merged.into())
        };
        self.get(&[table]).and_then(Value::as_table).into_iter().flatten().map(resolve).collect()
    }

    /// Returns the project's own library as a dependency, if it has one.
    fn own_library(&self) -> Option<(String, Value)> {
        let package = self.get(&["package", "name"])?.as_str()?;
        let name = self.get(&["lib", "name"]).and_then(Value::as_str).unwrap_or(package);
        let exists = self.get(&["lib"]).is_some();
        let path = self.folder.to_string_lossy().into_owned();
        (exists || self.folder.join("src/lib.rs").is_file())
            .then(|| (name.to_owned(), toml::toml! { package = package path = path }.into()))
    }

    /// Makes every `path` in the value's nested tables absolute.
    fn with_absolute_paths(&self, value: &Value) -> Value {
        let entry = |(key, value): (&String, &Value)| match value.as_str().filter(|_| key == "path") {
            Some(path) => (key.clone(), files::absolute(&self.folder.join(path)).to_string_lossy().as_ref().into()),
            None => (key.clone(), self.with_absolute_paths(value)),
        };
        value.as_table().map_or_else(|| value.clone(), |table| table.iter().map(entry).collect::<Table>().into())
    }
}

/// Adds the sources and manifests of path dependencies to `found`, recursively.
fn add_files_of_local_crates(dependencies: &Table, seen: &mut Vec<PathBuf>, found: &mut Vec<PathBuf>) {
    for folder in dependencies.values().filter_map(|dependency| dependency.get("path")?.as_str()).map(PathBuf::from) {
        let Some(project) = CargoProject::read(&folder.join(MANIFEST)).ok().filter(|_| !seen.contains(&folder)) else {
            continue;
        };
        let belongs_to_library = |entry: &walkdir::DirEntry| {
            let name = files::name_of(entry.path());
            entry.depth() == 0 || !(name.starts_with('.') || name == "target" || entry.path().ends_with("src/bin"))
        };
        let entries = files::walk_through_links(&folder, usize::MAX, belongs_to_library).flatten();
        let inside = entries.map(walkdir::DirEntry::into_path);
        let is_code = |file: &PathBuf| {
            file.starts_with(folder.join("src")) || file.ends_with(MANIFEST) || files::extension_of(file) == "rs"
        };
        found.extend(inside.filter(|file| is_code(file) && file.is_file()));
        seen.push(folder);
        add_files_of_local_crates(&project.dependencies("dependencies", &project.workspace()), seen, found);
    }
}
