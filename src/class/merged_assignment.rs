//! Gives the folder of a merge the assignment of its shards, so that `grader class` can go on from there.

use std::collections::HashSet;
use std::path::Path;

use super::assignment::{Assignment, FILE_NAME};
use super::kept::{Attempt, Kept};
use super::other_assignment;
use super::roster::Roster;
use super::upgrade::OldFolder;
use crate::base::{Diagnostic, Diagnostics, Result, text};

/// `given` has the flags of `merge`. Nothing is written if the shards lack something that counts in `out`.
pub fn adopt(
    shard: &Path,
    out: &Path,
    given: &Assignment,
    diagnostics: &Diagnostics,
) -> Result<(Assignment, Option<Roster>)> {
    let stored = Assignment::read(out)?.unwrap_or_default();
    let (Some(of_shard), Some(kept_by_shard)) = (Assignment::read(shard)?, Kept::read(shard)?) else {
        // An earlier release's shards have no assignment.
        let mut assignment = stored.handouts().updated_by(given);
        let roster = Roster::of(&mut assignment, out)?;
        return Ok((assignment, roster));
    };
    let kept = Kept::read(out)?.map_or_else(|| OldFolder::read(out).map(|old| old.kept), Ok)?;
    let is_another = other_assignment::are_unrelated(&kept.problems, &kept_by_shard.problems);
    let earlier = if is_another { Assignment::default() } else { stored };
    let mut assignment = earlier.handouts().updated_by(&of_shard).updated_by(given);
    let lacking = [
        earlier.keys_beyond(&assignment, out),
        if is_another { Vec::new() } else { lacking_work(&kept, &kept_by_shard) },
    ];
    if lacking.iter().any(|list| !list.is_empty()) {
        let message = format!("the shards were graded without what counts here: {}", text::list(lacking.concat()));
        let help = format!("grade the shards with all that {FILE_NAME} has, or merge them into another folder");
        return Err(Diagnostic::error(message).in_file(out).help(help).into());
    }
    let roster = Roster::of(&mut assignment, out)?;
    if is_another {
        other_assignment::set_aside(out, &kept.problems, &kept_by_shard.problems, &assignment, diagnostics)?;
    }
    assignment.write(out, diagnostics)?;
    kept_by_shard.copy(shard, out)?;
    Ok((assignment, roster))
}

/// Work counts as known to the shards if they have the same program, or have read the place where it was.
fn lacking_work(kept: &Kept, of_shard: &Kept) -> Vec<String> {
    fn slot(attempt: &Attempt) -> (&str, &str) {
        (&attempt.sender.name, &attempt.problem)
    }
    let real = || of_shard.attempts.iter().filter(|attempt| attempt.is_real());
    let programs: HashSet<_> = real().map(|it| (slot(it), it.content())).collect();
    let places: HashSet<_> = real().flat_map(|it| [(slot(it), it.download.as_ref()), (slot(it), None)]).collect();
    let is_lacking = |it: &&Attempt| {
        it.work.is_ok()
            && !programs.contains(&(slot(it), it.content()))
            && !places.contains(&(slot(it), it.download.as_ref()))
    };
    kept.attempts
        .iter()
        .filter(is_lacking)
        .map(|it| format!("the work of {} for {}", it.sender.name, it.problem))
        .collect()
}
