//! The stored form of tagged text.
//!
//! A passage is a run of whole sentences: their text, one sentence a line, and their tokens packed
//! into about two bytes each. Keeping passages short lets SQL quote a sentence without unpacking a
//! whole book. All numbers in the packed form are unsigned LEB128:
//!
//! ```text
//! labels   count, then for each: Tag code, length, the label as the file gave it
//! token    label number + 1, then length * 4 + layout, then what the layout adds
//! 0        the end of a sentence
//! ```
//!
//! | Layout | The token is | Adds |
//! |---|---|---|
//! | 0 | the next `length` bytes of the text | |
//! | 1 | the same, after one space or line end | |
//! | 2 | the first word of a contraction, whose text comes next (French *du*) | gap, form |
//! | 3 | a later word of that contraction; `length` is 0 | form |

use std::ops::Range;

use foldhash::HashMap;
use integer_encoding::VarInt;

use super::{Class, Tag};

/// A passage ends with the first sentence that takes it past this many bytes.
const PASSAGE_BYTES: usize = 16 * 1024;

const END_OF_SENTENCE: usize = 0;
const ADJACENT: usize = 0;
const SPACED: usize = 1;
const CONTRACTION: usize = 2;
const CONTRACTION_CONTINUED: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Passage {
    pub text: String,
    pub tokens: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token<'a> {
    pub form: &'a str,
    /// The tag as its file or tagger wrote it; empty when there was none.
    pub label: &'a str,
    pub tag: Tag,
}

#[derive(Debug, thiserror::Error)]
#[error("a stored passage is damaged; restore the database from a backup")]
pub(crate) struct Corrupt;

/// Packs the tokens of one document into passages.
#[derive(Default)]
pub(crate) struct PassageWriter {
    finished: Vec<Passage>,
    text: String,
    body: Vec<u8>,
    header: Vec<u8>,
    /// The number of each label in this passage, for each tag that it has stood for.
    labels: HashMap<Box<str>, Vec<(Tag, usize)>>,
    label_count: usize,
    in_sentence: bool,
    token_count: u64,
}

impl PassageWriter {
    /// Adds a token to the current sentence. One with an empty form is ignored.
    ///
    /// A term is a string whose spaces part its words, so a form that holds spaces (*New York*)
    /// becomes several tokens, unless its class is *other* (*10 000*).
    pub(crate) fn push(&mut self, token: Token<'_>, space_before: bool) {
        if token.form.bytes().all(|byte| byte.is_ascii_graphic()) {
            self.push_word(token, space_before);
        } else if token.tag.class() == Class::Other {
            let form = &one_word(token.form);
            self.push_word(Token { form, ..token }, space_before);
        } else {
            for (index, form) in parts(token.form).enumerate() {
                self.push_word(Token { form, ..token }, space_before || index > 0);
            }
        }
    }

    /// Adds the words of a contraction, which is quoted as `surface`: *du* for *de le*.
    pub(crate) fn push_contraction(&mut self, surface: &str, words: &[Token], space_before: bool) {
        let surface = one_word(surface);
        for (index, word) in words.iter().enumerate() {
            self.pack_label(word);
            if index == 0 {
                let gap = self.write(&surface, space_before);
                pack(&mut self.body, surface.len() * 4 + CONTRACTION);
                pack(&mut self.body, gap);
            } else {
                pack(&mut self.body, CONTRACTION_CONTINUED);
            }
            pack_str(&mut self.body, &one_word(word.form));
        }
    }

    /// Ends the current sentence, if it has any tokens.
    pub(crate) fn end_sentence(&mut self) {
        if std::mem::take(&mut self.in_sentence) {
            pack(&mut self.body, END_OF_SENTENCE);
            if self.text.len() >= PASSAGE_BYTES {
                self.end_passage();
            }
        }
    }

    pub(crate) fn token_count(&self) -> u64 {
        self.token_count
    }

    pub(crate) fn finish(mut self) -> Vec<Passage> {
        self.end_sentence();
        if !self.body.is_empty() {
            self.end_passage();
        }
        self.finished
    }

