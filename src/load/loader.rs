//! Holds the state that all the readers of problems share.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::overrides::Overrides;
use super::settings::Settings;
use super::workspace;
use crate::base::{Cache, Diagnostics, Result, files, sync};

/// Finds and reads problems. Warnings, and errors that do not stop the command, go to `diagnostics`.
pub struct Loader<'a> {
    pub cache: &'a Cache,
    pub diagnostics: &'a Diagnostics,
    pub(super) settings: &'a Settings,
    pub(super) overrides: Overrides,
    /// Caches the settings of each workspace that has a settings file of its own.
    pub(super) settings_by_file: Mutex<HashMap<PathBuf, Result<Arc<Settings>>>>,
    /// Caches which settings file applies to each folder of problems.
    pub(super) settings_file_by_folder: Mutex<HashMap<PathBuf, Option<PathBuf>>>,
    /// Caches the `testcases/` folder beside each `problems/` folder.
    pub(super) testcases_by_folder: Mutex<HashMap<PathBuf, Option<PathBuf>>>,
}

impl<'a> Loader<'a> {
    pub fn new(cache: &'a Cache, settings: &'a Settings, overrides: Overrides, diagnostics: &'a Diagnostics) -> Self {
        Self {
            cache,
            diagnostics,
            settings,
            overrides,
            settings_by_file: Mutex::default(),
            settings_file_by_folder: Mutex::default(),
            testcases_by_folder: Mutex::default(),
        }
    }

    pub(super) fn testcases_beside(&self, problems_folder: &Path) -> Option<PathBuf> {
        let find = |problems_folder: &PathBuf| files::find_ignoring_case(files::parent(problems_folder), "testcases");
        sync::lock(&self.testcases_by_folder).entry(problems_folder.to_owned()).or_insert_with_key(find).clone()
    }

    /// Returns the settings with those of the workspace around `folder` added. Returns `None` if there is no such
    /// settings file, if the workspace is untrusted, or if `self.settings` already includes the file.
    pub(super) fn workspace_settings(&self, folder: &Path) -> Result<Option<Arc<Settings>>> {
        let file_above = || {
            sync::lock(&self.settings_file_by_folder)
                .entry(files::parent(folder).to_owned())
                .or_insert_with_key(|problems_folder| Settings::file_near(problems_folder))
                .clone()
        };
        let file = if workspace::is_workspace(folder) { workspace::workspace_file(folder) } else { file_above() };
        let is_wanted =
            |file: &PathBuf| !self.settings.files.contains(file) && self.settings.trusts(files::parent(file));
        let Some(file) = file.filter(is_wanted) else { return Ok(None) };
        sync::lock(&self.settings_by_file)
            .entry(file)
            .or_insert_with_key(|file| self.settings.with_file(file).map(Arc::new))
            .clone()
            .map(Some)
    }
}
