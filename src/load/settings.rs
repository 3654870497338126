//! Settings: the built-in languages and profiles, with the user's files laid over them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde::Deserialize;
use toml::{Spanned, Table, Value};

use super::toml_file::{METADATA_LIMIT, TomlFile, scalar};
use crate::cache::Cache;
use crate::error::Result;
use crate::model::{CompareMode, Language, Profile};
use crate::units::Size;
use crate::{files, text};

const BUILT_IN: &str = include_str!("languages.toml");
pub const WORKSPACE_FILE: &str = "grader.toml";

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct SettingsFile {
    version: Option<i64>,
    include: Vec<Spanned<String>>,
    libraries: Vec<Spanned<String>>,
    cache_size: Option<Spanned<Value>>,
    compile_time_limit: Option<Spanned<Value>>,
    languages: BTreeMap<Spanned<String>, Language>,
    profiles: BTreeMap<Spanned<String>, ProfileEntry>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct ProfileEntry {
    compare: CompareMode,
    languages: BTreeMap<Spanned<String>, Language>,
}

#[derive(Clone)]
pub struct Settings {
    /// All the files so far, merged key by key.
    merged: Table,
    pub files: Vec<PathBuf>,
    /// The languages that the user's files mention, latest first.
    preferred: Vec<String>,
    include: Vec<PathBuf>,
    profiles: Vec<Arc<Profile>>,
    helper_profile: OnceLock<Arc<Profile>>,
    pub libraries: Vec<PathBuf>,
    pub cache_size: Size,
    pub compile_time_limit: Duration,
}

/// The nearest folder upward that holds `problems/` or `grader.toml`.
pub fn workspace_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| is_workspace(folder))
}

pub fn is_workspace(folder: &Path) -> bool {
    folder.join("problems").is_dir() || workspace_file(folder).is_some()
}

pub fn workspace_file(workspace: &Path) -> Option<PathBuf> {
    [WORKSPACE_FILE, "Grader.toml", "GRADER.TOML", "grader.TOML"]
        .iter()
        .map(|name| workspace.join(name))
        .find(|file| file.exists())
}

impl Settings {
    /// The built-in settings and the user's own, before any workspace's.
    pub fn of_user() -> Result<Self> {
        match files::xdg_folder("XDG_CONFIG_HOME", ".config").map(|folder| folder.join("grader/config.toml")) {
            Some(file) if file.exists() => Self::built_in().with_file(&file),
            _ => Ok(Self::built_in()),
        }
    }

    pub(super) fn built_in() -> Self {
        let merged = BUILT_IN.parse().expect("the built-in settings are valid TOML");
        let mut settings = Self {
            merged,
            files: Vec::new(),
            preferred: Vec::new(),
            include: Vec::new(),
            profiles: Vec::new(),
            helper_profile: OnceLock::new(),
            libraries: Vec::new(),
            cache_size: Cache::DEFAULT_SIZE_CAP,
            compile_time_limit: Duration::from_secs(60),
        };
        settings.resolve_profiles().expect("the built-in settings are complete");
        settings
    }

    pub fn with_file(&self, path: &Path) -> Result<Self> {
        self.with(&TomlFile::read(path, METADATA_LIMIT)?)
    }

    pub(super) fn with(&self, file: &TomlFile) -> Result<Self> {
        let parsed: SettingsFile = file.parse_versioned(|parsed: &SettingsFile| parsed.version)?;
        let mut settings = self.clone();
        settings.files.push(file.path.clone());
        merge(&mut settings.merged, file.parse()?);
        settings.preferred.splice(0..0, parsed.languages.keys().map(|name| name.get_ref().clone()));
        for (folders, written) in
            [(&mut settings.include, &parsed.include), (&mut settings.libraries, &parsed.libraries)]
        {
            let found =
                written.iter().map(|folder| file.convert(folder, |name| find_folder(files::parent(&file.path), name)));
            folders.splice(0..0, found.collect::<Result<Vec<_>>>()?);
        }
        if let Some(size) = &parsed.cache_size {
            settings.cache_size = file.convert(size, |size| scalar(size)?.parse())?;
        }
        if let Some(limit) = &parsed.compile_time_limit {
            settings.compile_time_limit = file.convert(limit, |limit| crate::units::parse_duration(&scalar(limit)?))?;
        }
        settings.resolve_profiles().map_err(|(language, fault)| {
            let mut mentions =
                parsed.languages.keys().chain(parsed.profiles.values().flat_map(|profile| profile.languages.keys()));
            let span = mentions.find(|name| *name.get_ref() == language).map_or(0..0, Spanned::span);
            file.error(span, format!("the language `{language}` {fault}"))
        })?;
        Ok(settings)
    }

    pub fn has_read(&self, file: &Path) -> bool {
        self.files.iter().any(|read| read == file)
    }

    pub fn profile(&self, name: &str) -> Result<Arc<Profile>, String> {
        let found = self.profiles.iter().find(|profile| profile.name.eq_ignore_ascii_case(name.trim()));
        found.cloned().ok_or_else(|| {
            format!(
                "`{name}` is not a profile: use one of {}",
                text::list(self.profiles.iter().map(|profile| &profile.name))
            )
        })
    }

