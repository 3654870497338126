//! Finds problems on disk and reads each into a `Problem`, so that no later code depends on its format.
//!
//! The `Loader` works in two steps. It first finds a `ProblemLocation`, which is a path and the format of what is
//! there, and then reads it. A problem may be a folder with a `problem.toml`, a package (a problem in another tool's
//! format, see `formats`), a file of the CPH editor extension, or just a folder of tests.
//!
//! The settings are read here too. A workspace is a folder that holds `problems/` or `grader.toml`. A library is a
//! further folder of problems that the settings name. A profile is a named set of languages and judging rules, such as
//! `boj`.

pub mod archive;
pub mod bundled;
mod choose;
pub mod companion;
pub mod contest;
mod converted;
mod course_rules;
mod cph;
mod cph_files;
mod discover;
mod drivers;
mod formats;
mod generated;
mod groups;
mod ignored;
mod input;
mod loader;
mod location;
pub mod lock;
pub mod naming;
mod other_tests;
mod overrides;
mod problem_toml;
mod profiles;
mod programs;
mod referees;
mod refusals;
#[cfg(test)]
mod schema;
mod settings;
mod shared_folder;
mod side_files;
mod side_settings;
mod solutions;
mod takeover;
mod test_files;
mod test_names;
#[cfg(test)]
mod tests;
pub mod toml_file;
pub mod toml_types;
mod toml_values;
mod unused_files;
pub mod walk;
mod workspace;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use self::choose::at_most_one;
pub use self::loader::Loader;
use self::location::LocationKind;
pub use self::location::ProblemLocation;
pub use self::overrides::Overrides;
pub use self::settings::Settings;
pub use self::side_files::{SideFile, SideFiles};
pub use self::toml_file::{FORMAT_VERSION, METADATA_LIMIT};
pub use self::workspace::{is_workspace, problems_folder_in, workspace_file, workspace_of};
use crate::base::{Diagnostic, Diagnostics, Result, files, text};
use crate::model::{Problem, ProblemSummary};

/// Fewer are not worth a thread.
const MIN_PROBLEMS_PER_THREAD: usize = 50;

impl<'a> Loader<'a> {
    /// Loads every problem under `paths`. One that cannot be read gets a diagnostic, and the others are still loaded.
    pub fn load_all(&self, paths: &[PathBuf]) -> Vec<Problem> {
        self.load_each(self.locations_in(paths))
    }

    pub fn summaries(&self, paths: &[PathBuf]) -> Vec<ProblemSummary> {
        self.load_each(self.locations_in(paths))
    }

    /// Works like `load_all`, but skips the problems inside `excluded`, a folder of other people's files, unless one of
    /// the `paths` points into that folder.
    pub fn load_outside(&self, paths: &[PathBuf], excluded: &[&Path]) -> Vec<Problem> {
        let is_hidden_by = |location: &ProblemLocation, excluded: &Path| {
            let asks_for_it =
                |path: &PathBuf| files::is_inside(&location.folder, path) && !files::is_inside(excluded, path);
            files::is_inside(&location.folder, excluded) && !paths.iter().any(asks_for_it)
        };
        let mut locations = self.locations_in(paths);
        locations.retain(|location| !excluded.iter().any(|excluded| is_hidden_by(location, excluded)));
        self.load_each(locations)
    }

    /// Returns whether the folder is not in a problem, and has problems under it, as a contest's root does.
    pub fn holds_problems(&self, folder: &Path) -> bool {
        folder.is_dir()
            && ProblemLocation::containing(folder).is_none()
            && !discover::under(folder, &Diagnostics::default()).is_empty()
    }

    fn locations_in(&self, paths: &[PathBuf]) -> Vec<ProblemLocation> {
        let mut locations: Vec<ProblemLocation> = Vec::new();
        for path in paths.iter().map(|path| files::absolute(path)) {
            let mut found =
                self.locations_under(&path).map_err(|error| self.diagnostics.push(error)).unwrap_or_default();
            found.retain(|location| !locations.contains(location));
            locations.extend(found);
        }
        locations
    }

    /// `T` is what the caller wants to keep of each problem.
    fn load_each<T: From<Problem> + Send>(&self, mut locations: Vec<ProblemLocation>) -> Vec<T> {
        self.drop_duplicate_ids(&mut locations);
        // Each thread collects its own diagnostics, so that their order stays that of the problems.
        let load_part = |locations: &[ProblemLocation]| {
            let diagnostics = Diagnostics::default();
            let loader = Loader::new(self.cache, self.settings, self.overrides.clone(), &diagnostics);
            let load = |location| loader.load(location).map_err(|error| diagnostics.push(error)).ok();
            let problems: Vec<T> = locations.iter().filter_map(load).map(T::from).collect();
            (problems, diagnostics.since(0))
        };
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        let part_size = locations.len().div_ceil(threads).max(MIN_PROBLEMS_PER_THREAD);
        std::thread::scope(|scope| {
            let parts: Vec<_> = locations.chunks(part_size).map(|part| scope.spawn(move || load_part(part))).collect();
            let mut all = Vec::with_capacity(locations.len());
            for part in parts {
                let (problems, diagnostics) = part.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                all.extend(problems);
                self.diagnostics.extend(diagnostics);
            }
            all
        })
    }

