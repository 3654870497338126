//! Converts a problem from the JSON of Competitive Companion into our own format. That browser extension sends the
//! problem on a judge's page to local tools.

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;
use toml::Value;

use super::referees::check_file_name;
use super::toml_file::{FORMAT_VERSION, read_text};
use super::{Settings, problem_toml};
use crate::base::{Size, text, units};
use crate::model::Test;

pub const MAX_JSON_SIZE: Size = Size::mib(16);
const MAX_TESTS: usize = 1000;
const MAX_MISREAD_GIGABYTES: f64 = 4.0;
const MAX_ID_LENGTH: usize = 40;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object with a name and tests")]
pub struct CompanionProblem {
    pub name: String,
    group: Option<String>,
    url: Option<String>,
    pub(super) interactive: Option<bool>,
    /// In MB.
    memory_limit: Option<f64>,
    /// In milliseconds.
    time_limit: Option<f64>,
    pub tests: Vec<Sample>,
    input: Option<Stream>,
    output: Option<Stream>,
    pub(super) custom_checker_path: Option<String>,
}

#[derive(Deserialize)]
pub struct Sample {
    input: String,
    pub(super) output: String,
    /// Set in the tests that version 0.1 of the grader added to a `.prob` file. CPH ignores it.
    #[serde(rename = "addedByGrader")]
    pub(super) name_prefix: Option<String>,
}

impl Sample {
    pub(super) fn is_blank(&self) -> bool {
        self.input.trim().is_empty() && self.output.trim().is_empty()
    }
}

/// Where a solution reads or writes, which is usually a standard stream or a named file.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    r#type: String,
    file_name: Option<String>,
}

/// Problems that are sent together, such as a contest. They arrive in separate messages, which share the `id`.
#[derive(Deserialize)]
pub struct Batch {
    pub id: String,
    pub size: usize,
}

/// The part of a message that can be read even if the problem in it is refused.
#[derive(Deserialize)]
pub struct Envelope {
    pub batch: Option<Batch>,
}

/// A problem as files of our own format.
pub struct Rendered {
    /// Each file's path in the problem's folder, and its content. The first is `problem.toml`.
    pub files: Vec<(String, String)>,
    /// The time and memory limits that came with the problem, as text to show to the user.
    pub limits: Vec<String>,
    pub warnings: Vec<String>,
}

impl CompanionProblem {
    pub fn parse(json: &[u8]) -> Result<Self, String> {
        let problem: Self =
            serde_json::from_slice(json).map_err(|error| format!("this is not the JSON of a problem: {error}"))?;
        if problem.tests.len() > MAX_TESTS {
            Err(format!("this problem has more than the limit of {MAX_TESTS} tests"))
        } else {
            Ok(problem)
        }
    }

    /// Returns the problem's number if its URL is on Baekjoon Online Judge (BOJ).
    fn boj_number(&self) -> Option<u32> {
        let address = self.url.as_ref()?.split_once("://")?.1.trim_start_matches("www.");
        address.strip_prefix("acmicpc.net/problem/")?.split(['/', '?', '#']).next()?.parse().ok()
    }

