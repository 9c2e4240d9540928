-- How terms match thesauri, and where those that match none might go.

ALTER TABLE termbase_data.thesaurus
    -- What its concepts' URIs start with, if its format does not say.
    ADD base text,
    -- The terminology that it is a copy of, and a hash of that one's state when it was copied.
    ADD terminology_id bigint,
    ADD terminology_stamp text,
    -- IndexSummary in crates/extract/src/thesaurus/placement/index.rs. While these are NULL, its labels
    -- are in the table label and it has no blocks. Its next use stores it again.
    ADD gram_weights bytea,
    ADD branches text,
    ADD families bytea;

COMMENT ON TABLE termbase_data.label IS
    'A label that an earlier release stored, until its thesaurus is next used. Distributed by term_id.';

-- src/thesauri/store/labels.rs and keys.rs pack and unpack the rows of these two.
CREATE TABLE termbase_data.label_block (
    thesaurus_id bigint NOT NULL,
    -- From 0, in the order of the file.
    number integer NOT NULL,
    -- A line for each label.
    labels text NOT NULL,
    PRIMARY KEY (thesaurus_id, number)
) WITH (vacuum_truncate = false, toast.vacuum_truncate = false);
COMMENT ON TABLE termbase_data.label_block IS 'A few dozen labels of a thesaurus. Distributed by number.';

CREATE TABLE termbase_data.label_key (
    thesaurus_id bigint NOT NULL,
    -- Some bits of the keys' hashes. A bucket has as many rows as it needs.
    bucket integer NOT NULL,
    -- Eight bytes for each key: more bits of its hash, and the position of its label.
    entries bytea NOT NULL
) WITH (vacuum_truncate = false, toast.vacuum_truncate = false);
CREATE INDEX ON termbase_data.label_key (thesaurus_id, bucket);
COMMENT ON TABLE termbase_data.label_key IS
    'A part of the hash table that finds a thesaurus''s labels. Distributed by bucket.';

-- NULL if every match is by the head, and in versions that are older than this column.
ALTER TABLE termbase_data.candidate ADD match_kinds text[];

CREATE TABLE termbase_data.placement_block (
    thesaurus_id bigint NOT NULL,
    number integer NOT NULL,
    -- About a megabyte, with a line for each concept.
    concepts text NOT NULL,
    PRIMARY KEY (thesaurus_id, number)
) WITH (vacuum_truncate = false, toast.vacuum_truncate = false);
COMMENT ON TABLE termbase_data.placement_block IS
    'A part of a thesaurus, packed so that placing a term can read it all quickly. Reference table.';

-- The suggestions depend only on the term and the thesaurus, so a row stays while its term does.
CREATE TABLE termbase_data.placement (
    thesaurus_id bigint NOT NULL,
    term_id bigint NOT NULL,
    term text NOT NULL,
    -- An array of objects, the best first.
    suggestions jsonb NOT NULL,
    PRIMARY KEY (thesaurus_id, term_id)
) WITH (vacuum_truncate = false, toast.vacuum_truncate = false);
COMMENT ON TABLE termbase_data.placement IS
    'Where one of the best terms that no thesaurus has might go in one of them. Reference table.';

-- The default compression is too slow for a block, to write and to read.
DO $$
BEGIN
    ALTER TABLE termbase_data.placement_block ALTER concepts SET COMPRESSION lz4;
    ALTER TABLE termbase_data.label_block ALTER labels SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
    ALTER TABLE termbase_data.placement_block ALTER concepts SET STORAGE EXTERNAL;
    ALTER TABLE termbase_data.label_block ALTER labels SET STORAGE EXTERNAL;
END
$$;
ALTER TABLE termbase_data.placement_block ALTER concepts SET STATISTICS 0;
ALTER TABLE termbase_data.label_block ALTER labels SET STATISTICS 0;
ALTER TABLE termbase_data.label_key ALTER entries SET STATISTICS 0;

CALL termbase_data.copy_to_workers('termbase_data.placement_block', 'termbase_data.placement');
DO $$
BEGIN
    IF termbase_data.is_distributed() THEN
        PERFORM create_distributed_table('termbase_data.label_block', 'number', colocate_with => 'none');
        PERFORM create_distributed_table('termbase_data.label_key', 'bucket', colocate_with => 'none');
    END IF;
END
$$;

CREATE OR REPLACE VIEW termbase.thesaurus_matches AS
SELECT p.corpus, a.term, a.term_id, m.thesaurus, m.concept, m.label, m.exact,
    coalesce(m.kind, CASE WHEN m.exact THEN 'label' ELSE 'head' END) AS kind
FROM termbase_data.latest p
JOIN termbase_data.candidate a USING (version_id),
    unnest(a.match_thesauri, a.match_concepts, a.match_labels, a.match_exact, a.match_kinds)
        AS m (thesaurus, concept, label, exact, kind);
CALL termbase_data.describe('thesaurus_matches', 'The concepts that the terms of the latest version match. A term that matches none has no row.',
    'exact', 'Whether the whole term matched. If not, it is a near match: the label is the term''s head, with as many of the words before it as possible, and the term need not be a kind of that concept.',
    'kind', 'How it matched: as a label, a variant, an inversion, by its acronym, by the full form of an acronym, or only by its head.');

CREATE VIEW termbase.thesaurus_suggestions AS
SELECT c.name AS corpus, p.term, p.term_id, t.name AS thesaurus, s.number::integer AS number,
    s.fields ->> 'relation' AS relation, s.fields ->> 'concept' AS concept, s.fields ->> 'label' AS label,
    (s.fields ->> 'score')::float8 AS score, s.fields ->> 'reason' AS reason, s.fields ->> 'uri' AS uri
FROM termbase_data.placement p
JOIN termbase_data.thesaurus t USING (thesaurus_id)
JOIN termbase_data.corpus c USING (corpus_id),
    jsonb_array_elements(p.suggestions) WITH ORDINALITY AS s (fields, number);
CALL termbase_data.describe('thesaurus_suggestions', 'Where the best 100 terms that no thesaurus has might go, by their labels alone. Each refresh brings it up to date. The command thesaurus place takes any string, and its contexts too.',
    'thesaurus', 'The thesaurus''s name.',
    'number', 'The suggestion''s place among those for this term in this thesaurus, from 1.',
    'relation', 'What the concept may be to the term: exact_match, close_match (a synonym), broad_match (a parent), or near if only the labels are alike.',
    'concept', 'The concept''s identifier in the thesaurus.',
    'label', 'The concept''s name.',
    'score', 'From 0 to 1: about its share of the chances of all the possible parents, and less if nothing in the thesaurus is much like the term. 1 for an exact match.',
    'reason', 'Why it is suggested.',
    'uri', 'The concept''s URI; NULL if it has none.');

COMMENT ON COLUMN termbase.terms.in_thesaurus IS
    'Whether one of the version''s thesauri has the whole term, under any of its names; see thesaurus_matches.';
COMMENT ON COLUMN termbase.term_history.in_thesaurus IS
    'Whether one of the version''s thesauri has the whole term, under any of its names.';
COMMENT ON COLUMN termbase.thesauri.source IS
    'The files that it was read from, which no refresh reads again, or the terminology that each refresh copies.';
