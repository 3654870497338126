//! Keeps untrusted settings from being read.
//!
//! A workspace is a folder whose settings file applies to everything inside it (see `load/workspace.rs`). Settings can
//! name commands to run, so under the strict sandbox a workspace around a submission is ignored unless it is evidently
//! the user's own.

use std::path::{Path, PathBuf};

use crate::base::{Cache, Diagnostic, Diagnostics, Result, files};
use crate::events::Reporter;
use crate::exec::SandboxLevel;
use crate::judge::environment::{Environment, Options};
use crate::load::{self, Loader, Overrides, Settings};

impl<'a> Environment<'a> {
    /// Opens the environment without the settings of untrusted workspaces. `asked` is the value of `-p`.
    pub fn for_submissions(
        submissions: &[PathBuf],
        asked: Option<&Path>,
        options: Options,
        reporter: &'a dyn Reporter,
    ) -> Result<Self> {
        let submissions: Vec<PathBuf> = submissions.iter().map(|file| files::absolute(file)).collect();
        let mut settings = Settings::of_user()?;
        let untrusted_submissions = if options.sandbox == SandboxLevel::Strict { &submissions[..] } else { &[] };
        for submission in untrusted_submissions {
            for workspace in submission.ancestors().skip(1).filter(|folder| load::is_workspace(folder)) {
                if belongs_to_user(workspace, submission, asked, &settings)? {
                    break;
                }
                settings.untrusted_workspaces.push(workspace.to_owned());
                reporter.diagnostics().extend(load::workspace_file(workspace).map(|file| {
                    Diagnostic::warning("these settings are not read, because the strict sandbox does not trust settings beside a submission")
                        .in_file(file)
                        .help("if they are yours, put them in the problem's workspace or in your own config.toml")
                }));
            }
        }
        let places: Vec<&Path> =
            [files::working_folder()].into_iter().chain(submissions.first().map(PathBuf::as_path)).collect();
        Self::with_settings(settings.with_workspace_of(&places)?, options, reporter)
    }
}

/// The user shows that a workspace is their own by naming a problem in it, or by working in it. If the submission is
/// directly in the workspace's folder, working there counts only if the problem is inside the workspace too.
fn belongs_to_user(workspace: &Path, submission: &Path, asked: Option<&Path>, settings: &Settings) -> Result<bool> {
    if asked.is_some_and(|path| path.exists() && files::is_inside(path, workspace)) {
        return Ok(true);
    } else if !files::is_inside(files::working_folder(), workspace) {
        return Ok(false);
    } else if files::parent(submission) != workspace {
        return Ok(true);
    }
    let (cache, discarded_diagnostics) = (Cache::open_without_cap()?, Diagnostics::default());
    let loader = Loader::new(&cache, settings, Overrides::default(), &discarded_diagnostics);
    let location = loader.choose(asked, Some(submission));
    Ok(location.is_ok_and(|location| files::is_inside(&location.folder, workspace)))
}
