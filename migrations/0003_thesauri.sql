CREATE TABLE termbase_data.thesaurus (
    -- Loading a name again gives it a new id, with new labels.
    thesaurus_id bigserial PRIMARY KEY,
    corpus_id bigint NOT NULL REFERENCES termbase_data.corpus,
    name text NOT NULL,
    source text NOT NULL,
    format text NOT NULL,
    -- A hash of the labels and the hierarchy, in hexadecimal.
    digest text NOT NULL,
    labels bigint NOT NULL,
    concepts bigint NOT NULL,
    -- The hierarchy: nodes numbered from 0, and its links as two parallel arrays. It is not kept
    -- as paths, whose number can double with each level.
    nodes integer NOT NULL,
    link_children integer[] NOT NULL,
    link_parents integer[] NOT NULL,
    loaded_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (corpus_id, name)
);
COMMENT ON TABLE termbase_data.thesaurus IS 'A thesaurus of a corpus. Reference table.';

CREATE TABLE termbase_data.label (
    thesaurus_id bigint NOT NULL,
    -- termbase.term_id(term)
    term_id bigint NOT NULL,
    -- The same of the key that its variants share.
    folded_id bigint NOT NULL,
    -- The label, normalised as the preset paper normalises terms.
    term text NOT NULL,
    written text NOT NULL,
    concept text NOT NULL,
    nodes integer[] NOT NULL
);
CREATE INDEX ON termbase_data.label (thesaurus_id, term_id);
CREATE INDEX ON termbase_data.label (thesaurus_id, folded_id);
COMMENT ON TABLE termbase_data.label IS 'A label of a concept. Distributed by term_id.';

CREATE VIEW termbase.thesauri AS
SELECT c.name AS corpus, t.name AS thesaurus, t.format, t.source, t.labels, t.concepts, t.digest,
    t.loaded_at,
    used.exact::float8 / nullif(v.terms, 0) AS exact_share,
    used.matched::float8 / nullif(v.terms, 0) AS matched_share
FROM termbase_data.thesaurus t
JOIN termbase_data.corpus c USING (corpus_id)
LEFT JOIN termbase_data.version v ON v.version_id = c.latest_version_id
LEFT JOIN LATERAL jsonb_to_recordset(v.thesauri) AS used (name text, digest text, exact int, matched int)
    ON (used.name, used.digest) = (t.name, t.digest);
CALL termbase_data.describe('thesauri', 'The thesauri that each corpus''s next refresh will use.',
    'thesaurus', 'Its name.',
    'format', 'The format that it was read from.',
    'source', 'The file or folder that it was read from. No refresh reads it again.',
    'labels', 'The labels that were read.',
    'concepts', 'The concepts that were read.',
    'digest', 'A hash of its content, as in versions.thesauri.',
    'loaded_at', 'When it was loaded.',
    'exact_share', 'The share of the latest version''s terms that are its labels; NULL until a refresh has used it.',
    'matched_share', 'The share that match it as a whole or by their last words.');

CREATE VIEW termbase.thesaurus_matches AS
SELECT p.corpus, a.term, a.term_id, m.thesaurus, m.concept, m.label, m.exact
FROM termbase_data.latest p
JOIN termbase_data.candidate a USING (version_id),
    unnest(a.match_thesauri, a.match_concepts, a.match_labels, a.match_exact)
        AS m (thesaurus, concept, label, exact);
CALL termbase_data.describe('thesaurus_matches', 'The concepts that the terms of the latest version match. A term that matches none has no row.',
    'thesaurus', 'The thesaurus''s name.',
    'concept', 'The concept''s identifier in it.',
    'label', 'The label that matched, as the thesaurus spells it.',
    'exact', 'Whether the whole term matched. If not, the label is the term''s head, with as many of the words before it as possible.');
