//! `grader merge` joins shards, the parts of a class's grading that runs of `grader class --shard` have done.

use std::path::PathBuf;

use clap::Args;

use super::class::{HandoutArgs, publish, requested_reports};
use super::cli::flags::ReportArgs;
use super::cli::{Console, ExitStatus};
use crate::base::{Result, files};
use crate::class::shards;

pub const EXAMPLES: &str = "\
Examples:
  grader merge part1 part2 part3 --out grades";

#[derive(Args)]
pub struct MergeArgs {
    /// The --out folder of each `grader class --shard` run
    #[arg(value_name = "DIR", required = true)]
    pub shards: Vec<PathBuf>,
    /// Where the results go
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    #[command(flatten)]
    pub handouts: HandoutArgs,
    #[command(flatten)]
    pub reports: ReportArgs,
}

pub fn execute(args: &MergeArgs, console: &Console<'_>) -> Result<ExitStatus> {
    console.add_reports(requested_reports(&args.reports, &args.out)?);
    let folders: Vec<_> = args.shards.iter().map(|path| files::absolute(path)).collect();
    let out = files::absolute(&args.out);
    publish(&shards::merge(&folders, &out, &args.handouts.assignment(), console.diagnostics)?, &out, console)
}
