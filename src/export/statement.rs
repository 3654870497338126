//! This module writes a package's statements, from `statement.md` and its translations such as `statement.ko.md`. A
//! statement in LaTeX or PDF is copied.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::latex::{self, Markdown};
use super::{Export, Judge, Package};
use crate::error::Result;
use crate::units::Size;
use crate::{files, text};

const LARGEST_FILE: Size = Size::mib(64);
/// If a language has several statements, the one with the earliest of these extensions is used.
const EXTENSIONS: [&str; 4] = ["tex", "md", "txt", "pdf"];

/// Returns the languages, with English first, and the title in each.
pub fn add(export: &Export<'_>, package: &mut Package) -> Result<Vec<(String, String)>> {
    let problem = export.problem;
    let own_title = if problem.about.title.is_empty() { &problem.id } else { &problem.about.title };
    let folder = if export.is_legacy() { "problem_statement" } else { "statement" };
    let read = |path: &Path| files::read_limited(path, LARGEST_FILE, "statement");
    let mut titles = Vec::new();
    for (language, paths) in statements_in(&problem.folder) {
        let (stem, mut title) = (format!("{folder}/problem.{language}"), own_title.clone());
        let (extension, bytes) = (files::extension_of(&paths[0]), read(&paths[0])?);
        let text = text::encoding_of(&bytes).decode(&bytes).0.replace("\r\n", "\n");
        match extension.as_str() {
            "pdf" => package.add(format!("{stem}.pdf"), bytes),
            "tex" if text.contains("\\problemname") => package.add(format!("{stem}.tex"), text.as_str()),
            "tex" => package.add(format!("{stem}.tex"), latex::title(&title) + &text),
            _ => {
                let markdown = Markdown::parse(&text);
                title = markdown.title.clone().filter(|_| language != "en").unwrap_or(title);
                let mut images = Vec::new();
                for image in markdown.images() {
                    let path = files::absolute(&problem.folder.join(&image));
                    let suits_latex = ["png", "jpg", "jpeg", "pdf"].contains(&files::extension_of(&path).as_str());
                    if path.is_file() && suits_latex && !image.contains("..") && Path::new(&image).is_relative() {
                        package.add(format!("{folder}/{}", image.trim_start_matches("./")), read(&path)?);
                        images.push(image);
                    } else {
                        let message = format!("the statement's image {image} is left out");
                        export.warn(message, "put it in the problem's folder, as a PNG, JPEG or PDF file");
                    }
                }
                package.add(format!("{stem}.tex"), latex::title(&title) + &markdown.to_latex(&images));
            }
        }
        // DOMjudge shows teams only a finished document at the top of the package.
        if export.request.judge == Judge::Domjudge && titles.is_empty() {
            match paths.iter().find(|path| files::extension_of(path) == "pdf") {
                Some(pdf) => package.add("problem.pdf", read(pdf)?),
                None => package.add("problem.txt", text),
            }
        }
        titles.push((language, title));
    }
    if titles.is_empty() {
        export.warn("the package's statement has only the title", "write statement.md, statement.tex or statement.pdf");
        package.add(format!("{folder}/problem.en.tex"), latex::title(own_title));
        titles.push(("en".to_owned(), own_title.clone()));
    }
    Ok(titles)
}

/// Lists the statements of each language. English comes first, and is the language of a file that names none.
fn statements_in(folder: &Path) -> Vec<(String, Vec<PathBuf>)> {
    let mut found: BTreeMap<(bool, String), Vec<PathBuf>> = BTreeMap::new();
    for extension in EXTENSIONS {
        for path in files::files_in(folder).into_iter().filter(|path| files::extension_of(path) == extension) {
            let language = match files::stem_of(&path).to_lowercase().split('.').collect::<Vec<_>>()[..] {
                ["statement"] => "en".to_owned(),
                ["statement", code] if matches!(code.len(), 2 | 3) => code.to_owned(),
                _ => continue,
            };
            found.entry((language != "en", language)).or_default().push(path);
        }
    }
    found.into_iter().map(|((_, language), paths)| (language, paths)).collect()
}
