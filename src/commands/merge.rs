//! `grader merge`: join the shards of a class into one set of results.

use std::path::PathBuf;

use clap::Args;

use super::class::{publish, reports_beside};
use crate::class::shards;
use crate::cli::console::Console;
use crate::cli::exit_status::ExitStatus;
use crate::cli::flags::ReportArgs;
use crate::error::Result;
use crate::files;

pub const EXAMPLES: &str = "\
Examples:
  grader merge part1 part2 part3 --out grades";

#[derive(Args)]
pub struct MergeArgs {
    /// The --out folder of each shard
    #[arg(value_name = "DIR", required = true)]
    pub shards: Vec<PathBuf>,
    /// Where the results go
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    #[command(flatten)]
    pub reports: ReportArgs,
}

pub fn execute(args: &MergeArgs, console: &mut Console<'_>) -> Result<ExitStatus> {
    console.reports = reports_beside(&args.reports, &args.out)?;
    let (folders, out): (Vec<_>, _) =
        (args.shards.iter().map(|path| files::absolute(path)).collect(), files::absolute(&args.out));
    publish(&shards::merge(&folders, &out, console.diagnostics)?, &out, console)
}
