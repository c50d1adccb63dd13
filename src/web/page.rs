//! The embedded page, and the content policy of each thing that a browser shows.

use axum::body::Bytes;
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{Html, IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use crate::report::frame::SCRIPTS;

/// Trusted types make a browser refuse any text that a script tries to use as markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";
const VIEWER_SCRIPT: &str = include_str!("viewer.js");
const VIEWER_STYLE: &str = concat!(include_str!("page/theme.css"), include_str!("viewer.css"));

macro_rules! embedded {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = &embedded![
    "index.html",
    "icon.svg",
    "theme.css",
    "layout.css",
    "talk.css",
    "result.css",
    "app.js",
    "api.js",
    "dom.js",
    "talk.js",
    "result.js",
    "drawing.js",
    "form.js",
    "schedule.js",
    "readback.js",
    "schema.js"
];

/// One of the page's own files.
pub fn file(name: &str) -> Option<Response> {
    let (_, text) = FILES.iter().find(|(known, _)| *known == name)?;
    Some(([(CONTENT_TYPE, media_type(name)), (CONTENT_SECURITY_POLICY, POLICY)], *text).into_response())
}

pub fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    }
}

/// A frame's report, in a sandbox where only its own scripts run.
pub fn report(html: Bytes) -> Response {
    // A browser hashes a script after making its line ends plain, whatever a Windows checkout made of them.
    let hash = |script: &str| BASE64_STANDARD.encode(Sha256::digest(script.replace("\r\n", "\n")));
    let (report, viewer) = (hash(&SCRIPTS.concat()), hash(VIEWER_SCRIPT));
    let policy = format!(
        "default-src 'none'; script-src 'sha256-{report}' 'sha256-{viewer}'; style-src 'unsafe-inline'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'self'; sandbox allow-scripts allow-modals"
    );
    ([(CONTENT_SECURITY_POLICY, policy)], Html(html)).into_response()
}

/// The report, rearranged by a further script as one large view of the frame.
pub fn viewer(html: &[u8]) -> Response {
    let added = format!("<style>{VIEWER_STYLE}</style><script>{VIEWER_SCRIPT}</script>");
    report([html, added.as_bytes()].concat().into())
}
