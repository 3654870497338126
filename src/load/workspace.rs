//! Finds the workspace that contains a path, and so the settings that apply to it.

use std::path::{Path, PathBuf};

use super::Settings;
use crate::base::Result;

const WORKSPACE_FILE: &str = "grader.toml";

pub fn workspace_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| is_workspace(folder))
}

pub fn is_workspace(folder: &Path) -> bool {
    problems_folder_in(folder).is_some() || workspace_file(folder).is_some()
}

pub fn workspace_file(workspace: &Path) -> Option<PathBuf> {
    [WORKSPACE_FILE, "Grader.toml", "GRADER.TOML", "grader.TOML"]
        .iter()
        .map(|name| workspace.join(name))
        .find(|file| file.exists())
}

pub fn problems_folder_in(folder: &Path) -> Option<PathBuf> {
    Some(folder.join("problems")).filter(|problems_folder| problems_folder.is_dir())
}

impl Settings {
    pub fn file_near(place: &Path) -> Option<PathBuf> {
        workspace_of(place).and_then(workspace_file)
    }

    /// Reads the user's settings, overridden by those of the first workspace that contains one of `places`.
    pub fn near(places: &[&Path]) -> Result<Self> {
        Self::of_user()?.with_workspace_of(places)
    }

    /// Adds the settings of the first trusted workspace that contains one of `places`.
    pub fn with_workspace_of(self, places: &[&Path]) -> Result<Self> {
        let mut folders = places.iter().flat_map(|place| place.ancestors());
        match folders.find(|folder| self.trusts(folder) && is_workspace(folder)).and_then(workspace_file) {
            Some(file) => self.with_file(&file),
            None => Ok(self),
        }
    }

    pub fn trusts(&self, workspace: &Path) -> bool {
        !self.untrusted_workspaces.iter().any(|untrusted| untrusted == workspace)
    }
}
