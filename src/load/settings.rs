//! Reads the settings: the built-in ones, overridden by the user's `config.toml` and a workspace's `grader.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde::Deserialize;
use toml::{Table, Value};

use super::profiles;
use super::toml_file::{METADATA_LIMIT, TomlFile};
use super::toml_types::{Spanned, scalar};
use crate::base::{Cache, Result, Size, files, text, units};
use crate::model::{CompareMode, Language, Profile};

const BUILT_IN: &str = include_str!("languages.toml");

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct SettingsFile {
    version: Option<i64>,
    include: Vec<Spanned<String>>,
    libraries: Vec<Spanned<String>>,
    readable: Vec<Spanned<String>>,
    profile: Option<Spanned<String>>,
    template: Option<String>,
    cache_size: Option<Spanned<Value>>,
    compile_time_limit: Option<Spanned<Value>>,
    languages: BTreeMap<Spanned<String>, Language>,
    profiles: BTreeMap<Spanned<String>, ProfileEntry>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct ProfileEntry {
    compare: CompareMode,
    ignore_case: bool,
    ignore_case_of_yes_no: bool,
    runs_windows: bool,
    languages: BTreeMap<Spanned<String>, Language>,
}

#[derive(Clone)]
pub struct Settings {
    /// The tables of all the files read so far, merged key by key.
    merged: Table,
    pub files: Vec<PathBuf>,
    /// The languages in the `[languages]` tables of the user's files, the latest file first. They take priority when
    /// several languages share a file extension.
    preferred: Vec<String>,
    include: Vec<PathBuf>,
    /// A command rarely needs more than one profile, so each is built when it is first used.
    profiles: BTreeMap<String, OnceLock<Arc<Profile>>>,
    /// The profile that the user has chosen for every problem that names none.
    pub chosen_profile: Option<String>,
    /// `grader listen` starts each solution as a copy of this file. It has not been checked to exist.
    pub template: Option<PathBuf>,
    helper_profile: OnceLock<Arc<Profile>>,
    /// The workspaces that came with someone else's submission. Their settings are ignored, and their problems are not
    /// looked up by id or alias.
    pub untrusted_workspaces: Vec<PathBuf>,
    /// Further folders in which problems are looked up by id or alias.
    pub libraries: Vec<PathBuf>,
    /// The sandbox lets programs read these folders.
    pub readable: Vec<PathBuf>,
    pub cache_size: Size,
    pub compile_time_limit: Duration,
}

impl Settings {
    /// Reads the built-in settings and the user's `config.toml`, without any workspace's settings.
    pub fn of_user() -> Result<Self> {
        match file_of_user() {
            Some(file) if file.exists() => Self::built_in().with_file(&file),
            _ => Ok(Self::built_in()),
        }
    }

    pub fn built_in() -> Self {
        let merged = BUILT_IN.parse().expect("the built-in settings are valid TOML");
        let mut settings = Self {
            merged,
            files: Vec::new(),
            preferred: Vec::new(),
            include: Vec::new(),
            profiles: BTreeMap::new(),
            chosen_profile: None,
            template: None,
            helper_profile: OnceLock::new(),
            untrusted_workspaces: Vec::new(),
            libraries: Vec::new(),
            readable: Vec::new(),
            cache_size: Cache::DEFAULT_SIZE_CAP,
            compile_time_limit: Language::DEFAULT_BUILD_TIME,
        };
        settings.forget_profiles();
        settings
    }

    pub fn with_file(&self, path: &Path) -> Result<Self> {
        self.with(&TomlFile::read(path, METADATA_LIMIT)?)
    }

    pub(super) fn with(&self, file: &TomlFile) -> Result<Self> {
        let parsed: SettingsFile = file.parse_versioned(|parsed: &SettingsFile| parsed.version)?;
        let mut settings = self.clone();
        settings.files.push(file.path.clone());
        if let Some(first) = parsed.readable.first().filter(|_| file_of_user().as_ref() != Some(&file.path)) {
            let error = file.error(first.span(), "`readable` cannot be set here, since a workspace may be anyone's");
            return Err(error.help(format!("put it in {}", file_of_user().unwrap_or_default().display())).into());
        }
        profiles::add_settings(&mut settings.merged, file.parse()?);
        settings.preferred.splice(0..0, parsed.languages.keys().map(|name| name.get_ref().clone()));
        for (folders, written) in [
            (&mut settings.include, &parsed.include),
            (&mut settings.libraries, &parsed.libraries),
            (&mut settings.readable, &parsed.readable),
        ] {
            let found =
                written.iter().map(|folder| file.convert(folder, |name| find_folder(files::parent(&file.path), name)));
            folders.splice(0..0, found.collect::<Result<Vec<_>>>()?);
        }
        let cache_size = file.optional(&parsed.cache_size, |size| scalar(size)?.parse())?;
        settings.cache_size = cache_size.unwrap_or(self.cache_size);
        let time_limit = file.optional(&parsed.compile_time_limit, |limit| units::parse_duration(&scalar(limit)?))?;
        settings.compile_time_limit = time_limit.unwrap_or(self.compile_time_limit);
        if let Some(written) = &parsed.template {
            let (base, relative) = split_home(files::parent(&file.path), written);
            settings.template = Some(files::find_ignoring_case(&base, relative).unwrap_or_else(|| base.join(relative)));
        }
        settings.forget_profiles();
        // The built-in profiles are known to be sound, so they need checking only if the file changes some language.
        let changes_languages = !parsed.languages.is_empty() || !parsed.profiles.is_empty();
        let mut to_check = settings.profiles.keys().filter(|_| changes_languages);
        to_check.try_for_each(|name| settings.build_profile(name).map(drop)).map_err(|(language, fault)| {
            // The error points at the language's name, if this file mentions it.
            let mut mentions =
                parsed.languages.keys().chain(parsed.profiles.values().flat_map(|profile| profile.languages.keys()));
            let span = mentions.find(|name| *name.get_ref() == language).map_or(0..0, Spanned::span);
            file.error(span, format!("the language `{language}` {fault}"))
        })?;
        if let Some(name) = &parsed.profile {
            settings.chosen_profile = Some(file.convert(name, |name| settings.profile(name))?.name.clone());
        }
        Ok(settings)
    }

    fn forget_profiles(&mut self) {
        let names = profiles::section(&self.merged, "profiles").keys();
        self.profiles = names.map(|name| (name.clone(), OnceLock::new())).collect();
        self.helper_profile.take();
    }

    fn build_profile(&self, name: &str) -> Result<Arc<Profile>, (String, String)> {
        profiles::resolve(name, &self.merged, &self.preferred, &self.include)
    }

    pub fn profile(&self, name: &str) -> Result<Arc<Profile>, String> {
        let found = self.profiles.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
        let (name, profile) = found
            .ok_or_else(|| format!("`{name}` is not a profile: use one of {}", text::list(self.profiles.keys())))?;
        Ok(profile.get_or_init(|| self.build_profile(name).expect("it was checked when its file was read")).clone())
    }

    pub fn usual_profile(&self) -> Arc<Profile> {
        self.chosen_profile.as_ref().and_then(|name| self.profile(name).ok()).unwrap_or_else(|| self.default_profile())
    }

    pub fn default_profile(&self) -> Arc<Profile> {
        self.profile("default").expect("settings only add to the built-in profiles")
    }

    /// Returns the profile for building a problem's own tools, such as its checker, validators and generators.
    pub fn helper_profile(&self) -> Arc<Profile> {
        self.helper_profile.get_or_init(|| Arc::new(self.default_profile().for_helpers(true))).clone()
    }
}

fn file_of_user() -> Option<PathBuf> {
    Some(crate::base::platform::config_home()?.join("grader/config.toml"))
}

/// Returns the folder from which a path in a settings file starts, and the rest of that path. A relative path starts
/// from `base`, and `~/` is the home folder.
fn split_home<'a>(base: &Path, written: &'a str) -> (PathBuf, &'a str) {
    match (written.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => (home, rest),
        _ => (base.to_owned(), written),
    }
}

fn find_folder(base: &Path, written: &str) -> Result<PathBuf, String> {
    let (base, relative) = split_home(base, written);
    files::find_ignoring_case(&base, relative)
        .filter(|folder| folder.is_dir())
        .ok_or_else(|| format!("there is no folder `{written}`: a relative path starts from this file's folder"))
}
