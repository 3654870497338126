//! The HTTP server, which takes a POST from a browser extension and refuses requests from web pages.

use std::io::{self, Read};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use oxhttp::Server;
use oxhttp::model::header::{CONNECTION, CONTENT_TYPE, HeaderValue, ORIGIN, REFERER, X_CONTENT_TYPE_OPTIONS};
use oxhttp::model::{Body, Method, Request, Response, StatusCode};

use crate::base::text::clip;
use crate::load::companion::MAX_JSON_SIZE;

const TIME_LIMIT: Duration = Duration::from_secs(5);
const MAX_CONNECTIONS: usize = 32;
const EXTENSION_SCHEMES: [&str; 3] = ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

/// The status with which a request is refused, and the reason.
pub type Refusal = (StatusCode, String);

/// Sends its value when it is dropped. It travels with a response, so the grader cannot exit before that is written.
struct SendOnDrop<T>(mpsc::Sender<T>, Option<T>);

impl<T> Drop for SendOnDrop<T> {
    fn drop(&mut self) {
        let _ = self.1.take().map(|value| self.0.send(value));
    }
}

/// Finds the loopback addresses at which a port is free. Port 0 stands for any.
pub fn free_addresses(port: u16) -> io::Result<Vec<SocketAddr>> {
    let ipv4 = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    // Browsers try ::1 first for localhost, so another program with this port there would get the problems.
    match TcpListener::bind((Ipv6Addr::LOCALHOST, ipv4.local_addr()?.port())) {
        Err(error) if error.kind() == io::ErrorKind::AddrInUse => Err(error),
        ipv6 => [ipv4].iter().chain(&ipv6).map(TcpListener::local_addr).collect(),
    }
}

/// Serves until the grader exits. `handle` gets each request's body, and returns a refusal, if any, and a value for
/// the channel.
pub fn serve<T: Send + Sync + 'static>(
    addresses: &[SocketAddr],
    handle: impl Fn(Result<Vec<u8>, Refusal>) -> (Option<Refusal>, T) + Send + Sync + 'static,
) -> io::Result<mpsc::Receiver<T>> {
    let (sender, receiver) = mpsc::channel();
    let server = Server::new(move |request| {
        let (refusal, outcome) = handle(body_of(request));
        // What is left of a refused request must never be read as a further request, which would have no `Origin`.
        request.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
        *request.body_mut() = Body::empty();
        let (status, text) = refusal.unwrap_or((StatusCode::OK, "received".to_owned()));
        let response = Response::builder().status(status).header(CONTENT_TYPE, "text/plain; charset=utf-8");
        let response = response.header(X_CONTENT_TYPE_OPTIONS, "nosniff");
        let response = response.extension(Arc::new(SendOnDrop(sender.clone(), Some(outcome))));
        response.body(Body::from(text + "\n")).expect("the headers are valid")
    });
    let server = server.with_global_timeout(TIME_LIMIT).with_max_concurrent_connections(MAX_CONNECTIONS);
    addresses.iter().fold(server, |server, &address| server.bind(address)).spawn()?;
    Ok(receiver)
}

fn body_of(request: &mut Request<Body>) -> Result<Vec<u8>, Refusal> {
    let length = request.body().len();
    let mut body = Vec::new();
    // Even a request that is refused is read, since closing with unread bytes could lose the reply.
    let is_too_large = length.is_some_and(|length| length > MAX_JSON_SIZE.0);
    let read = request.body_mut().take(if is_too_large { 0 } else { MAX_JSON_SIZE.0 + 1 }).read_to_end(&mut body);
    // A browser names the sender of every POST, and a page cannot change that.
    let senders = [ORIGIN, REFERER].into_iter().flat_map(|name| request.headers().get_all(name));
    let mut senders = senders.map(|value| String::from_utf8_lossy(value.as_bytes()).to_lowercase());
    // A page can also make its own domain resolve to loopback (DNS rebinding), so the host is checked too.
    let is_local = |host: &str| ["localhost", "127.0.0.1", "[::1]"].iter().any(|name| host.eq_ignore_ascii_case(name));
    if let Some(page) = senders.find(|sender| !EXTENSION_SCHEMES.iter().any(|scheme| sender.starts_with(scheme))) {
        Err((StatusCode::FORBIDDEN, format!("it came from a web page ({})", clip(&page, 80))))
    } else if !request.uri().host().is_some_and(is_local) {
        Err((StatusCode::FORBIDDEN, "it was not addressed to localhost".to_owned()))
    } else if request.method() != Method::POST {
        Err((StatusCode::METHOD_NOT_ALLOWED, "it is not a POST".to_owned()))
    } else if is_too_large || body.len() as u64 > MAX_JSON_SIZE.0 {
        Err((StatusCode::PAYLOAD_TOO_LARGE, format!("it is over the limit of {MAX_JSON_SIZE}")))
    } else if read.is_err() {
        Err((StatusCode::REQUEST_TIMEOUT, format!("it ended early, or stalled for {} s", TIME_LIMIT.as_secs())))
    } else {
        Ok(body)
    }
}
