//! Text to labelled mentions, and those to a draft spec and its tool calls.

mod assemble;
pub mod lexer;
pub mod markup;
mod question;
mod request;
pub mod role;
pub mod view;

pub use assemble::{Draft, assemble, intent_of};
pub use question::{Choice, Question};
pub use request::Request;
