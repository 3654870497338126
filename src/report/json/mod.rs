//! The documents of `--format json`. Other programs rely on the fields, so they may be added to, but never changed or
//! removed.

mod audit;
mod stress;
mod upkeep;
mod why;

use std::borrow::Cow;
use std::io::{self, Write};

use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};

pub use self::audit::AuditJson;
pub use self::stress::StressJson;
pub use self::upkeep::{ChangeJson, PackageJson, ProblemJson, SourceJson, ValidationJson};
pub use self::why::WhyJson;
use super::Report;
use crate::base::Diagnostic;
use crate::events::json::{DiagnosisJson, DiagnosticJson, ResultJson, SCHEMA_VERSION, UsageJson};
use crate::judge::Launch;
use crate::model::{Change, Check, ClassFindings, Diagnosis, Execution, Verdict};

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Document<'a> {
    schema: u32,
    #[serde(flatten)]
    body: Body<'a>,
    diagnostics: Vec<DiagnosticJson<'a>>,
}

/// The fields that depend on the command.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Body<'a> {
    Results {
        #[serde(serialize_with = "one_at_a_time")]
        #[cfg_attr(test, schemars(with = "Vec<ResultJson>"))]
        results: Report<'a>,
        #[serde(flatten)]
        class: Option<&'a ClassFindings>,
    },
    Why(Box<WhyJson<'a>>),
    Stress(Box<StressJson<'a>>),
    Exec {
        verdict: Option<Verdict>,
        message: &'a str,
        #[serde(flatten)]
        usage: UsageJson,
        output: Cow<'a, str>,
        stderr: Cow<'a, str>,
        hints: &'a [String],
        diagnosis: DiagnosisJson<'a>,
    },
    Audit {
        audits: Vec<AuditJson<'a>>,
    },
    Validate {
        inputs: Vec<ValidationJson<'a>>,
    },
    List {
        problems: Vec<ProblemJson<'a>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        source: Option<SourceJson>,
    },
    Debug {
        debug: &'a Launch,
    },
    Changes {
        changes: Vec<ChangeJson<'a>>,
    },
    Gen {
        seed: Option<u64>,
        input: Cow<'a, str>,
        inferred_input: Option<String>,
    },
    Infer {
        input: &'a str,
        /// The statement's sentences that may restrict the input, and are not wholly in the table.
        unread: &'a [String],
        saved: Option<String>,
    },
    Explain {
        explanation: &'a str,
    },
    ExportOne {
        package: PackageJson,
    },
    ExportMany {
        packages: Vec<PackageJson>,
    },
    Doctor {
        toolchains: &'a [Check],
        measurements: &'a [Check],
        sandbox: &'a [Check],
        cache: Cow<'a, str>,
    },
    Clean {
        removed_bytes: u64,
    },
    Text {
        text: &'a str,
    },
}

impl<'a> Document<'a> {
    pub fn new(body: Body<'a>, diagnostics: &'a [Diagnostic]) -> Self {
        Self { schema: SCHEMA_VERSION, body, diagnostics: diagnostics.iter().map(DiagnosticJson::new).collect() }
    }
}

impl<'a> Body<'a> {
    pub fn results(report: Report<'a>) -> Self {
        Self::Results { results: report, class: report.class }
    }

    pub fn exec(run: &'a Execution, diagnosis: &'a Diagnosis, output: &'a [u8], stderr: &'a [u8]) -> Self {
        Self::Exec {
            verdict: run.failure.as_ref().map(|(verdict, _)| *verdict),
            message: run.failure.as_ref().map_or("", |(_, message)| message),
            usage: UsageJson::new(run.usage),
            output: String::from_utf8_lossy(output),
            stderr: String::from_utf8_lossy(stderr),
            hints: run.hint.as_slice(),
            diagnosis: DiagnosisJson::new(diagnosis),
        }
    }

    pub fn changes(changes: impl IntoIterator<Item = &'a Change>) -> Self {
        Self::Changes { changes: changes.into_iter().map(ChangeJson::new).collect() }
    }
}

pub fn write(report: Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    write_line(&Document::new(Body::results(report), report.diagnostics), out)
}

pub fn write_line(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

/// A class's results need not all be in memory at once.
fn one_at_a_time<S: Serializer>(report: &Report<'_>, out: S) -> Result<S::Ok, S::Error> {
    let mut list = out.serialize_seq(None)?;
    for (index, result) in report.results.iter().enumerate() {
        let counterexample = report.counterexamples.get(index).and_then(Option::as_ref);
        list.serialize_element(&ResultJson::new(&*result.map_err(S::Error::custom)?, counterexample))?;
    }
    list.end()
}

#[cfg(test)]
mod tests {
    use crate::base::fuzzing::assert_is_current;

    /// What grader prints: the document of --format json, or a line of --format jsonl.
    #[derive(schemars::JsonSchema)]
    #[serde(untagged)]
    #[expect(dead_code)]
    enum Output {
        Event(crate::events::Event<'static>),
        Document(super::Document<'static>),
    }

    #[test]
    fn the_schema_is_that_of_the_types() {
        let generator = schemars::generate::SchemaSettings::draft07().for_serialize().into_generator();
        let schema = generator.into_root_schema_for::<Output>().to_value();
        assert_is_current("docs/output.schema.json", &format!("{schema:#}\n"));
    }
}
