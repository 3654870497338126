//! Reads Gradescope's export, whose folders have only numbers. A file beside them says whose each is.

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::sites::EntryName;
use crate::base::{Diagnostic, Result, Size};
use crate::class::upload::Upload;
use crate::load::toml_file::read_text;
use crate::model::{Account, Site};

pub const METADATA_FILE: &str = "submission_metadata.yml";

#[derive(Deserialize)]
struct Submission {
    #[serde(rename = ":submitters", alias = "submitters", default)]
    submitters: Vec<Submitter>,
    #[serde(rename = ":created_at", alias = "created_at", default)]
    created_at: Option<String>,
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(rename = ":name", alias = "name")]
    name: String,
    #[serde(rename = ":sid", alias = "sid", default)]
    id: Value,
    #[serde(rename = ":email", alias = "email", default)]
    email: Option<String>,
}

/// Maps the name of each submission's folder to its students, of whom a team has several. The map is empty if `folder`
/// is not Gradescope's.
pub fn students_by_folder(folder: &Path) -> Result<HashMap<String, Vec<EntryName>>> {
    let file = folder.join(METADATA_FILE);
    if !file.is_file() {
        return Ok(HashMap::new());
    }
    // The file also holds the autograder's output for every attempt, so it can be large.
    let text = read_text(&file, Size::mib(64))?;
    let options = serde_saphyr::options! { budget: None };
    let submissions: HashMap<String, Submission> =
        serde_saphyr::from_str_with_options(&text, options).map_err(|error| {
            let message = format!("cannot read Gradescope's list of submissions: {}", error.without_snippet());
            Diagnostic::error(message).in_file(&file).help("export the submissions again")
        })?;
    let students_of = |Submission { submitters, created_at }: Submission| {
        let upload = Upload { time: created_at.and_then(|time| time.parse().ok()), ..Upload::default() };
        let student = |Submitter { name, id, email }: Submitter| {
            let email = email.unwrap_or_default();
            let id = match id {
                Value::String(id) if !id.is_empty() => id,
                Value::Number(id) => id.to_string(),
                _ => email.clone(),
            };
            let account = Account { site: Some(Site::Gradescope), id, email, ..Account::default() };
            EntryName { student: name, account, upload, ..EntryName::default() }
        };
        submitters.into_iter().map(student).collect()
    };
    Ok(submissions.into_iter().map(|(folder, submission)| (folder, students_of(submission))).collect())
}
