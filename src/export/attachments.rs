//! This module writes a package's `attachments` folder, which contestants can download.

use super::{Content, Export, Package, cannot_express};
use crate::error::Result;
use crate::files;
use crate::judge::TestData;

pub fn add(export: &Export<'_>, package: &mut Package) -> Result<()> {
    let problem = export.problem;
    let is_visible = |entry: &walkdir::DirEntry| entry.depth() == 0 || !files::name_of(entry.path()).starts_with('.');
    let entries =
        problem.about.attachments.iter().flat_map(|path| files::walk_through_links(path, usize::MAX, is_visible));
    for file in entries.flatten().map(walkdir::DirEntry::into_path).filter(|path| path.is_file()) {
        let name = files::name_of(&file);
        let refuse =
            |why: &str, help: &str| Err(cannot_express(problem, &format!("the attachment {name}, {why}"), help));
        if !files::is_inside(&file, &problem.folder) {
            return refuse("which is outside the problem's folder", "replace the link with a copy");
        } else if !files::has_portable_name(&file) {
            return refuse("because of its name", "use only ASCII letters, digits, `_`, `.` and `-`");
        }
        // The format allows no folders here.
        if package.files.insert(format!("attachments/{name}"), Content::Data(TestData::File(file))).is_some() {
            return refuse("because two have that name", "rename one of them");
        }
    }
    Ok(())
}
