//! Generates `docs/problem.schema.json` from the types that `problem.toml` is read into. Their doc comments become its
//! descriptions. This is a test, so that the grader itself need not be built with schemars.

use std::borrow::Cow;

use clap::ValueEnum;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::drivers::DriverEntry;
use super::input::Constraints;
use super::problem_toml::{ProblemFile, ToleranceTable};
use super::referees::{RefereeTable, ValidatorTable};
use super::solutions::{SolutionTable, Verdicts};
use super::toml_types::{Loose, OneOrMore, ShortOr, Spanned, TextOrNumber};
use crate::model::{CompareMode, Verdict};

/// Describes a type whose `Deserialize` is not derived.
macro_rules! describe {
    ($(<$generic:ident> for)? ($type:ty), $schema:expr) => {
        impl $(<$generic: JsonSchema>)? JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                $schema(generator)
            }
        }
    };
}

describe!(<T> for (Spanned<T>), SchemaGenerator::subschema_for::<T>);
describe!(<T> for (Loose<T>), SchemaGenerator::subschema_for::<T>);
describe!(<T> for (OneOrMore<T>), either::<T, Vec<T>>);
describe!((TextOrNumber), |_| json_schema!({ "type": ["string", "number"] }));
describe!((Constraints), either::<String, Vec<String>>);
describe!((ShortOr<ToleranceTable>), either::<TextOrNumber, ToleranceTable>);
describe!((ShortOr<ValidatorTable>), either::<String, ValidatorTable>);
describe!((ShortOr<RefereeTable>), either::<String, RefereeTable>);
describe!((ShortOr<SolutionTable>), either::<Verdicts, SolutionTable>);
describe!((DriverEntry), either::<OneOrMore<String>, std::collections::BTreeMap<String, String>>);
describe!((CompareMode), |_| {
    let modes = CompareMode::value_variants().iter().filter_map(ValueEnum::to_possible_value);
    json_schema!({ "type": "string", "enum": modes.map(|mode| mode.get_name().to_owned()).collect::<Vec<_>>() })
});

fn either<A: JsonSchema, B: JsonSchema>(generator: &mut SchemaGenerator) -> Schema {
    json_schema!({ "anyOf": [generator.subschema_for::<A>(), generator.subschema_for::<B>()] })
}

#[test]
fn the_schema_is_that_of_the_types() {
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    let mut schema = generator.into_root_schema_for::<ProblemFile>().to_value();
    // schemars knows nothing of an alias, or of the verdicts that no solution can be expected to get.
    schema["properties"]["licence"] = schema["properties"]["license"].clone();
    schema["definitions"]["Verdict"] = json_schema!({ "enum": Verdict::CAUSED_BY_SUBMISSION }).to_value();
    crate::base::fuzzing::assert_is_current("docs/problem.schema.json", &format!("{schema:#}\n"));
}
