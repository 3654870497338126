//! Finds the files and folders that results depend on, so that `--watch` can watch them.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use crate::base::{files, platform};
use crate::compile;
use crate::judge::environment::Environment;
use crate::judge::schedule::Submission;
use crate::load::SideFiles;
use crate::model::Program;

/// Returns the paths of the settings, sources, problems and tests behind these submissions, except those in the cache.
pub fn of(environment: &Environment<'_>, submissions: &[Submission]) -> BTreeSet<PathBuf> {
    let mut paths: BTreeSet<PathBuf> = environment.settings.files.iter().cloned().collect();
    for same_problem in submissions.chunk_by(|a, b| Arc::ptr_eq(&a.prepared, &b.prepared)) {
        let problem = &same_problem[0].prepared.problem;
        let mut programs: Vec<&Program> =
            same_problem.iter().map(|submission| &submission.program).chain(problem.own_programs()).collect();
        programs.dedup();
        paths.extend(programs.into_iter().flat_map(|program| compile::files_of(program, &problem.run.profile)));
        for source in same_problem.iter().filter_map(|submission| submission.program.path()) {
            paths.extend(SideFiles::within(source, problem).all().cloned());
        }
        paths.extend(problem.driver_files().cloned());
        let tests = problem.tests.iter().chain(&problem.unanswered);
        let test_files = tests.flat_map(|test| test.input_file.iter().chain(&test.archive).chain([&test.answer_file]));
        for file in test_files.filter(|file| *file != std::path::Path::new(platform::NULL_DEVICE)) {
            paths.extend([file.clone(), files::parent(file).to_owned()]);
        }
        paths.extend([problem.source.clone(), problem.data.folder.clone()]);
    }
    paths.retain(|path| !path.starts_with(environment.cache.root()));
    paths
}
