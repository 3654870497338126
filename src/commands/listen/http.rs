//! This is a minimal HTTP server, which accepts a POST from a browser extension and refuses requests from web pages.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use crate::base::cancel::Cancel;
use crate::base::text::clip;
use crate::load::companion::MAX_JSON_SIZE;

const MAX_HEADER_BYTES: usize = 16 * 1024;
const TIME_LIMIT: Duration = Duration::from_secs(5);
const EXTENSION_SCHEMES: [&str; 3] = ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

/// A `Refusal` holds the HTTP status with which a request is refused, and the reason.
pub type Refusal = (u16, String);

pub const TOO_LARGE: u16 = 413;

/// Reads one request and returns its body.
pub fn receive(stream: &mut TcpStream, cancel: &Cancel) -> Result<Vec<u8>, Refusal> {
    // On Windows and macOS, an accepted connection inherits that its listener does not block.
    let _ = stream.set_nonblocking(false);
    // The short timeout lets `read_body` check its deadline and `cancel` between reads.
    let _ = stream.set_read_timeout(Some(Duration::from_millis(50)));
    read_body(stream, cancel)
}

fn read_body(mut stream: impl Read, cancel: &Cancel) -> Result<Vec<u8>, Refusal> {
    let (deadline, mut bytes) = (Instant::now() + TIME_LIMIT, Vec::new());
    let mut read_more = |bytes: &mut Vec<u8>| {
        let mut buffer = [0; 1 << 14];
        match stream.read(&mut buffer) {
            _ if Instant::now() > deadline || cancel.is_set() => {
                return Err((408, format!("it took more than {} s", TIME_LIMIT.as_secs())));
            }
            Ok(count @ 1..) => bytes.extend_from_slice(&buffer[..count]),
            Err(error)
                if matches!(
                    error.kind(),
                    std::io::ErrorKind::WouldBlock | std::io::ErrorKind::TimedOut | std::io::ErrorKind::Interrupted
                ) => {}
            _ => return Err((400, "it ended early".to_owned())),
        }
        Ok(())
    };
    let (body_start, length) = loop {
        read_more(&mut bytes)?;
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&bytes).map_err(|error| (400, format!("it is not HTTP: {error}")))? {
            httparse::Status::Complete(body_start) => break (body_start, checked_body_length(&request)?),
            httparse::Status::Partial if bytes.len() > MAX_HEADER_BYTES => {
                return Err((431, "its headers are too long".to_owned()));
            }
            httparse::Status::Partial => {}
        }
    };
    while bytes.len() < body_start + length {
        read_more(&mut bytes)?;
    }
    Ok(bytes[body_start..body_start + length].to_vec())
}

/// Checks the request's sender, host and method, and returns the length of its body if it is acceptable.
fn checked_body_length(request: &httparse::Request<'_, '_>) -> Result<usize, Refusal> {
    let values = |name: &'static str| {
        request
            .headers
            .iter()
            .filter(move |header| header.name.eq_ignore_ascii_case(name))
            .map(|header| String::from_utf8_lossy(header.value).to_lowercase())
    };
    // A browser names the sender of every POST, and a page cannot change that.
    if let Some(page) = values("origin")
        .chain(values("referer"))
        .find(|sender| !EXTENSION_SCHEMES.iter().any(|scheme| sender.starts_with(scheme)))
    {
        return Err((403, format!("it came from a web page ({})", clip(&page, 80))));
    }
    // A page can also make its own domain resolve to loopback (DNS rebinding), so the host is checked too.
    let is_local = |host: String| {
        let name =
            host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(&*host, |(name, _)| name);
        ["localhost", "127.0.0.1", "[::1]"].contains(&name)
    };
    if !values("host").all(is_local) {
        return Err((403, "it was not addressed to localhost".to_owned()));
    } else if request.method != Some("POST") {
        return Err((405, "it is not a POST".to_owned()));
    }
    match values("content-length").next().and_then(|length| length.trim().parse::<u128>().ok()) {
        Some(length) if length <= MAX_JSON_SIZE.0.into() => Ok(length as usize),
        Some(_) => Err((TOO_LARGE, format!("it is over the limit of {MAX_JSON_SIZE}"))),
        None => Err((411, "it does not state its length".to_owned())),
    }
}

/// Sends a plain-text response and closes the connection. Errors are ignored, since the client may have gone.
pub fn reply(mut stream: TcpStream, status: u16, text: &str) {
    let (word, length) = (if status == 200 { "OK" } else { "Refused" }, text.len() + 1);
    let head = "Content-Type: text/plain; charset=utf-8\r\nX-Content-Type-Options: nosniff\r\nConnection: close";
    let _ = stream.set_write_timeout(Some(TIME_LIMIT));
    let _ = stream.write_all(
        format!("HTTP/1.1 {status} {word}\r\n{head}\r\nContent-Length: {length}\r\n\r\n{text}\n").as_bytes(),
    );
    // Closing with unread bytes would reset the connection, and the reply could be lost.
    let (_, started) = (stream.shutdown(Shutdown::Write), Instant::now());
    while started.elapsed() < TIME_LIMIT / 10 && stream.read(&mut [0; 1 << 14]).is_ok_and(|count| count > 0) {}
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::fuzzing::{damaged, property_config};
    use crate::load::companion::CompanionProblem;

    const BODY: &str = r#"{"name":"A. Sum","url":"https://www.acmicpc.net/problem/1000","timeLimit":1000,"memoryLimit":256,"tests":[{"input":"1 2","output":"3"}],"input":{"type":"file","fileName":"a.in"}}"#;

    fn request() -> Vec<u8> {
        format!("POST / HTTP/1.1\r\nHost: localhost:10043\r\nContent-Length: {}\r\n\r\n{BODY}", BODY.len()).into()
    }

    proptest! {
        #![proptest_config(property_config(500))]

        #[test]
        fn fuzz_a_damaged_request_is_refused_or_gives_a_valid_problem(bytes in damaged(request()), cut: prop::sample::Index) {
            let (first, second) = bytes.split_at(cut.index(bytes.len()));
            match read_body(first.chain(second), &Cancel::default()).map(|body| CompanionProblem::parse(&body)) {
                Ok(Ok(problem)) => {
                    prop_assert!(!problem.id().is_empty() && !problem.id().contains(['/', '.']));
                    prop_assert!(problem.render(&crate::load::Settings::built_in()).files[0].1.parse::<toml::Table>().is_ok());
                }
                Ok(Err(why)) | Err((400..500, why)) => prop_assert!(!why.is_empty()),
                Err(other) => prop_assert!(false, "{other:?}"),
            }
        }
    }
}
