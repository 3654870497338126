//! Finds a source's `.prob` file of CPH. Its name is `.SOURCE_HASH.prob`, with the MD5 of the source's full path.

use std::path::{Path, PathBuf};

use md5::{Digest, Md5};

use super::companion::MAX_JSON_SIZE;
use super::toml_file::{METADATA_LIMIT, read_text};
use crate::base::{Diagnostic, Result, files, platform, text};

/// VS Code's settings name the folder for all `.prob` files under this key, if they are not kept beside the sources.
const SAVE_LOCATION: &str = "\"cph.general.saveLocation\"";

pub fn prob_file_of(source: &Path) -> Result<Option<PathBuf>> {
    let own_folders = source.ancestors().skip(1).map(|folder| folder.join(".cph"));
    let own_folders: Vec<PathBuf> = own_folders.filter(|folder| folder.is_dir()).collect();
    let names = hashed_names(source);
    let folders = save_location(source).into_iter().chain(own_folders.iter().cloned());
    let mut exact = folders.flat_map(|folder| names.iter().map(move |name| folder.join(name)));
    if let Some(prob) = exact.find(|prob| prob.is_file()) {
        return Ok(Some(prob));
    }
    // The hash no longer fits once the folder has been moved.
    let mut in_each_folder = own_folders.iter().map(|folder| written_before_a_move(source, folder));
    let mut candidates = in_each_folder.find(|candidates| !candidates.is_empty()).unwrap_or_default();
    if candidates.len() > 1 {
        let names = text::list(candidates.iter().map(|prob| files::display_path(prob)));
        let error = Diagnostic::error(format!("CPH has several files for a source of this name: {names}"));
        return Err(error.in_file(source).help("choose one with -p, or delete the others").into());
    }
    Ok(candidates.pop())
}

pub fn source_name_of(prob: &Path) -> String {
    let stem = files::stem_of(prob);
    stem.rsplit_once('_').map_or(&*stem, |(source, _)| source).trim_start_matches('.').to_owned()
}

/// Returns the file's name for each way in which the editor may have spelled the source's path.
fn hashed_names(source: &Path) -> Vec<String> {
    let paths = [Some(source.to_owned()), dunce::canonicalize(source).ok()].into_iter().flatten();
    let spellings = paths.map(|path| path.to_string_lossy().into_owned()).flat_map(|path| {
        // VS Code writes a drive's letter in lower case.
        let lowered = path.split_once(':').map(|(drive, rest)| format!("{}:{rest}", drive.to_lowercase()));
        lowered.into_iter().chain([path])
    });
    let hash = |path: String| Md5::digest(path).iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    spellings.map(|path| format!(".{}_{}.prob", files::name_of(source), hash(path))).collect()
}

/// Lists the files in a `.cph` folder that were written for a source at the same place relative to it.
fn written_before_a_move(source: &Path, cph_folder: &Path) -> Vec<PathBuf> {
    let root = files::parent(cph_folder);
    let relative = super::walk::relative_name(source, root);
    let is_for_source = |prob: &PathBuf| {
        let json = read_text(prob, MAX_JSON_SIZE).ok().and_then(|text| text.parse::<serde_json::Value>().ok());
        let recorded = json.as_ref().and_then(|json| json["srcPath"].as_str()).unwrap_or_default().replace('\\', "/");
        let is_anothers = Path::new(&recorded).is_absolute()
            && Path::new(&recorded).is_file()
            && files::is_inside(recorded.as_ref(), root)
            && !files::is_same_place(recorded.as_ref(), source);
        !is_anothers && (root == files::parent(source) || recorded.ends_with(&format!("/{relative}")))
    };
    let mut probs = files::children(cph_folder);
    probs.retain(|prob| files::extension_of(prob) == "prob" && source_name_of(prob) == files::name_of(source));
    probs.retain(is_for_source);
    probs
}

fn save_location(source: &Path) -> Option<PathBuf> {
    let of_workspaces = source.ancestors().skip(1).map(|folder| folder.join(".vscode/settings.json"));
    let of_user = platform::editor_settings_homes().map(|folder| folder.join("Code/User/settings.json"));
    let of_remote_user = std::env::home_dir().map(|home| home.join(".vscode-server/data/Machine/settings.json"));
    of_workspaces.chain(of_remote_user).chain(of_user).filter(|file| file.is_file()).find_map(|file| {
        // The file may have comments, so only this one value is parsed as JSON.
        let text = read_text(&file, METADATA_LIMIT).ok()?;
        let mut lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        let value = lines.find_map(|line| line.split_once(SAVE_LOCATION)?.1.trim_start().strip_prefix(':'))?;
        let folder: String = serde_json::Deserializer::from_str(value).into_iter().next()?.ok()?;
        Some(PathBuf::from(folder)).filter(|folder| folder.is_absolute())
    })
}
