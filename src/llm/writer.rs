//! The agent model: it answers a prompt with text that a grammar allows.

use std::sync::Arc;

use llguidance::api::TopLevelGrammar;
use llguidance::toktrie::{InferenceCapabilities, TokEnv, TokenizerEnv};
use llguidance::{Matcher, ParserFactory};

use super::Watcher;
use super::chat::Template;
use super::decoder::{Decoder, unusable};
use super::gguf::first_line;
use super::vocabulary::Vocabulary;
use crate::finding::Stop;
use crate::store::Home;

/// What the model is asked.
#[derive(Clone, Copy, Debug, Default)]
pub struct Prompt<'a> {
    /// The instructions, then example requests and answers in turn. Their state is kept on disk.
    pub fixed: &'a [&'a str],
    /// Further requests and answers in turn, ending with the request to answer.
    pub fresh: &'a [&'a str],
}

/// A whole model with its tokenizer and chat template, in the middle of one answer.
pub struct Writer {
    decoder: Decoder,
    vocabulary: Arc<Vocabulary>,
    template: Template,
    grammars: ParserFactory,
    tokens: Vec<u32>,
}

impl Writer {
    /// Reads the tokenizer and the chat template from `decoder`'s file.
    pub fn new(decoder: Decoder) -> Result<Self, Stop> {
        let faulty = |error: candle_core::Error| unusable(&decoder.file.path, &first_line(&error));
        let vocabulary = Arc::new(Vocabulary::read(&decoder.file, decoder.vocabulary()).map_err(faulty)?);
        let template = Template::read(&decoder.file, &vocabulary).map_err(faulty)?;
        let grammars = ParserFactory::new(&(vocabulary.clone() as TokEnv), InferenceCapabilities::default(), &[]);
        let mut grammars = grammars.map_err(|error| unusable(&decoder.file.path, &error.to_string()))?;
        grammars.quiet();
        Ok(Self { decoder, vocabulary, template, grammars, tokens: Vec::new() })
    }

    /// The tokens of `prompt`, up to where the answer begins.
    pub fn tokens(&self, prompt: Prompt) -> Result<Vec<u32>, Stop> {
        let tokens = self.template.tokens(&self.vocabulary, &[prompt.fixed, prompt.fresh].concat());
        tokens.map_err(|error| unusable(&self.decoder.file.path, &format!("its chat template fails ({error})")))
    }

    /// Reads `prompt` and begins the answer. A prompt that the model cannot hold is refused, never cut.
    pub fn begin(&mut self, prompt: Prompt, home: &Home, progress: Watcher) -> Result<(), Stop> {
        self.tokens = self.tokens(prompt)?;
        self.decoder.admit(&self.tokens)?;
        let alone = self.tokens(Prompt { fresh: &["?"], ..prompt })?;
        let fixed = alone.iter().zip(&self.tokens).take_while(|(a, b)| a == b).count();
        self.decoder.read_fixed(&self.tokens[..fixed], home, progress)?;
        self.decoder.read(&self.tokens, progress)
    }

    /// Adds `text` to the answer, as if the model had written it.
    pub fn append(&mut self, text: &str) {
        self.vocabulary.encode(text, &mut self.tokens);
    }

    /// Adds the likeliest text that `grammar`, in llguidance's Lark syntax, allows. Nothing, if that takes more than
    /// `most_tokens`.
    pub fn write(&mut self, grammar: &str, most_tokens: usize) -> Result<Option<String>, Stop> {
        let failed = |error: &dyn std::fmt::Display| {
            Stop::Failed(format!("The agent model's grammar failed: {error}. Use `--model quick` to go without it."))
        };
        let mut matcher = Matcher::new(self.grammars.create_parser(TopLevelGrammar::from_lark(grammar.into())));
        let start = self.tokens.len();
        while self.tokens.len() - start <= most_tokens {
            // Tokens that the grammar forces are read with the next pass, in one batch.
            self.tokens.extend(matcher.consume_ff_tokens());
            if let Some(error) = matcher.get_error() {
                return Err(failed(&error));
            }
            if matcher.is_accepting().map_err(|error| failed(&error))? {
                return Ok(Some(self.vocabulary.tok_trie().decode_str(&self.tokens[start..])));
            }
            let allowed = matcher.compute_mask().map_err(|error| failed(&error))?;
            self.decoder.read(&self.tokens, &|_| {})?;
            // The mask has a word for each 32 tokens, as the output matrix has a panel.
            let logits = self.decoder.logits(&|panel| allowed.as_slice().get(panel).is_some_and(|word| *word != 0))?;
            let offers = allowed.iter().filter_map(|id| Some((id, *logits.get(id as usize)?)));
            let (token, _) = offers.max_by(|a, b| a.1.total_cmp(&b.1)).ok_or_else(|| failed(&"no token fits"))?;
            matcher.consume_token(token).map_err(|error| failed(&error))?;
            self.tokens.push(token);
        }
        Ok(None)
    }
}
