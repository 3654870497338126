//! Finds the problems under a folder.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, FileType};
use std::path::{Path, PathBuf};

use super::{ProblemLocation, walk};
use crate::base::{Diagnostic, Diagnostics, files, text};

/// The problems are in natural order of path. One that several links lead to is listed once.
pub fn under(root: &Path, diagnostics: &Diagnostics) -> Vec<ProblemLocation> {
    let mut search = Discovery { diagnostics, locations: Vec::new(), seen: HashSet::new() };
    search.visit(root, dunce::canonicalize(root).unwrap_or_else(|_| root.to_owned()));
    search.locations
}

struct Discovery<'a> {
    diagnostics: &'a Diagnostics,
    locations: Vec<ProblemLocation>,
    /// With links resolved.
    seen: HashSet<PathBuf>,
}

impl Discovery<'_> {
    /// `real_folder` is `folder` with links resolved. The inside of a problem is not searched.
    fn visit(&mut self, folder: &Path, real_folder: PathBuf) {
        if !self.seen.insert(real_folder.clone()) {
            return;
        } else if let Some(location) = ProblemLocation::at(folder) {
            debug!("found a problem in {}, of the format {:?}", folder.display(), location.format);
            return self.locations.push(location);
        }
        let has_problems_folder = super::problems_folder_in(folder).is_some();
        let listed = fs::read_dir(folder).and_then(|entries| {
            entries.map(|entry| entry.and_then(|entry| Ok((entry.file_name(), entry.file_type()?)))).collect()
        });
        let mut entries: Vec<(OsString, FileType)> = listed.unwrap_or_else(|error| {
            self.diagnostics.push(walk::unreadable_folder_error(folder, &error));
            Vec::new()
        });
        // In a folder that has a `problems/`, nothing else is searched.
        entries.retain(|(name, _)| !walk::is_hidden_name(name) && (!has_problems_folder || name == "problems"));
        entries.sort_by(|a, b| text::natural_order(&a.0.to_string_lossy(), &b.0.to_string_lossy()));
        let is_listed = |path: &Path| entries.iter().any(|(name, _)| path.ends_with(name));
        let is_among_problems = || {
            folder.ends_with("problems")
                || entries.iter().any(|(name, _)| ProblemLocation::at(&folder.join(name)).is_some())
        };
        for (name, kind) in &entries {
            let path = &folder.join(name);
            let real_path =
                if kind.is_symlink() { dunce::canonicalize(path).ok() } else { Some(real_folder.join(name)) };
            let is_sibling = |target: &Path| target.parent() == Some(&real_folder) && is_listed(target);
            match real_path {
                None => {
                    let fault = Diagnostic::error("this link leads nowhere").in_file(path);
                    let may_be_a_problem = is_among_problems() && ["", "zip"].contains(&&*files::extension_of(path));
                    self.diagnostics.push(match may_be_a_problem {
                        true => fault.help("restore the problem that it leads to, or delete the link"),
                        false => fault.into_warning(),
                    });
                }
                // A link to an entry of the same folder is skipped, so that the problem is found under its real name.
                Some(real_path) if kind.is_symlink() && is_sibling(&real_path) => {}
                Some(real_path) if kind.is_symlink() && real_folder.starts_with(&real_path) => {
                    self.diagnostics.push(walk::link_loop_warning(path))
                }
                Some(_) if !(kind.is_dir() || (kind.is_symlink() && path.is_dir())) => {
                    self.locations.extend(ProblemLocation::in_zip(path))
                }
                Some(_) if walk::is_build_folder(path) => {}
                Some(real_path) => {
                    let (found_before, is_new) = (self.locations.len(), !self.seen.contains(&real_path));
                    self.visit(path, real_path);
                    if is_new && self.locations.len() == found_before && has_tests_folder(path) && is_among_problems() {
                        let error =
                            Diagnostic::error("this folder has tests and no problem.toml, so it would be skipped");
                        let help = "put a problem.toml into it, which may be empty; or move it away from the problems";
                        self.diagnostics.push(error.in_file(path).help(help));
                    }
                }
            }
        }
    }
}

fn has_tests_folder(folder: &Path) -> bool {
    files::files_in(&folder.join("tests")).iter().any(|file| files::extension_of(file) == "in")
}