    fn push_word(&mut self, token: Token<'_>, space_before: bool) {
        if !token.form.is_empty() {
            self.pack_label(&token);
            let gap = self.write(token.form, space_before);
            let layout = if gap == 0 { ADJACENT } else { SPACED };
            pack(&mut self.body, token.form.len() * 4 + layout);
        }
    }

    /// Appends to the text and returns the number of bytes put before it.
    fn write(&mut self, form: &str, space_before: bool) -> usize {
        let before = self.text.len();
        if !self.in_sentence && !self.text.is_empty() {
            self.text.push('\n');
        } else if self.in_sentence && space_before {
            self.text.push(' ');
        }
        self.in_sentence = true;
        let gap = self.text.len() - before;
        self.text.push_str(form);
        gap
    }

    fn pack_label(&mut self, token: &Token) {
        let known = self.labels.get(token.label).and_then(|tags| {
            let same_tag = tags.iter().find(|(tag, _)| *tag == token.tag);
            same_tag.map(|&(_, number)| number)
        });
        let number = known.unwrap_or_else(|| {
            self.label_count += 1;
            pack(&mut self.header, token.tag as usize);
            pack_str(&mut self.header, token.label);
            let tags = self.labels.entry(token.label.into()).or_default();
            tags.push((token.tag, self.label_count));
            self.label_count
        });
        pack(&mut self.body, number);
        self.token_count += 1;
    }

    fn end_passage(&mut self) {
        let mut tokens = Vec::with_capacity(4 + self.header.len() + self.body.len());
        pack(&mut tokens, std::mem::take(&mut self.label_count));
        tokens.append(&mut self.header);
        tokens.append(&mut self.body);
        self.labels.clear();
        let text = self.text.clone();
        self.text.clear();
        self.finished.push(Passage { text, tokens });
    }
}

/// The pieces of a form between white space and NULs, which PostgreSQL cannot store.
fn parts(form: &str) -> impl Iterator<Item = &str> {
    form.split(|c: char| c.is_whitespace() || c == '\0')
        .filter(|part| !part.is_empty())
}

fn one_word(form: &str) -> String {
    parts(form).collect::<Vec<_>>().join("\u{a0}")
}

fn pack(out: &mut Vec<u8>, number: usize) {
    match u8::try_from(number) {
        Ok(byte) if byte < 0x80 => out.push(byte),
        _ => out.extend(number.encode_var_vec()),
    }
}

fn pack_str(out: &mut Vec<u8>, text: &str) {
    pack(out, text.len());
    out.extend(text.as_bytes());
}

struct Unpacker<'a>(&'a [u8]);

impl<'a> Unpacker<'a> {
    #[inline]
    fn number(&mut self) -> Result<usize, Corrupt> {
        let (number, size) = match self.0.first() {
            Some(&byte) if byte < 0x80 => (usize::from(byte), 1),
            _ => u32::decode_var(self.0)
                .map(|(number, size)| (number as usize, size))
                .ok_or(Corrupt)?,
        };
        self.0 = &self.0[size..];
        Ok(number)
    }

    fn str(&mut self) -> Result<&'a str, Corrupt> {
        let length = self.number()?;
        let (bytes, rest) = self.0.split_at_checked(length).ok_or(Corrupt)?;
        self.0 = rest;
        str::from_utf8(bytes).map_err(|_| Corrupt)
    }
}

