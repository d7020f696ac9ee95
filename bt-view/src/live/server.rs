//! HTTP: who may ask, and the threads that answer.

use std::io::{self, Read};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use oxhttp::Server;
use oxhttp::model::header::{self, HeaderValue};
use oxhttp::model::{Body, Method, Request, Response, StatusCode};

use super::routes::{self, Refusal};
use super::{Shared, lock};
use crate::page::Parts;

const MAX_CONNECTIONS: usize = 64;
const MAX_QUESTION_BYTES: u64 = 16 << 10;
/// For each read and write, so that a dead page gives its thread back.
const TIMEOUT: Duration = Duration::from_secs(10);
const SWEEP_PERIOD: Duration = Duration::from_secs(1);

/// Gives the page's address.
pub(super) fn start(shared: &Arc<Shared>, port: u16) -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)?;
    let path = format!("/{:032x}/", u128::from_ne_bytes(bytes));
    // `Server` does not tell which port it was given, so the system is asked for one first.
    let port = if port == 0 { TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port() } else { port };
    let url = format!("http://127.0.0.1:{port}{path}");

    let site = Site { shared: Arc::downgrade(shared), port, path };
    let server = Server::new(move |request| site.respond(request)).bind((Ipv4Addr::LOCALHOST, port));
    let started = server.with_global_timeout(TIMEOUT).with_max_concurrent_connections(MAX_CONNECTIONS).spawn();
    started.map_err(|cause| io::Error::new(cause.kind(), format!("cannot listen on 127.0.0.1:{port}: {cause}")))?;

    let shared = Arc::downgrade(shared);
    thread::Builder::new().name("bt-view".into()).spawn(move || {
        while shared.upgrade().map(|shared| lock(&shared.pages).drop_silent(Instant::now())).is_some() {
            thread::sleep(SWEEP_PERIOD);
        }
    })?;
    Ok(url)
}

struct Site {
    shared: Weak<Shared>,
    port: u16,
    /// The token, between slashes.
    path: String,
}

impl Site {
    fn respond(&self, request: &mut Request<Body>) -> Response<Body> {
        let (status, kind, text) = match self.admit(request).and_then(|()| self.serve(request)) {
            Ok((kind, text)) => (StatusCode::OK, kind, text),
            Err((status, reason)) => (status, "text/plain; charset=utf-8", reason),
        };
        let mut response = Response::new(Body::from(text));
        *response.status_mut() = status;
        let headers = [
            (header::CONTENT_TYPE, kind),
            (header::CACHE_CONTROL, "no-store"),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::REFERRER_POLICY, "same-origin"),
            (header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'"),
        ];
        response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
        response
    }

    /// Any site that the user has open can send requests to loopback, and can point a name of its own at it.
    fn admit(&self, request: &Request<Body>) -> Result<(), Refusal> {
        let refuse = |reason: &str| Err((StatusCode::FORBIDDEN, reason.into()));
        let text = |name| request.headers().get(name).map(|value: &HeaderValue| value.to_str().unwrap_or_default());
        let is_ours =
            |host: &&str| ["127.0.0.1", "localhost"].iter().any(|name| *host == format!("{name}:{}", self.port));
        let Some(host) = text(header::HOST).filter(is_ours) else {
            return refuse("the debugger answers only at 127.0.0.1 or localhost, on its own port");
        };
        if text(header::ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
            return refuse("the debugger answers only its own page");
        }
        // Every byte is compared, so that the time taken says nothing of the token.
        let path = request.uri().path();
        let difference = path.bytes().zip(self.path.bytes()).fold(0, |bits, (given, own)| bits | (given ^ own));
        if path.len() != self.path.len() || difference != 0 {
            return refuse("open the whole address that the program printed: it is new on each run");
        }
        Ok(())
    }

    /// Gives the type of the content, and the content.
    fn serve(&self, request: &mut Request<Body>) -> Result<(&'static str, String), Refusal> {
        match *request.method() {
            Method::GET if self.shared.strong_count() == 0 => Err(routes::stopped()),
            Method::GET => Ok(("text/html; charset=utf-8", page())),
            Method::POST => {
                let mut json = Vec::new();
                let bad = |cause: &dyn std::fmt::Display| (StatusCode::BAD_REQUEST, format!("bad request: {cause}"));
                request.body_mut().take(MAX_QUESTION_BYTES + 1).read_to_end(&mut json).map_err(|cause| bad(&cause))?;
                if json.len() as u64 > MAX_QUESTION_BYTES {
                    return Err((
                        StatusCode::PAYLOAD_TOO_LARGE,
                        format!("a request has at most {MAX_QUESTION_BYTES} bytes"),
                    ));
                }
                let question = serde_json::from_slice(&json).map_err(|cause| bad(&cause))?;
                Ok(("application/json", routes::answer(&self.shared, question)?))
            }
            _ => Err((StatusCode::METHOD_NOT_ALLOWED, "the debugger takes GET and POST".into())),
        }
    }
}

fn page() -> String {
    let script = [
        include_str!("connection.js"),
        include_str!("agents.js"),
        include_str!("breakpoints.js"),
        include_str!("live.js"),
    ];
    let parts = Parts {
        title: "Live",
        connect: "'self'",
        style: include_str!("live.css"),
        markup: include_str!("live.html"),
        data: "null",
        script: &script.join("\n"),
    };
    parts.to_html()
}
