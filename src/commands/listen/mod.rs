//! `grader listen` receives problems from the Competitive Companion browser extension, and makes a folder for each.
//!
//! The extension sends each problem as JSON in an HTTP POST to a port on localhost. The problems of one contest arrive
//! as separate requests, which together form a batch.

mod http;
mod store;

use std::collections::HashMap;
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, mpsc};
use std::{fs, io};

use clap::Args;

use self::store::{StoredProblem, Template};
use super::cli::console::Console;
use super::cli::exit_status::ExitStatus;
use crate::base::cancel::Cancel;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Context, Error, Result, reason};
use crate::base::files::{self, display_path};
use crate::base::{platform, sync, text};
use crate::load::Settings;
use crate::load::companion::{Batch, CompanionProblem, Envelope};
use crate::report::json;
use crate::report::terminal::{self, plain};

pub const EXAMPLES: &str = "\
Examples:
  grader listen round-1             then click the extension's button on a problem or a contest";

#[derive(Args)]
pub struct ListenArgs {
    /// The folder to save the problems in; its problems/ subfolder is used if it has one
    #[arg(default_value = ".")]
    pub dir: PathBuf,
    /// The port on localhost [default: the first free one of 10043, 10045 and 27121]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// End after one problem, or one whole contest
    #[arg(long)]
    pub once: bool,
}

/// These are among the ports that the extension sends to by default.
const PORTS: [u16; 3] = [10043, 10045, 27121];
const MAX_CONNECTIONS: usize = 32;

struct RequestOutcome {
    result: Result<StoredProblem, String>,
    /// This is true if the request passed the checks that keep out web pages and port scanners. It may still have been
    /// too large, or not a valid problem.
    is_from_extension: bool,
    batch: Option<Batch>,
}

pub struct Listener {
    sockets: Vec<TcpListener>,
    pub port: u16,
    pub folder: PathBuf,
    settings: Settings,
    template: Option<Template>,
}

