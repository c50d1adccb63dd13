//! The addresses that the page uses, and the limits on what they take in.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde::Deserialize;
use serde_json::json;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::act::{Action, act};
use super::guard::{self, Guard};
use super::page;
use super::session::Sessions;
use super::shown::{Bench, Shown};
use super::task::Task;
use crate::agent::Agent;
use crate::knowledge::Knowledge;
use crate::spec::MOST_SPEC_BYTES;
use crate::store::Home;
use crate::store::table::MOST_TABLE_BYTES;

/// The most requests that are at work or waiting.
const MOST_TASKS: usize = 16;
/// A body that takes longer than this to arrive gives up its place.
const PATIENCE: Duration = Duration::from_secs(30);
const MOST_ID_BYTES: usize = 64;

struct App {
    agent: Agent,
    home: Home,
    sessions: Mutex<Sessions>,
    places: Arc<Semaphore>,
    heavy: Mutex<()>,
}

type Shared = State<Arc<App>>;
type Reply = Result<Response, Refusal>;

/// Why a request did nothing.
struct Refusal(StatusCode, String);

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, Json(json!({"message": self.1}))).into_response()
    }
}

fn missing() -> Refusal {
    Refusal(StatusCode::NOT_FOUND, "That is no longer on show. Reload the page.".into())
}

pub fn router(guard: Arc<Guard>, agent: Agent, home: Home) -> Router {
    let places = Arc::new(Semaphore::new(MOST_TASKS));
    let app = App { agent, home, sessions: Mutex::default(), places, heavy: Mutex::default() };
    let at = |path: &str| format!("/{}/{path}", guard.token);
    Router::new()
        .route(&at(""), get(async || page::file("index.html").ok_or_else(missing)))
        .route(&at("{name}"), get(async |Path(name): Path<String>| page::file(&name).ok_or_else(missing)))
        .route(&at("schema"), get(async || Json(crate::spec::schema())))
        .route(&at("talk/{id}"), get(state).post(action))
        .route(&at("talk/{id}/task"), get(progress).delete(cancel))
        .route(&at("talk/{id}/upload"), post(upload))
        .route(&at("talk/{id}/{revision}/{part}"), get(part))
        .route(&at("talk/{id}/{revision}/files/{name}"), get(file))
        .with_state(Arc::new(app))
        .layer(middleware::from_fn_with_state(guard.clone(), guard::check))
}

impl App {
    fn sessions(&self) -> MutexGuard<'_, Sessions> {
        self.sessions.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn task(&self, id: &str) -> Option<Arc<Task>> {
        self.sessions().find(id)?.task.clone()
    }

    /// Looks at a result, if it is the one on show.
    fn shown<T>(&self, id: &str, revision: usize, look: impl FnOnce(&Shown) -> Option<T>) -> Result<T, Refusal> {
        let sessions = self.sessions();
        let shown = sessions.find(id).and_then(|entry| entry.session.shown.as_ref());
        shown.filter(|shown| shown.revision == revision).and_then(look).ok_or_else(missing)
    }

    /// Takes a place in the queue and only then reads the body, so that waiting bodies are limited too.
    async fn admit(&self, body: Body, limit: usize) -> Result<(OwnedSemaphorePermit, Bytes), Refusal> {
        let full = |_| Refusal(StatusCode::TOO_MANY_REQUESTS, "Corbel is busy with other work. Try again.".into());
        let place = self.places.clone().try_acquire_owned().map_err(full)?;
        let slow = |_| Refusal(StatusCode::REQUEST_TIMEOUT, "The request did not arrive whole. Try again.".into());
        let read = tokio::time::timeout(PATIENCE, axum::body::to_bytes(body, limit)).await.map_err(slow)?;
        let large = |_| {
            let message = format!("That is larger than the limit of {} MB. Split or shorten it.", limit >> 20);
            Refusal(StatusCode::PAYLOAD_TOO_LARGE, message)
        };
        Ok((place, read.map_err(large)?))
    }
}

async fn state(State(app): Shared, Path(id): Path<String>) -> Response {
    let session = app.sessions().find(&id).map(|entry| entry.session.clone());
    Json(session.unwrap_or_default().state()).into_response()
}

async fn progress(State(app): Shared, Path(id): Path<String>) -> Response {
    Json(app.task(&id).map(|task| task.progress())).into_response()
}

