//! Who may talk to the server, and what a browser may do with its replies.

use std::sync::{Arc, Mutex, PoisonError};

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use sha2::{Digest, Sha256};

use crate::finding::Stop;

/// Sent with every reply that does not set its own.
const HEADERS: [(&str, &str); 6] = [
    ("content-security-policy", "default-src 'none'; frame-ancestors 'none'; sandbox"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
    ("x-dns-prefetch-control", "off"),
];

/// The port and the secrets of one run.
///
/// The token is the first part of every path. A cookie would also be sent to every other port of this computer.
pub struct Guard {
    port: u16,
    pub token: String,
    invitation: Mutex<Option<String>>,
}

impl Guard {
    pub fn new(port: u16) -> Result<Self, Stop> {
        Ok(Self { port, token: secret()?, invitation: Mutex::new(None) })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    pub fn invite(&self) -> Result<String, Stop> {
        let code = secret()?;
        let address = format!("http://127.0.0.1:{}/{code}", self.port);
        *self.invitation.lock().unwrap_or_else(PoisonError::into_inner) = Some(code);
        Ok(address)
    }

    /// Whether the request names this server and, if a page sent it, came from this server's page.
    fn is_local(&self, headers: &HeaderMap) -> bool {
        let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
        // Browsers leave out the default port.
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost")
            && port == self.port.to_string()
            && headers.get_all(header::ORIGIN).iter().all(|origin| *origin == format!("http://{host}"))
    }

    /// The reply to a request that goes no further.
    fn turn_away(&self, request: &Request) -> Option<Response> {
        let refuse = |why: &'static str| Some((StatusCode::FORBIDDEN, why).into_response());
        if !self.is_local(request.headers()) {
            return refuse("Corbel answers only its own page, on this computer.");
        }
        let mut parts = request.uri().path().split('/').skip(1);
        let (first, is_bare) = (parts.next().unwrap_or_default(), parts.next().is_none());
        let mut invitation = self.invitation.lock().unwrap_or_else(PoisonError::into_inner);
        if same(first, &self.token) || invitation.take_if(|code| is_bare && same(first, code)).is_some() {
            return is_bare.then(|| Redirect::to(&format!("/{}/", self.token)).into_response());
        }
        refuse("This address is incomplete or from an earlier run. Open the one that `corbel serve` printed.")
    }
}

/// Lets through only requests with the right host, origin and token.
pub async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.turn_away(&request) {
        Some(response) => response,
        None => next.run(request).await,
    };
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

fn secret() -> Result<String, Stop> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)
        .map_err(|error| Stop::Failed(format!("The system gives no random numbers: {error}.")))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// Compares digests, so that the time taken says nothing of the secret.
fn same(given: &str, secret: &str) -> bool {
    Sha256::digest(given) == Sha256::digest(secret)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn status(guard: &Guard, address: &str, headers: &[(&str, &str)]) -> Option<u16> {
        let request =
            headers.iter().fold(Request::get(address), |request, (name, value)| request.header(*name, *value));
        guard.turn_away(&request.body(Default::default()).unwrap()).map(|response| response.status().as_u16())
    }

    #[test]
    fn only_this_host_origin_and_token_pass() {
        let guard = Guard::new(8123).unwrap();
        let (page, host) = (guard.address(), ("host", "127.0.0.1:8123"));
        assert_eq!(status(&guard, &page, &[host]), None);
        assert_eq!(status(&guard, &page, &[("host", "localhost:8123"), ("origin", "http://localhost:8123")]), None);
        assert_eq!(status(&guard, page.trim_end_matches('/'), &[host]), Some(303));
        for other in ["", "127.0.0.1", "127.0.0.1:8124", "localhost.example:8123"] {
            assert_eq!(status(&guard, &page, &[("host", other)]), Some(403), "{other}");
        }
        for other in ["null", "http://127.0.0.1:8124", "https://127.0.0.1:8123"] {
            assert_eq!(status(&guard, &page, &[host, ("origin", other)]), Some(403), "{other}");
        }
        assert_eq!(status(&guard, "/", &[host]), Some(403));
        assert_eq!(status(&guard, &Guard::new(8123).unwrap().address(), &[host]), Some(403));
    }

    #[test]
    fn an_invitation_works_once() {
        let guard = Guard::new(8123).unwrap();
        let invitation = guard.invite().unwrap();
        assert!(!invitation.contains(&guard.token));
        assert_eq!([0; 2].map(|_| status(&guard, &invitation, &[("host", "127.0.0.1:8123")])), [Some(303), Some(403)]);
    }
}