    fn profile_of_site(&self) -> Option<&'static str> {
        const SITES: [(&str, &str); 7] = [
            ("codeforces.com", "codeforces"),
            ("codeforces.net", "codeforces"),
            ("codeforces.ml", "codeforces"),
            ("codeforc.es", "codeforces"),
            ("atcoder.jp", "atcoder"),
            ("cses.fi", "cses"),
            ("kattis.com", "kattis"),
        ];
        let host = self.url.as_ref()?.split_once("://")?.1.split(['/', ':', '?', '#']).next()?.to_lowercase();
        let is_on = |site: &str| host.strip_suffix(site).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
        let listed = SITES.into_iter().find_map(|(site, profile)| is_on(site).then_some(profile));
        listed.or(self.boj_number().and(Some("boj")))
    }

    pub fn id(&self) -> String {
        self.boj_number().map_or_else(|| folder_name(&self.name, "problem"), |number| number.to_string())
    }

    pub fn contest_id(&self) -> String {
        folder_name(self.group.as_deref().unwrap_or_default(), "contest")
    }

    pub fn shares_its_contest_with(&self, folder: &Path) -> bool {
        let tags = metadata_in(folder).and_then(|mut table| table.remove("tags"));
        tags.as_ref().and_then(Value::as_array).and_then(|tags| tags.first()?.as_str()) == self.contest().as_deref()
    }

    fn contest(&self) -> Option<String> {
        self.group.as_deref().filter(|group| !group.is_empty()).map(|group| text::clip(group, 200))
    }

    /// Compares only the title and the URL, since the user may have edited the rest.
    pub fn is_in(&self, folder: &Path) -> bool {
        let table = metadata_in(folder);
        let has = |key: &str, text: &str| table.as_ref().and_then(|table| table.get(key)?.as_str()) == Some(text);
        has("title", &self.title()) && self.url().is_none_or(|url| has("url", &url))
    }

    fn title(&self) -> String {
        text::clip(&self.name, 200)
    }

    fn url(&self) -> Option<String> {
        self.url.as_deref().filter(|url| !url.is_empty()).map(|url| text::clip(url, 2000))
    }

    pub fn render(&self, settings: &Settings) -> Rendered {
        let mut metadata = format!("version = {FORMAT_VERSION}\n");
        let (mut limits, mut warnings) = (Vec::new(), Vec::new());
        let mut set = |key: &str, value: Value| metadata += &format!("{key} = {value}\n");
        set("title", self.title().into());
        if let Some(url) = self.url() {
            set("url", url.into());
        }
        if let Some(group) = self.contest() {
            set("tags", vec![group].into());
        }
        let time =
            self.time_limit.and_then(|ms| units::parse_duration(&format!("{ms} ms")).ok()).map(units::show_limit);
        // The browser extension reads "2 GB" as 2, and no judge allows as little as a few megabytes.
        let megabytes = self.memory_limit.map(|mb| if mb <= MAX_MISREAD_GIGABYTES { mb * 1024.0 } else { mb });
        let memory = megabytes.and_then(|mb| format!("{mb} MB").parse::<Size>().ok()).map(|size| size.to_string());
        for (key, limit) in [("time_limit", time), ("memory_limit", memory)] {
            match limit {
                Some(limit) => {
                    set(key, limit.as_str().into());
                    limits.push(limit);
                }
                None => warnings.push(format!("no usable {key} came with it, so the default applies")),
            }
        }
        if let Some(profile) = self.profile_of_site().filter(|_| settings.chosen_profile.is_none()) {
            set("profile", profile.into());
        }
        let mut file_names = toml::Table::new();
        // Some sites, such as Hacker Cup, give a pattern for the input's name. Their solutions use the standard
        // streams, which the contestant redirects.
        let streams = [("input", &self.input), ("output", &self.output)];
        let is_unsupported = |stream: &&Stream| !["stdin", "stdout", "file"].contains(&stream.r#type.as_str());
        let unsupported = streams.iter().find_map(|(key, stream)| Some((key, stream.as_ref().filter(is_unsupported)?)));
        if let Some((key, stream)) = unsupported {
            warnings.push(format!(
                "its {key} is of the type `{}`, which is not supported, so standard input and output are used; to use \
                 files, set `files` in problem.toml",
                text::clip(&stream.r#type, 40)
            ));
        }
        for (key, stream) in streams.into_iter().filter(|_| unsupported.is_none()) {
            let file = stream.as_ref().filter(|stream| stream.r#type == "file");
            match file.and_then(|file| file.file_name.as_deref()) {
                Some(name) if check_file_name(name).is_ok() && name.len() < 200 => {
                    file_names.insert(key.to_owned(), name.into());
                }
                Some(_) => warnings.push(format!("its {key} file has no usable name, so standard {key} is used")),
                None => {}
            }
        }
        let is_interactive = self.interactive == Some(true);
        if !file_names.is_empty() && !is_interactive {
            set("files", file_names.into());
        }
        if is_interactive {
            warnings.push(
                "it is interactive, so its samples are dialogues that cannot be used as tests: they are in samples/. \
                 Play the judge with `grader exec`, or run `grader new . --interactor` in its folder"
                    .to_owned(),
            );
        }
        let mut files = vec![(problem_toml::FILE_NAME.to_owned(), metadata)];
        let folder = if is_interactive { "samples" } else { "tests" };
        let mut counts: HashMap<&str, usize> = HashMap::new();
        for sample in &self.tests {
            let is_plain =
                |prefix: &&str| !prefix.is_empty() && prefix.bytes().all(|it| it.is_ascii_lowercase() || it == b'-');
            let prefix = sample.name_prefix.as_deref().filter(is_plain).unwrap_or("sample");
            let number = counts.entry(prefix).and_modify(|count| *count += 1).or_insert(1);
            let answer = (!prefix.contains(Test::UNANSWERED)).then_some(("out", &sample.output));
            for (extension, text) in [("in", &sample.input)].into_iter().chain(answer) {
                // Text from a web page may have non-breaking spaces, which a solution would not read as whitespace.
                let text = text.replace("\r\n", "\n").replace(|c: char| c.is_whitespace() && !c.is_ascii(), " ");
                // A program may count the bytes of an input.
                let end = if text.is_empty() || text.ends_with('\n') || extension == "in" { "" } else { "\n" };
                files.push((format!("{folder}/{prefix}-{number}.{extension}"), text + end));
            }
        }
        Rendered { files, limits, warnings }
    }
}

fn metadata_in(folder: &Path) -> Option<toml::Table> {
    read_text(&folder.join(problem_toml::FILE_NAME), MAX_JSON_SIZE).ok()?.parse().ok()
}

/// The result has only letters, digits and dashes, so it is safe whatever the title. `kind` stands in for an empty one.
fn folder_name(title: &str, kind: &str) -> String {
    let folded = text::fold(title);
    let words: Vec<&str> = folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name: String = words.join("-").chars().take(MAX_ID_LENGTH).collect();
    match name.trim_end_matches('-') {
        "" => kind.to_owned(),
        // These names mean something to the grader itself.
        name @ ("problems" | "testcases" | "tests" | "test") => format!("{name}-{kind}"),
        name if crate::base::platform::is_reserved_name(name) => format!("{name}-{kind}"),
        name => name.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::fuzzing::{damaged, property_config};

    const JSON: &str = r#"{"name":"A. Sum","group":"Round 1","url":"https://www.acmicpc.net/problem/1000","timeLimit":1000,"memoryLimit":256,"tests":[{"input":"1 2","output":"3"}],"input":{"type":"file","fileName":"a.in"}}"#;

    proptest::proptest! {
        #![proptest_config(property_config(500))]

        #[test]
        fn fuzz_a_damaged_message_is_refused_or_gives_a_valid_problem(bytes in damaged(JSON.into())) {
            if let Ok(problem) = CompanionProblem::parse(&bytes) {
                for name in [problem.id(), problem.contest_id()] {
                    proptest::prop_assert!(!name.is_empty() && !name.contains(['/', '.']));
                }
                proptest::prop_assert!(problem.render(&Settings::built_in()).files[0].1.parse::<toml::Table>().is_ok());
            }
        }
    }
}
