//! Reads the key `driver` of `problem.toml`.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::toml_file::TomlFile;
use super::toml_types::{ShortOr, Spanned, scalars};
use crate::base::{Result, files};
use crate::model::{Driver, Problem};
use crate::source::Syntax;

/// A file, a list of them, or a table with one for each language.
pub type DriverEntry = ShortOr<BTreeMap<String, String>>;

pub fn read(file: &TomlFile, entry: &Spanned<DriverEntry>, problem: &mut Problem) -> Result<()> {
    let drivers = file.convert(entry, |entry| drivers_in(entry, problem))?;
    set(problem, drivers);
    Ok(())
}

pub fn set(problem: &mut Problem, drivers: Vec<Driver>) {
    if !drivers.is_empty() {
        Arc::make_mut(&mut problem.run.profile).additions.drivers = drivers;
    }
}

fn drivers_in(entry: &DriverEntry, problem: &Problem) -> Result<Vec<Driver>, String> {
    let written: Vec<(Option<&String>, String)> = match entry {
        ShortOr::Short(names) => scalars(names)?.into_iter().map(|name| (None, name)).collect(),
        ShortOr::Table(table) => table.iter().map(|(language, name)| (Some(language), name.clone())).collect(),
    };
    let profile = &problem.run.profile;
    let names_of_submission = vec!["solution".to_owned(), problem.id.clone(), problem.id.replace('-', "_")];
    let mut drivers: Vec<Driver> = Vec::new();
    for (language, name) in written {
        let file = files::find_ignoring_case(&problem.folder, &name).filter(|path| path.is_file());
        let file =
            file.ok_or_else(|| format!("there is no file `{name}`: the path starts from the problem's folder"))?;
        let own_language =
            profile.language_of(&file).filter(|_| Syntax::of_extension(&files::extension_of(&file)).has_a_grammar());
        let own_language = own_language
            .ok_or_else(|| format!("`{name}` is not in C, C++, Python, Java or Kotlin, as a driver must be"))?;
        let driver = Driver { file, names_of_submission: names_of_submission.clone() };
        if let Some(language) = language
            && !driver.serves(profile.language_named(language)?)
        {
            return Err(format!("`{name}` is in {}, so it cannot be the driver for `{language}`", own_language.title));
        } else if drivers.iter().any(|other| other.serves(own_language)) {
            return Err(format!("there are two drivers in {}: keep one", own_language.title));
        }
        drivers.push(driver);
    }
    if drivers.is_empty() { Err("name a file, as in driver = \"main.c\"".to_owned()) } else { Ok(drivers) }
}