    /// For a problem that is only being looked at: what is wrong with it is not reported.
    fn load_quietly(&self, location: &ProblemLocation) -> Result<Problem> {
        Loader::new(self.cache, self.settings, Overrides::default(), &Diagnostics::default()).load(location)
    }

    /// Reads the problem at `location`, and applies the command line's overrides to it.
    pub fn load(&self, location: &ProblemLocation) -> Result<Problem> {
        let workspace_settings = self.workspace_settings(&location.folder)?;
        let settings = workspace_settings.as_deref().unwrap_or(self.settings);
        let mut side_files = location.side_files.clone();
        let mut problem = match &location.format {
            LocationKind::Own(file) => problem_toml::load(self, file, settings)?,
            LocationKind::Package(format) => {
                Problem { id: location.id(), ..format.load(self, &location.folder, settings)? }
            }
            LocationKind::ZippedPackage => {
                let folder = archive::unpack(self.cache, &location.folder)?;
                let format = formats::PackageFormat::of(&files::children(&folder));
                let error = Diagnostic::error("this zip does not hold exactly one package").help("unpack it");
                let format = format.ok_or_else(|| error.in_file(&location.folder))?;
                Problem { id: location.id(), source: location.folder.clone(), ..format.load(self, &folder, settings)? }
            }
            LocationKind::Cph(source) => {
                let mut problem = cph::load(self, &location.folder, settings)?;
                source.iter().try_for_each(|source| self.add_tests_beside(source, &mut problem))?;
                problem
            }
            LocationKind::CargoCompete => formats::cargo_compete::load(self, &location.folder, settings)?,
            LocationKind::Tests { depth, beside, around } => {
                let mut problem = Problem::new(&location.folder, &location.folder, settings.default_profile());
                problem.run.profile = settings.usual_profile();
                problem.data.lock = lock::read(&location.folder)?;
                let nothing = &ignored::Ignored::default();
                test_files::find(self, &location.folder, *depth, nothing)?.add_to(&mut problem, self.diagnostics);
                if let Some((folder, surroundings)) = around {
                    self.add_other_tests(&mut problem, (folder, *surroundings), *depth, nothing)?;
                }
                problem.sort_tests();
                if let Some(source) = beside {
                    shared_folder::keep_own_tests(source, &mut problem, self.diagnostics);
                    side_files.add_borrowed(source, &problem);
                    self.add_tests_named_after(source, &mut problem)?;
                }
                problem
            }
        };
        self.add_side_files(&side_files, &mut problem)?;
        if matches!(location.format, LocationKind::Tests { .. }) {
            problem.set_aside_unanswered();
        }
        self.overrides.apply(&mut problem)?;
        // A package has already derived its profile from the one that was asked for.
        let is_package = matches!(location.format, LocationKind::Package(_) | LocationKind::ZippedPackage);
        if !is_package && let Some(name) = &self.overrides.profile {
            let drivers = problem.run.profile.additions.drivers.clone();
            problem.run.profile = settings.profile(name).map_err(Diagnostic::error)?;
            drivers::set(&mut problem, drivers);
        }
        self.overrides.define_macros(&mut problem);
        overrides::check_comparison(&problem, self.diagnostics)?;
        Ok(problem)
    }

    /// Finds the problems at or under `path`, or else the problem that contains it.
    fn locations_under(&self, path: &Path) -> Result<Vec<ProblemLocation>> {
        if !path.exists() {
            let error = Diagnostic::error("there is no such folder").in_file(path);
            return Err(error.help("give the path of a problem, or of a folder with problems in it").into());
        }
        let found = match ProblemLocation::named_by(path) {
            Some(location) => vec![location],
            None if path.is_file() => Vec::new(),
            None => discover::under(path, self.diagnostics),
        };
        if !found.is_empty() {
            return Ok(found);
        }
        let (message, help) = if files::extension_of(path) == "zip" {
            // If the zip cannot even be unpacked, that is the error to report.
            archive::unpack(self.cache, path)?;
            ("this zip holds no package", "a package has problem.yaml or problem.xml at its top")
        } else if path.is_file() {
            ("this is a file, not a folder of problems", "to judge a submission, use `grader test FILE`")
        } else if let Some(location) = ProblemLocation::containing(path) {
            return Ok(vec![location]);
        } else {
            (
                "no problems were found here",
                "a problem is a folder with a problem.toml, or a package of a known format; `grader init DIR` writes \
                 examples, and `grader test FILE -p FOLDER` needs only tests",
            )
        };
        Err(Diagnostic::error(message).in_file(path).help(help).into())
    }

    /// Problems that share an id would share their tests and their rows in a report, so all of them are refused.
    fn drop_duplicate_ids(&self, locations: &mut Vec<ProblemLocation>) {
        let mut by_id: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
        for location in locations.iter() {
            by_id.entry(location.id()).or_default().push(location.folder.clone());
        }
        for (id, folders) in by_id.iter().filter(|(_, folders)| folders.len() > 1) {
            let places = text::list(folders.iter().map(|folder| files::display_path(folder)));
            let error = Diagnostic::error(format!("more than one problem has the id `{id}`: {places}"));
            let help = "a problem's id is its folder's name: rename one, or give their paths one at a time";
            self.diagnostics.push(error.in_file(&folders[1]).help(help));
        }
        locations.retain(|location| by_id[&location.id()].len() == 1);
    }
}
