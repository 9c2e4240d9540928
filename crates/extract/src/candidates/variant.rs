//! A candidate's variants, and how it stores them.

use bytemuck::{Pod, Zeroable, bytes_of, pod_read_unaligned};
use termbase_text::{Difference, StringId};

/// A spelling of a candidate, or a term that is linked to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Variant<'a> {
    pub written: &'a str,
    /// The id of the normalised spelling. For a linked candidate, the number of that candidate's
    /// id.
    pub id: StringId,
    pub kind: VariantKind,
    pub frequency: u32,
}

/// The start of a packed variant. Its text follows.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct PackedHeader {
    id: i64,
    frequency: u32,
    /// An index in [`VariantKind::ALL`].
    kind: u8,
}

impl<'a> Variant<'a> {
    /// `label` is the candidate's text.
    pub(super) fn pack(self, label: &str, out: &mut Vec<u8>) {
        let other_kinds = VariantKind::ALL.iter().take_while(|&&it| it != self.kind);
        out.extend(bytes_of(&PackedHeader {
            id: self.id.get(),
            frequency: self.frequency,
            kind: other_kinds.count() as u8,
        }));
        pack_text(self.written, label, out);
    }

    /// Reads the first variant of `rest`, and moves past it.
    pub(super) fn unpack(label: &'a str, rest: &mut &'a [u8]) -> Option<Self> {
        let header: PackedHeader = pod_read_unaligned(rest.split_off(..size_of::<PackedHeader>())?);
        Some(Self {
            written: unpack_text(label, rest),
            id: header.id.into(),
            kind: VariantKind::ALL[usize::from(header.kind)],
            frequency: header.frequency,
        })
    }
}

/// Appends `text`, unless it is the `usual` one, and then a NUL, which no text has.
pub(crate) fn pack_text(text: &str, usual: &str, out: &mut Vec<u8>) {
    if text != usual {
        out.extend(text.as_bytes());
    }
    out.push(0);
}

/// Reverses [`pack_text`], and moves past the text.
pub(crate) fn unpack_text<'a>(usual: &'a str, rest: &mut &'a [u8]) -> &'a str {
    let mut parts = rest.splitn(2, |&byte| byte == 0);
    let text = parts.next().unwrap_or_default();
    *rest = parts.next().unwrap_or_default();
    match str::from_utf8(text) {
        Ok("") | Err(_) => usual,
        Ok(text) => text,
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VariantKind {
    Label,
    Differs(Difference),
    /// Merged by a person's rule.
    Merged,
    Acronym,
    FullForm,
    /// *carcinoma of lid* and *lid carcinoma*
    Inversion,
    /// Linked by a person's rule.
    Linked,
}

impl VariantKind {
    /// A kind that is missing here cannot be packed.
    const ALL: [Self; 12] = [
        Self::Label,
        Self::Differs(Difference::Hyphenation),
        Self::Differs(Difference::Possessive),
        Self::Differs(Difference::Spelling),
        Self::Differs(Difference::Plural),
        Self::Differs(Difference::Singular),
        Self::Differs(Difference::Inflection),
        Self::Merged,
        Self::Acronym,
        Self::FullForm,
        Self::Inversion,
        Self::Linked,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Label => "label",
            Self::Differs(Difference::Hyphenation) => "hyphenation",
            Self::Differs(Difference::Possessive) => "possessive",
            Self::Differs(Difference::Spelling) => "spelling",
            Self::Differs(Difference::Plural) => "plural",
            Self::Differs(Difference::Singular) => "singular",
            Self::Differs(Difference::Inflection) => "inflection",
            Self::Merged => "merged",
            Self::Acronym => "acronym",
            Self::FullForm => "full form",
            Self::Inversion => "inversion",
            Self::Linked => "linked",
        }
    }

    /// Whether such a variant counts as the candidate itself, and is not merely linked to it.
    pub fn is_merged(self) -> bool {
        matches!(self, Self::Label | Self::Differs(_) | Self::Merged)
    }
}

#[test]
fn variants_of_every_kind_come_back_as_they_were_packed() {
    let texts = ["T cell", "célula", "T cells"].into_iter().cycle();
    let all = VariantKind::ALL.into_iter().zip(texts).zip(0..);
    let all = Vec::from_iter(all.map(|((kind, written), frequency)| Variant {
        written,
        id: StringId::of(written),
        kind,
        frequency,
    }));
    let mut packed = Vec::new();
    all.iter().for_each(|it| it.pack("T cell", &mut packed));
    let mut rest = &packed[..];
    let unpacked = std::iter::from_fn(|| Variant::unpack("T cell", &mut rest));
    assert_eq!(Vec::from_iter(unpacked), all);
}
