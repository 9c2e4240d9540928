//! `word/TAG` and `word_TAG`, a sentence a line.

use super::labels::Labels;
use crate::read::documents::{Documents, MAX_SENTENCE_BYTES};
use crate::read::{Error, numbered_lines};
use crate::text::Token;

pub(super) fn read<'a>(
    text: &'a str,
    separator: u8,
    labels: &mut Labels<'a>,
    documents: &mut Documents,
) -> Result<(), Error> {
    let mut unescaped = String::new();
    for (number, line) in numbered_lines(text) {
        if line.len() > MAX_SENTENCE_BYTES {
            return Err(Error::LongSentence { line: number });
        }
        let has_escapes = line.contains('\\');
        let push = |written: &'a str| {
            let (mut form, label) = split(written, separator);
            let tag = match label {
                Some(label) => labels.tag(number, written, label)?,
                None => labels.no_tag(number, written)?,
            };
            if has_escapes && form.contains("\\/") {
                unescaped.clear();
                unescaped.extend(form.split("\\/").flat_map(|part| ["/", part]).skip(1));
                form = &unescaped;
            }
            let label = label.unwrap_or_default();
            documents.push(number, Token { form, label, tag }, true)
        };
        if is_plain(line) {
            line.split_ascii_whitespace().try_for_each(push)?;
        } else {
            line.split_whitespace().try_for_each(push)?;
        }
        labels.check_line(number)?;
        documents.end_sentence();
    }
    Ok(())
}

/// Whether the line can be split by bytes, which is faster and knows no vertical tab.
fn is_plain(line: &str) -> bool {
    line.is_ascii() && !line.contains('\x0b')
}

/// A token's form and label. The label is empty where the token ends with the separator.
#[inline]
pub(super) fn split(token: &str, separator: u8) -> (&str, Option<&str>) {
    match token.bytes().rposition(|byte| byte == separator) {
        None | Some(0) => (token, None),
        Some(at) => match (&token[..at], &token[at + 1..]) {
            // TreeTagger's `IN/that` is the one label that holds a slash.
            (form, "that") if form.len() > 3 && form.ends_with("/IN") => {
                (&token[..at - 3], Some(&token[at - 2..]))
            }
            (form, label) => (form, Some(label)),
        },
    }
}
