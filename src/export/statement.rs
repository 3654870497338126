//! Writes a package's statements, from `statement.md` and translations like `statement.ko.md`. LaTeX or PDF is copied.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Export, Judge, Package, latex, markdown, portable_name};
use crate::base::files::{self, Key};
use crate::base::{Diagnostic, Result, Size, text};

const IMAGE_EXTENSIONS: [&str; 4] = ["png", "jpg", "jpeg", "pdf"];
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
        let text = text::decode_with_encoding(&bytes).0.replace("\r\n", "\n").replace('\r', "\n");
        let text = if extension == "tex" { latex::without_comments(&text) } else { markdown::without_comments(&text) };
        match extension.as_str() {
            "pdf" => package.add(format!("{stem}.pdf"), bytes),
            "tex" => {
                for image in images_in_latex(&text, &problem.folder) {
                    package.add(format!("{folder}/{image}"), read(&problem.folder.join(&image))?);
                }
                let heading = if text.contains("\\problemname") { String::new() } else { latex::title(&title) };
                package.add(format!("{stem}.tex"), heading + &text);
            }
            _ => {
                let (heading, body) = markdown::split_title(&text);
                title = heading.filter(|_| language != "en").map_or(title, str::to_owned);
                let mut add_image = |address: &str| {
                    let (path, name) = find_image(address, &paths[0])?;
                    package.add(format!("{folder}/{name}"), read(&path)?);
                    Ok(name)
                };
                let body = markdown::to_latex(body, &mut add_image)?;
                package.add(format!("{stem}.tex"), latex::title(&title) + &body);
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

/// Returns the file of an image in a Markdown statement, and a name for it that both LaTeX and the format allow.
fn find_image(address: &str, statement: &Path) -> Result<(PathBuf, String)> {
    let folder = files::parent(statement);
    let decoded = percent_encoding::percent_decode_str(address).decode_utf8_lossy();
    let found = [address, &decoded].into_iter().find_map(|relative| files::find_ignoring_case(folder, relative));
    let path = found.filter(|path| is_an_image_in(path, folder)).ok_or_else(|| {
        Diagnostic::error(format!("the image {address} cannot go into the package"))
            .in_file(statement)
            .help("put it in the problem's folder, as a PNG, JPEG or PDF file")
    })?;
    let stem = path.strip_prefix(folder).unwrap_or(&path).with_extension("").to_string_lossy().into_owned();
    let mut name = portable_name(&stem);
    // Two names may differ only in characters that are replaced.
    if name != stem {
        name += &format!("-{}", &Key::new("image").add(files::with_slashes(stem)).finish().to_string()[..6]);
    }
    name += &format!(".{}", files::extension_of(&path));
    Ok((path, name))
}

fn is_an_image_in(path: &Path, folder: &Path) -> bool {
    path.is_file() && IMAGE_EXTENSIONS.contains(&files::extension_of(path).as_str()) && files::is_inside(path, folder)
}

/// Lists the images that a statement in LaTeX includes, relative to its folder.
fn images_in_latex(latex: &str, folder: &Path) -> Vec<String> {
    let lines = latex.lines().filter(|line| line.contains("\\includegraphics") || line.contains("\\illustration"));
    let arguments = lines.flat_map(|line| line.split('{').skip(1)).filter_map(|rest| Some(rest.split_once('}')?.0));
    let arguments = arguments.filter(|argument| !argument.contains("..") && Path::new(argument).is_relative());
    // The extension may be left out.
    let with_extensions = |name: &str| {
        let name = name.trim_start_matches("./");
        IMAGE_EXTENSIONS.map(|extension| format!("{name}.{extension}")).into_iter().chain([name.to_owned()])
    };
    arguments.flat_map(with_extensions).filter(|name| is_an_image_in(&folder.join(name), folder)).collect()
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
