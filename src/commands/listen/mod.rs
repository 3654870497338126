//! `grader listen` receives problems from the Competitive Companion browser extension, and makes a folder for each.
//!
//! The extension sends each problem as JSON in an HTTP POST to a port on localhost. The problems of one contest arrive
//! as separate requests, which together form a batch.

mod http;
mod store;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use clap::Args;
use oxhttp::model::StatusCode;

use self::store::{Store, StoredProblem, Template};
use super::cli::{Console, ExitStatus};
use crate::base::files::{self, display_path};
use crate::base::{Cancel, Context, Diagnostic, Error, Result, reason, sync, text};
use crate::events::{Event, Reporter};
use crate::load::Settings;
use crate::load::companion::{Batch, CompanionProblem, Envelope};
use crate::model::Change;
use crate::report::json::Body;
use crate::report::terminal;

pub const EXAMPLES: &str = "\
Examples:
  grader listen round-1             then click the extension's button on a problem or a contest";

#[derive(Args)]
pub struct ListenArgs {
    /// The folder to save the problems in; its problems/ subfolder is used if it has one [default: this one, with a
    /// subfolder for each contest]
    pub dir: Option<PathBuf>,
    /// The port on localhost [default: the first free one of 10043, 10045 and 27121]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Start each solution from this file [default: `template` in your settings]
    #[arg(long, value_name = "FILE")]
    pub template: Option<PathBuf>,
    /// End after one problem, or one whole contest
    #[arg(long)]
    pub once: bool,
}

const PORTS: [u16; 3] = [10043, 10045, 27121];

struct RequestOutcome {
    result: Result<StoredProblem, String>,
    /// Whether it passed the checks that keep out web pages and port scanners. It may still be too large, or invalid.
    is_from_extension: bool,
    batch: Option<Batch>,
}

/// Shows each stored problem, or the reason why a request was refused, until the user interrupts or, with `once`,
/// until a whole batch has arrived. The files written are added to `changes`.
fn receive(
    outcomes: &mpsc::Receiver<RequestOutcome>,
    once: bool,
    changes: &mut Vec<Change>,
    console: &Console<'_>,
) -> Result<()> {
    let mut received_per_batch = HashMap::<String, usize>::new();
    let mut refused = 0;
    loop {
        Cancel::default().check()?;
        let Ok(RequestOutcome { result, is_from_extension, batch }) = outcomes.recv_timeout(Duration::from_millis(30))
        else {
            continue;
        };
        let is_batch_complete = batch.is_none_or(|Batch { id, size }| {
            let received = received_per_batch.entry(id).or_insert(0);
            *received += 1;
            *received >= size
        });
        refused += usize::from(is_from_extension && result.is_err());
        match result {
            Ok(StoredProblem { folder, letter, source, summary, written, warnings }) => {
                let source = source.as_deref().map(display_path);
                console.report(Event::Received {
                    folder: &display_path(&folder),
                    letter: letter.as_deref(),
                    source: source.as_deref(),
                });
                console.show(|page| terminal::received_problem(page, &folder, &summary));
                console.diagnostics.extend(warnings.into_iter().map(|it| Diagnostic::warning(it).in_file(&folder)));
                changes.extend(written);
            }
            Err(why) => console.diagnostics.push(Diagnostic::warning(format!("a request was refused: {why}"))),
        }
        console.show_diagnostics();
        if once && is_from_extension && is_batch_complete {
            let message = format!("{} could not be saved", text::count(refused, "problem"));
            return if refused == 0 { Ok(()) } else { Err(Diagnostic::error(message).into()) };
        }
    }
}

fn handle(store: &Mutex<Store>, body: Result<Vec<u8>, http::Refusal>) -> (Option<http::Refusal>, RequestOutcome) {
    let is_from_extension = body.as_ref().err().is_none_or(|(status, _)| *status == StatusCode::PAYLOAD_TOO_LARGE);
    let batch = body.as_ref().ok().and_then(|body| serde_json::from_slice::<Envelope>(body).ok()?.batch);
    let stored = body.and_then(|body| {
        let problem = CompanionProblem::parse(&body).map_err(|error| (StatusCode::BAD_REQUEST, error))?;
        sync::lock(store).add(&problem).map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))
    });
    let refusal = stored.as_ref().err().cloned();
    (refusal, RequestOutcome { result: stored.map_err(|(_, why)| why), is_from_extension, batch })
}

pub fn execute(args: &ListenArgs, console: &Console<'_>) -> Result<ExitStatus> {
    let destination = files::absolute(args.dir.as_deref().unwrap_or(".".as_ref()));
    let settings = Settings::near(&[&destination, files::working_folder()])?;
    let template = args.template.as_deref().or(settings.template.as_deref()).map(Template::read).transpose()?;
    let ports = args.port.map_or(PORTS.to_vec(), |port| vec![port]);
    let cannot_listen = |error: std::io::Error| {
        let ports = text::list(ports.iter().map(u16::to_string));
        Diagnostic::error(format!("cannot listen on {ports}: {}", reason(&error)))
            .help("choose another --port, and add it to the extension's custom ports")
    };
    let free = ports[1..]
        .iter()
        .fold(http::free_addresses(ports[0]), |free, &port| free.or_else(|_| http::free_addresses(port)));
    let addresses = free.map_err(cannot_listen)?;
    let folder = crate::load::problems_folder_in(&destination).unwrap_or(destination);
    std::fs::create_dir_all(&folder).on_path("make", &folder)?;
    let (port, shown) = (addresses[0].port(), display_path(&folder));
    let store = Mutex::new(Store { folder, is_for_a_contest: args.dir.is_some(), settings, template });
    let outcomes = http::serve(&addresses, move |body| handle(&store, body)).map_err(cannot_listen)?;
    console.say(&format!("Listening on localhost:{port}. Problems go into {shown}/ until you press Ctrl-C."));
    console.report(Event::Listening { port });
    let mut changes = Vec::new();
    let outcome = receive(&outcomes, args.once, &mut changes, console);
    // The error is recorded now, so that the JSON document below includes it.
    if let Err(Error::Invalid(error)) = &outcome {
        console.diagnostics.push((**error).clone());
    }
    console.show_json(|| Body::changes(&changes));
    if matches!(outcome, Err(Error::Cancelled)) {
        console.suppress_final_output();
    }
    outcome.map(|()| ExitStatus::AsExpected)
}