impl Listener {
    /// Listens on `port`, or else on the first free one of `PORTS`, and makes the folder that the problems go into.
    pub fn open(destination: &Path, port: Option<u16>) -> Result<Self> {
        let settings = Settings::near(&[destination, files::working_folder()])?;
        let template = Template::of(&settings)?;
        let bind = |port: u16| -> io::Result<(Vec<TcpListener>, u16)> {
            let ipv4 = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            let port = ipv4.local_addr()?.port();
            // Browsers try ::1 first for localhost, so another program with this port there would get the problems.
            match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
                Err(error) if error.kind() == io::ErrorKind::AddrInUse => Err(error),
                ipv6 => Ok(([ipv4].into_iter().chain(ipv6).collect(), port)),
            }
        };
        let bound = port.map_or_else(|| bind(PORTS[0]).or_else(|_| bind(PORTS[1])).or_else(|_| bind(PORTS[2])), bind);
        let (sockets, port) = bound.map_err(|error| {
            let ports = text::list(port.map_or(PORTS.to_vec(), |port| vec![port]).iter().map(u16::to_string));
            Diagnostic::error(format!("cannot listen on {ports}: {}", reason(&error)))
                .help("choose another --port, and add it to the extension's custom ports")
        })?;
        sockets.iter().try_for_each(|socket| socket.set_nonblocking(true)).trying_to("listen")?;
        let folder = crate::load::problems_folder_in(destination).unwrap_or_else(|| destination.to_owned());
        fs::create_dir_all(&folder).on_path("make", &folder)?;
        Ok(Self { sockets, port, folder, settings, template })
    }

    /// Serves requests until the user interrupts or, with `once`, until a whole batch has arrived. `on_request` gets
    /// each stored problem, or the reason why a request was refused.
    pub fn serve(&self, once: bool, on_request: &mut dyn FnMut(Result<StoredProblem, String>)) -> Result<()> {
        let (cancel, connections, write_lock) = (Cancel::default(), AtomicUsize::new(0), Mutex::new(()));
        let ((sender, receiver), mut received_per_batch) = (mpsc::channel(), HashMap::<String, usize>::new());
        let mut refused = 0;

        std::thread::scope(|scope| {
            loop {
                cancel.check()?;
                platform::wait_for_a_connection(&self.sockets, std::time::Duration::from_millis(30));
                for (stream, _) in self.sockets.iter().filter_map(|socket| socket.accept().ok()) {
                    if connections.load(Ordering::Relaxed) < MAX_CONNECTIONS {
                        connections.fetch_add(1, Ordering::Relaxed);
                        let (sender, cancel, connections, write_lock) =
                            (sender.clone(), &cancel, &connections, &write_lock);
                        scope.spawn(move || {
                            let _ = sender.send(self.handle(stream, cancel, write_lock));
                            connections.fetch_sub(1, Ordering::Relaxed);
                        });
                    }
                }
                for RequestOutcome { result, is_from_extension, batch } in receiver.try_iter() {
                    let is_batch_complete = batch.is_none_or(|Batch { id, size }| {
                        let received = received_per_batch.entry(id).or_insert(0);
                        *received += 1;
                        *received >= size
                    });
                    refused += usize::from(is_from_extension && result.is_err());
                    on_request(result);
                    if once && is_from_extension && is_batch_complete {
                        cancel.cancel();
                        let message = format!("{} could not be saved", text::count(refused, "problem"));
                        return if refused == 0 { Ok(()) } else { Err(Diagnostic::error(message).into()) };
                    }
                }
            }
        })
    }

    /// Reads one request, stores its problem and replies.
    fn handle(&self, mut stream: TcpStream, cancel: &Cancel, write_lock: &Mutex<()>) -> RequestOutcome {
        let body = http::receive(&mut stream, cancel);
        let is_from_extension = body.as_ref().err().is_none_or(|(status, _)| *status == http::TOO_LARGE);
        let batch = body.as_ref().ok().and_then(|body| serde_json::from_slice::<Envelope>(body).ok()?.batch);
        let stored = body.and_then(|body| {
            let problem = CompanionProblem::parse(&body).map_err(|error| (400, error))?;
            let _only_writer = sync::lock(write_lock);
            store::store(&self.folder, &problem, &self.settings, self.template.as_ref())
                .map_err(|error| (500, error.to_string()))
        });
        let (status, text) =
            stored.as_ref().map_or_else(|(status, why)| (*status, why.as_str()), |_| (200, "received"));
        http::reply(stream, status, text);
        RequestOutcome { result: stored.map_err(|(_, why)| why), is_from_extension, batch }
    }
}

pub fn execute(args: &ListenArgs, console: &mut Console<'_>) -> Result<ExitStatus> {
    let listener = Listener::open(&files::absolute(&args.dir), args.port)?;
    let (port, folder) = (listener.port, display_path(&listener.folder));
    console.show(|page| {
        page.line([plain(format!("Listening on localhost:{port}. Problems go into {folder}/ until you press Ctrl-C."))])
    });
    let mut changes = Vec::new();
    let outcome = listener.serve(args.once, &mut |stored| match stored {
        Ok(StoredProblem { folder, summary, written, warnings }) => {
            console.show(|page| terminal::received_problem(page, &folder, &summary));
            warnings
                .into_iter()
                .for_each(|warning| console.diagnostics.push(Diagnostic::warning(warning).in_file(&folder)));
            console.show_diagnostics();
            changes.extend(written);
        }
        Err(why) => {
            console.diagnostics.push(Diagnostic::warning(format!("a request was refused: {why}")));
            console.show_diagnostics();
        }
    });
    // The error is recorded now, so that the JSON document below includes it.
    if let Err(Error::Invalid(error)) = &outcome {
        console.diagnostics.push((**error).clone());
    }
    console.show_json(|| json::changes(&changes));
    if matches!(outcome, Err(Error::Cancelled)) {
        console.suppress_final_output();
    }
    outcome.map(|()| ExitStatus::AsExpected)
}
