//! Builds C# with the .NET SDK's own compiler. `dotnet build` would need a project, and take several times as long.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::base::{Result, files, text};
use crate::model::Language;

/// The runtime reads this file, which lies beside the program, to learn which framework to load.
const RUNTIME_CONFIG: &str = r#"{"runtimeOptions": {"rollForward": "LatestMajor",
    "framework": {"name": "Microsoft.NETCore.App", "version": "6.0.0"}}}"#;
/// A project that `dotnet new` makes gets these imports without asking, so many solutions leave them out.
const IMPLICIT_IMPORTS: &str =
    "global using System; global using System.Collections.Generic; global using System.Linq;";
const IMPORTS_FILE: &str = "implicit_imports.cs";
/// Lists the framework's libraries, which are too many for a command line on Windows.
const REFERENCES_FILE: &str = "references.rsp";

pub fn root_of(dotnet: &Path) -> PathBuf {
    let real = dunce::canonicalize(dotnet).unwrap_or_else(|_| dotnet.to_owned());
    files::parent(&real).to_owned()
}

/// Without an SDK only the runtime is installed, and `dotnet` cannot compile.
pub fn has_sdk(dotnet: &Path) -> bool {
    newest_version(&root_of(dotnet).join("sdk")).is_some()
}

/// Returns the arguments that come between `dotnet` and the compiler's own.
pub fn leading_arguments(dotnet: &Path) -> Vec<OsString> {
    let sdk = newest_version(&root_of(dotnet).join("sdk")).unwrap_or_default();
    vec![sdk.join("Roslyn/bincore/csc.dll").into(), format!("@{REFERENCES_FILE}").into(), IMPORTS_FILE.into()]
}

/// Writes the files that the compiler and the runtime need into a build folder.
pub fn prepare_folder(dotnet: &Path, folder: &Path) -> Result<()> {
    let pack = newest_version(&root_of(dotnet).join("packs/Microsoft.NETCore.App.Ref")).unwrap_or_default();
    let libraries = files::children(&newest_version(&pack.join("ref")).unwrap_or_default());
    let libraries = libraries.iter().filter(|file| files::extension_of(file) == "dll");
    let mut references: String = libraries.map(|file| format!("-reference:\"{}\"\n", file.display())).collect();
    // Stack traces would otherwise name the build folder.
    let escaped = folder.display().to_string().replace(',', ",,").replace('=', "==");
    references += &format!("-pathmap:\"{escaped}={}\"\n", Language::SANITIZED_FOLDER);
    [(REFERENCES_FILE, &*references), (IMPORTS_FILE, IMPLICIT_IMPORTS), ("program.runtimeconfig.json", RUNTIME_CONFIG)]
        .into_iter()
        .try_for_each(|(name, text)| files::write_with_parents(&folder.join(name), text.as_bytes()))
}

fn newest_version(folder: &Path) -> Option<PathBuf> {
    let has_a_number = |version: &PathBuf| files::name_of(version).contains(|c: char| c.is_ascii_digit());
    let versions = files::children(folder).into_iter().filter(has_a_number);
    versions.max_by(|a, b| text::natural_order(&files::name_of(a), &files::name_of(b)))
}
