//! What `&name;` stands for in XML, without reading any DTD outside the file.
//!
//! The DTDs of JATS and its relatives declare the ISO and MathML names, nearly all of which HTML
//! has taken over.

use std::borrow::Cow;
use std::collections::HashMap;

use html5gum::{Token, Tokenizer};
use quick_xml::escape::{resolve_xml_entity, unescape};

/// The most that a file's own entities may add to it, in bytes.
const MAX_EXPANSION: usize = 16 << 20;

/// ISO's names for Greek, less their final `gr`, in Unicode's order.
const GREEK: &str = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh";

#[derive(Default)]
pub(super) struct Entities {
    declared: HashMap<String, String>,
    expanded: usize,
}

impl Entities {
    /// Learns those entities of a document type declaration that hold no markup and no others.
    pub(super) fn declare(&mut self, declarations: &str) {
        let declared = declarations.split("<!ENTITY").skip(1).filter_map(|entity| {
            let (name, rest) = entity.trim_start().split_once(char::is_whitespace)?;
            let rest = rest.trim_start();
            let quote = rest.chars().next().filter(|c| matches!(c, '"' | '\''))?;
            let (value, _) = rest[1..].split_once(quote)?;
            let text = unescape(value).ok().filter(|_| !value.contains('<'))?;
            Some((name.into(), text.into()))
        });
        self.declared.extend(declared);
    }

    pub(super) fn resolve(&mut self, name: &str) -> Option<Cow<'_, str>> {
        if let Some(text) = resolve_xml_entity(name) {
            Some(text.into())
        } else if let Some(number) = name.strip_prefix('#') {
            character(number).map(|c| c.to_string().into())
        } else if let Some(text) = self.declared.get(name) {
            self.expanded += text.len();
            (self.expanded <= MAX_EXPANSION).then(|| text.into())
        } else {
            // `b.` marks the bold form of a Greek letter.
            let name = name.strip_prefix("b.").unwrap_or(name);
            html(name).or_else(|| greek(name)).map(Cow::Owned)
        }
    }

    /// An attribute's value. An `&` that starts no entity, as in many a URL, stands for itself.
    pub(super) fn unescape(&mut self, value: &str) -> String {
        let mut pieces = value.split('&');
        let mut plain = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let reference = piece.split_once(';');
            match reference.and_then(|(name, rest)| Some((self.resolve(name)?, rest))) {
                Some((text, rest)) => plain.extend([&text, rest]),
                None => plain.extend(["&", piece]),
            }
        }
        plain
    }
}

fn character(number: &str) -> Option<char> {
    let code = match number.strip_prefix(['x', 'X']) {
        Some(hex) => u32::from_str_radix(hex, 16),
        None => number.parse(),
    };
    char::from_u32(code.ok()?).map(|c| if c == '\0' { ' ' } else { c })
}

fn html(name: &str) -> Option<String> {
    let reference = format!("&{name};");
    let Ok(Token::String(text)) = Tokenizer::new(&reference).next()? else {
        return None;
    };
    let text = String::from_utf8_lossy(&text.value);
    // HTML would read `&notknown;` as `¬known;`.
    let is_whole = text == ";" || !text.ends_with(';');
    (is_whole && name.chars().all(char::is_alphanumeric)).then(|| text.into())
}

fn greek(name: &str) -> Option<String> {
    let stem = name.strip_suffix("gr")?;
    let mut letters = GREEK.split(' ').zip('α'..='ω');
    let (known, letter) = letters.find(|(known, _)| known.eq_ignore_ascii_case(stem))?;
    Some(if known == stem {
        letter.into()
    } else {
        letter.to_uppercase().collect()
    })
}