impl Passage {
    /// Calls `each` with every sentence's tokens and the bytes of the text that they stand for.
    pub(crate) fn for_each_sentence<'a>(
        &'a self,
        mut each: impl FnMut(&[(Token<'a>, Range<usize>)]),
    ) -> Result<(), Corrupt> {
        let mut input = Unpacker(&self.tokens);
        let mut labels = Vec::new();
        for _ in 0..input.number()? {
            let tag = Tag::from_code(input.number()?).ok_or(Corrupt)?;
            labels.push((tag, input.str()?));
        }
        let mut sentence = Vec::new();
        let mut span = 0..0;
        while !input.0.is_empty() {
            let label_number = input.number()?;
            if label_number == END_OF_SENTENCE {
                each(&sentence);
                sentence.clear();
                continue;
            }
            let &(tag, label) = labels.get(label_number - 1).ok_or(Corrupt)?;
            let packed = input.number()?;
            let (length, layout) = (packed / 4, packed % 4);
            let start = match layout {
                ADJACENT => span.end,
                SPACED => span.end + 1,
                CONTRACTION => span.end + input.number()?,
                _ => span.start,
            };
            if layout != CONTRACTION_CONTINUED {
                span = start..start + length;
            }
            let written = self.text.get(span.clone()).ok_or(Corrupt)?;
            let form = match layout {
                ADJACENT | SPACED => written,
                _ => input.str()?,
            };
            sentence.push((Token { form, label, tag }, span.clone()));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn token<'a>(form: &'a str, label: &'a str, tag: Tag) -> Token<'a> {
        Token { form, label, tag }
    }

    fn sentences(passages: &[Passage]) -> Vec<Vec<Token<'_>>> {
        let mut all = Vec::new();
        for passage in passages {
            let keep = |tokens: &[(_, _)]| all.push(tokens.iter().map(|t| t.0).collect());
            passage.for_each_sentence(keep).unwrap();
        }
        all
    }

    #[test]
    fn a_contraction_is_quoted_as_written_and_counted_as_its_words() {
        let words = [
            token("Prix", "NOUN", Tag::Noun),
            token("de", "ADP", Tag::Preposition),
            token("le", "DET", Tag::Determiner),
            token("blé", "NOUN", Tag::Noun),
            token(".", "PUNCT", Tag::Other),
        ];
        let mut writer = PassageWriter::default();
        writer.push(words[0], true);
        writer.push_contraction("du", &words[1..3], true);
        writer.push(words[3], true);
        writer.push(words[4], false);
        let passages = writer.finish();
        assert_eq!(passages[0].text, "Prix du blé.");
        assert_eq!(sentences(&passages), [words]);
    }

    #[test]
    fn a_name_with_a_space_is_two_words_and_a_number_is_one() {
        let mut writer = PassageWriter::default();
        writer.push(token("New York", "NP", Tag::ProperNoun), true);
        writer.push(token("10 000", "CD", Tag::Number), true);
        let passages = writer.finish();
        let forms: Vec<_> = sentences(&passages)[0].iter().map(|t| t.form).collect();
        assert_eq!(forms, ["New", "York", "10\u{a0}000"]);
    }

    #[test]
    fn random_sentences_come_back_as_written_across_passages() {
        let mut random = fastrand::Rng::with_seed(1);
        let long = "x".repeat(300);
        let forms = ["a", "Zellkern", "é", "肝臓", "-", &long];
        let labels: Vec<_> = (0..200).map(|n| format!("T{n}")).collect();
        let mut writer = PassageWriter::default();
        let mut written = Vec::new();
        for _ in 0..400 {
            let mut sentence = Vec::new();
            for _ in 0..random.usize(1..12) {
                let tag = Tag::from_code(random.usize(..14)).unwrap();
                let label = &labels[random.usize(..200)];
                let next = token(forms[random.usize(..forms.len())], label, tag);
                writer.push(next, random.bool());
                sentence.push(next);
            }
            writer.end_sentence();
            written.push(sentence);
        }
        let passages = writer.finish();
        assert!(passages.len() > 1);
        assert_eq!(sentences(&passages), written);
        let lines: usize = passages.iter().map(|p| p.text.lines().count()).sum();
        assert_eq!(lines, written.len());
    }

    #[test]
    fn damaged_bytes_never_panic() {
        let mut random = fastrand::Rng::with_seed(2);
        let whole = crate::text::testing::passages("é/N cell/N\nwall/N").remove(0);
        let mut refused = 0;
        for _ in 0..500 {
            let mut passage = whole.clone();
            passage.tokens[random.usize(..whole.tokens.len())] = random.u8(..);
            refused += usize::from(passage.for_each_sentence(|_| ()).is_err());
        }
        assert!(refused > 0);
    }
}