    pub fn default_profile(&self) -> Arc<Profile> {
        self.profile("default").expect("settings only add to the built-in profiles")
    }

    pub fn helper_profile(&self) -> Arc<Profile> {
        self.helper_profile.get_or_init(|| Arc::new(self.default_profile().for_helpers(true))).clone()
    }

    /// On failure, gives a language's name and what is wrong with it.
    fn resolve_profiles(&mut self) -> Result<(), (String, String)> {
        let base = section(&self.merged, "languages");
        self.profiles.clear();
        self.helper_profile.take();
        for (name, entry) in section(&self.merged, "profiles") {
            let entry = entry.as_table().cloned().unwrap_or_default();
            let changes = section(&entry, "languages");
            if let Some(unknown) = changes.keys().find(|name| !base.contains_key(*name)) {
                return Err((
                    unknown.clone(),
                    format!("is not defined: add [languages.{unknown}], or use one of {}", text::list(base.keys())),
                ));
            }
            let resolve = |name: &String| {
                resolve_language(name, &base, &changes).map(Arc::new).map_err(|fault| (name.clone(), fault))
            };
            // A language's fault shows in those that are like it too, so it is resolved before them.
            let mut names: Vec<&String> = base.keys().collect();
            names.sort_by_key(|name| base[*name].get("like").is_some());
            let mut languages = names.into_iter().map(resolve).collect::<Result<Vec<_>, _>>()?;
            languages.sort_by_key(|language| {
                (
                    self.preferred.iter().position(|name| *name == language.name).unwrap_or(usize::MAX),
                    language.name.clone(),
                )
            });
            let compare = entry.get("compare").and_then(|mode| mode.clone().try_into().ok()).unwrap_or_default();
            self.profiles.push(Arc::new(Profile {
                name,
                compare,
                languages,
                include: self.include.clone(),
                additions: Default::default(),
            }));
        }
        Ok(())
    }
}

fn resolve_language(name: &str, base: &Table, changes: &Table) -> Result<Language, String> {
    let own = section(base, name);
    let mut table = match own.get("like").and_then(Value::as_str) {
        Some(model) if !base.contains_key(model) => {
            return Err(format!("is like `{model}`, which is not defined: use one of {}", text::list(base.keys())));
        }
        Some(model) => section(base, model),
        None => Table::new(),
    };
    for own_only in ["title", "extensions"] {
        table.remove(own_only);
    }
    merge(&mut table, own);
    merge(&mut table, section(changes, name));
    let mut language: Language = table.try_into().map_err(|error| error.message().to_owned())?;
    language.name = name.to_owned();
    if language.title.is_empty() {
        language.title = name.to_owned();
    }
    for extension in &mut language.extensions {
        *extension = extension.trim_start_matches(['*', '.']).to_lowercase();
    }
    check_language(&language, base)?;
    Ok(language)
}

fn check_language(language: &Language, all: &Table) -> Result<(), String> {
    if language.run.is_empty() {
        let meant = text::closest(&language.name, all.keys().map(String::as_str).filter(|name| *name != language.name));
        let or_rename = meant.map(|meant| format!(", or did you mean `{meant}`?")).unwrap_or_default();
        return Err(format!("has no command to run: add one like run = [\"ruby\", \"{{source}}\"]{or_rename}"));
    }
    if let Some(line) =
        [&language.compile, &language.run].into_iter().find(|words| words.len() == 1 && words[0].contains(" {"))
    {
        return Err(format!("has the command `{}` as one word: list its words one by one", line[0]));
    }
    if let Some(unknown) = language
        .compile
        .iter()
        .chain(&language.run)
        .chain(language.env.values())
        .find_map(|word| text::unknown_placeholder(word, &Language::PLACEHOLDERS))
    {
        return Err(format!(
            "uses the unknown placeholder {{{unknown}}}: there are {}",
            Language::PLACEHOLDERS.join(", ")
        ));
    }
    let factors = [language.time_factor, language.memory_factor]
        .into_iter()
        .flatten()
        .all(|factor| (0.01..=100.0).contains(&factor));
    if !factors || !(0.0..=3600.0).contains(&language.extra_seconds) || !(0.0..=65536.0).contains(&language.extra_mib) {
        return Err("has a bonus out of range: factors are 0.01 to 100, extra_seconds 0 to 3600, extra_mib 0 to 65536"
            .to_owned());
    }
    Ok(())
}

fn find_folder(base: &Path, written: &str) -> Result<PathBuf, String> {
    let (base, relative) = match (written.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => (home, rest),
        _ => (base.to_owned(), written),
    };
    files::find_forgivingly(&base, relative)
        .filter(|folder| folder.is_dir())
        .ok_or_else(|| format!("there is no folder `{written}`: a relative path starts from this file's folder"))
}

fn section(table: &Table, key: &str) -> Table {
    table.get(key).and_then(Value::as_table).cloned().unwrap_or_default()
}

fn merge(base: &mut Table, changes: Table) {
    for (key, value) in changes {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(old)), Value::Table(new)) => merge(old, new),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}