async fn cancel(State(app): Shared, Path(id): Path<String>) -> Response {
    Json(app.task(&id).inspect(|task| task.cancel()).is_some()).into_response()
}

async fn part(State(app): Shared, Path((id, revision, part)): Path<(String, usize, String)>) -> Reply {
    match part.as_str() {
        "view" => {
            let view = app.shown(&id, revision, |shown| Some(shown.view.clone()))?;
            Ok(([(header::CONTENT_TYPE, "application/json")], view).into_response())
        }
        "report" => app.shown(&id, revision, Shown::report).map(page::report),
        "viewer" => app.shown(&id, revision, Shown::report).map(|html| page::viewer(&html)),
        _ => Err(missing()),
    }
}

async fn file(State(app): Shared, Path((id, revision, name)): Path<(String, usize, String)>) -> Reply {
    let bytes = app.shown(&id, revision, |shown| shown.file(&name))?;
    let encoded: String = name.bytes().map(|byte| format!("%{byte:02X}")).collect();
    let disposition = [(header::CONTENT_DISPOSITION, format!("attachment; filename*=UTF-8''{encoded}"))];
    Ok(([(header::CONTENT_TYPE, page::media_type(&name))], disposition, bytes).into_response())
}

#[derive(Deserialize)]
struct Sent {
    /// The version of the session that the page shows.
    seen: u64,
    /// An upload's file name.
    #[serde(default)]
    name: String,
}

async fn action(State(app): Shared, Path(id): Path<String>, Query(sent): Query<Sent>, body: Body) -> Reply {
    let (place, bytes) = app.admit(body, MOST_SPEC_BYTES).await?;
    let malformed = |error| Refusal(StatusCode::BAD_REQUEST, format!("The request is malformed: {error}."));
    perform(app, &id, sent.seen, serde_json::from_slice(&bytes).map_err(malformed)?, place).await
}

async fn upload(State(app): Shared, Path(id): Path<String>, Query(sent): Query<Sent>, body: Body) -> Reply {
    let (place, bytes) = app.admit(body, MOST_TABLE_BYTES).await?;
    perform(app, &id, sent.seen, Action::Upload { name: sent.name, bytes }, place).await
}

/// Frees a session and stops its work when its request ends, even by the page being closed.
struct Claim<'a> {
    app: &'a App,
    id: &'a str,
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        let mut sessions = self.app.sessions();
        sessions.open(self.id).task.take().inspect(|task| task.cancel());
        sessions.trim();
    }
}

async fn perform(app: Arc<App>, id: &str, seen: u64, action: Action, place: OwnedSemaphorePermit) -> Reply {
    let conflict = |message: &str| Refusal(StatusCode::CONFLICT, message.into());
    let task = Arc::new(Task::default());
    let mut session = {
        let mut sessions = app.sessions();
        let (version, is_busy) = sessions.find(id).map_or((0, false), |it| (it.session.version, it.task.is_some()));
        if id.len() > MOST_ID_BYTES {
            return Err(missing());
        } else if is_busy {
            return Err(conflict("This conversation is at work in another tab. Try again when it has finished."));
        } else if version != seen {
            return Err(conflict("This conversation was changed in another tab, or closed. Look, then try again."));
        }
        let entry = sessions.open(id);
        entry.task = Some(task.clone());
        entry.session.clone()
    };
    let _claim = Claim { app: &app, id };
    let (shared, watched) = (app.clone(), task.clone());
    let work = tokio::task::spawn_blocking(move || {
        // The place is given up when the thread is free, which may be after a cancelled request has had its reply.
        let _place = place;
        let knowledge = Knowledge::open(&shared.home);
        let bench = Bench { agent: &shared.agent, knowledge, task: &watched, heavy: &shared.heavy };
        act(&mut session, action, &bench).map(|reply| (session, reply))
    });
    let ended = tokio::select! {
        biased;
        () = task.cancelled() => return Err(conflict("Cancelled. Nothing has changed.")),
        ended = work => ended,
    };
    let broke = |_| Refusal(StatusCode::INTERNAL_SERVER_ERROR, "Corbel failed on this. Nothing has changed.".into());
    let (session, reply) =
        ended.map_err(broke)?.map_err(|stop| Refusal(StatusCode::UNPROCESSABLE_ENTITY, stop.to_string()))?;
    app.sessions().open(id).session = session;
    Ok(Json(reply).into_response())
}
