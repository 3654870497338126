//! Collects all the files of a program, from its main source or its folder, with any that a problem package adds.

use std::path::{Path, PathBuf};

use super::access::FileAccess;
use super::cargo::CargoProject;
use super::imports::AbsolutePaths;
use super::source_finder::SourceFinder;
use super::sources::{Sources, protect_leading_dash};
use crate::base::{Result, files};
use crate::model::Packaging;

impl SourceFinder<'_> {
    /// Collects the source and the files that it imports.
    pub fn find(self, path: &Path, packaging: &Packaging) -> Result<Sources> {
        let language = self.language;
        let extra_folder = self.additions.folder_for(language);
        if path.is_dir() || extra_folder.is_some() {
            return self.find_in_folders(path, extra_folder, packaging);
        }
        let given = [path].into_iter().chain(packaging.other_sources.iter().map(PathBuf::as_path));
        let mut found = given.map(|path| Ok((path.to_owned(), self.read(path)?))).collect::<Result<Vec<_>>>()?;
        let withheld = self.add_imports(&mut found, AbsolutePaths::Skipped)?;
        let (read_in_place, withheld_in_place) = self.files_named_absolutely(&found)?;
        let withheld = withheld_in_place.unwrap_or(withheld);
        let is_a_go_module = self.add_go_packages(&mut found)?;
        // The files keep their places relative to each other, so `../lib.h` is still found.
        let common_root = files::parent(path)
            .ancestors()
            .find(|common_root| found.iter().all(|(file, _)| file.starts_with(common_root)))
            .unwrap_or(Path::new("/"));
        let extension = Some(files::extension_of(path)).filter(|extension| language.extensions.contains(extension));
        let originals = found.iter().map(|(file, _)| file.clone()).collect();
        let files: Vec<_> = found
            .into_iter()
            .map(|(file, bytes)| (file.strip_prefix(common_root).unwrap_or(&file).to_owned(), bytes))
            .collect();
        let other_sources = &files[1..=packaging.other_sources.len()];
        let others = other_sources.iter().map(|(file, _)| protect_leading_dash(file.clone())).collect();
        let withholds_only_private = matches!(self.access, FileAccess::NotPrivate(_));
        let named = Sources::named(files, language, extension);
        let mut sources = Sources { others, originals, withheld, withholds_only_private, read_in_place, ..named };
        if is_a_go_module {
            // Go ignores a go.mod that is directly in TMPDIR.
            let variables = [("GO111MODULE", "on"), ("GOFLAGS", "-buildvcs=false"), ("GOTMPDIR", "."), ("TMPDIR", "")];
            sources.build_variables = variables.map(|(name, value)| (name, value.to_owned())).into();
        }
        if language.extensions.iter().any(|extension| extension == "js") && self.access.allows_packages() {
            sources.node_modules = path.ancestors().map(|folder| folder.join("node_modules")).find(|it| it.is_dir());
        }
        if let Some(project) = CargoProject::containing(path, self.access)? {
            project.apply_to(&mut sources, self.access)?;
        }
        Ok(sources)
    }
}
