//! A conversation as tokens, laid out by the model's own chat template.

use candle_core::Context;
use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, Error, ErrorKind, Value, context};

use super::gguf::Gguf;
use super::vocabulary::Vocabulary;

/// Brackets a message's number in the rendered template. The template never sees a message's text, so no request can
/// steer it or spell a control token.
const STAND_IN: char = '\u{e000}';

pub struct Template {
    templates: Environment<'static>,
    /// Whether it has a system role. Without one, the instructions open the first message.
    has_system: bool,
}

impl Template {
    pub fn read(file: &Gguf, vocabulary: &Vocabulary) -> candle_core::Result<Self> {
        let source =
            file.text("tokenizer.chat_template").context("it has no chat template, so it is no instruct model")?;
        let token =
            |key: &str| file.number(&format!("tokenizer.ggml.{key}_id")).map(|id| vocabulary.spelling(id as u32));
        let tokens = ["bos_token", "eos_token"].map(|key| (key, token(key).unwrap_or_default()));
        Self::new(source, tokens).map_err(|error| candle_core::Error::msg(format!("its chat template fails ({error})")))
    }

    /// Sets the template up as transformers does.
    fn new(source: &str, tokens: [(&'static str, String); 2]) -> Result<Self, Error> {
        let mut templates = Environment::new();
        templates.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
        templates.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        templates.add_function("raise_exception", |why: String| {
            Err::<Value, _>(Error::new(ErrorKind::InvalidOperation, why))
        });
        // A fixed date keeps the prompt, and so its state on disk, the same from day to day.
        templates.add_function("strftime_now", |_: &str| "01 July 2025");
        tokens.into_iter().for_each(|(key, text)| templates.add_global(key, text));
        // These tags only mark text for training.
        let source = source.replace("{% generation %}", "{% if true %}").replace("{% endgeneration %}", "{% endif %}");
        templates.add_template_owned("chat", source)?;
        let mut template = Self { templates, has_system: true };
        template.has_system = template.render(4).is_ok_and(|text| text.matches(STAND_IN).count() == 8);
        template.render(4).map(|_| template)
    }

    /// The layout of `count` messages: instructions, then the user and the model in turn.
    fn render(&self, count: usize) -> Result<String, Error> {
        let stand_in = |index: usize| format!("{STAND_IN}{index}{STAND_IN}");
        let message = |index: usize| match index {
            0 => context! { role => "system", content => stand_in(0) },
            1 if !self.has_system => {
                context! { role => "user", content => format!("{}\n\n{}", stand_in(0), stand_in(1)) }
            }
            _ => context! { role => ["assistant", "user"][index % 2], content => stand_in(index) },
        };
        let messages: Vec<Value> = (usize::from(!self.has_system)..count).map(message).collect();
        let settings = context! { messages, add_generation_prompt => true, enable_thinking => false };
        self.templates.get_template("chat")?.render(settings)
    }

    /// The tokens of `messages`, up to where the model's answer to the last one begins.
    pub fn tokens(&self, vocabulary: &Vocabulary, messages: &[&str]) -> Result<Vec<u32>, Error> {
        let (mut tokens, mut text) = (Vec::new(), String::new());
        for (index, mut part) in self.render(messages.len())?.split(STAND_IN).enumerate() {
            if index % 2 == 1 {
                text += part.parse().ok().and_then(|number: usize| messages.get(number)).unwrap_or(&"");
                continue;
            }
            while let Some(letter) = part.chars().next() {
                let control = vocabulary.control_at(part);
                match control {
                    Some((token, _)) => {
                        vocabulary.encode_opening(&std::mem::take(&mut text), &mut tokens);
                        tokens.push(token);
                    }
                    None => text.push(letter),
                }
                part = &part[control.map_or(letter.len_utf8(), |(_, length)| length)..];
            }
        }
        vocabulary.encode_opening(&text, &mut tokens);
        if let Some(opening) = vocabulary.opening.filter(|opening| tokens.first() != Some(opening)) {
            tokens.insert(0, opening);
        }
        Ok(tokens)
    }
}
