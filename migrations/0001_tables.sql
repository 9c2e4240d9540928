-- The tables. Librarians never see them: they use the views in the schema termbase.
--
-- Each table's comment ends with how it is laid out on Citus: "Reference table." or "Distributed
-- by COLUMN." A distributed table has that column in every unique key and never updates it. Nor has
-- it a foreign key, with which Citus would refuse transactions that change both tables.

CREATE TABLE termbase_data.corpus (
    corpus_id bigserial PRIMARY KEY,
    name text NOT NULL UNIQUE,
    -- The settings chosen for this corpus. The others follow its preset.
    choices jsonb NOT NULL,
    -- The model that tags its raw text, and the file that it came from. NULL is the built-in one.
    tagger_name text,
    tagger_model bytea,
    latest_version_id bigint,
    created_at timestamptz NOT NULL DEFAULT now()
);
COMMENT ON TABLE termbase_data.corpus IS 'A named collection of documents. Reference table.';

-- Whether `termbase db distribute` has been run here.
CREATE FUNCTION termbase_data.is_distributed() RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF to_regclass('pg_catalog.pg_dist_partition') IS NULL THEN
        RETURN false;
    END IF;
    RETURN EXISTS (SELECT FROM pg_dist_partition WHERE logicalrelid = 'termbase_data.corpus'::regclass);
END
$$;

CREATE TABLE termbase_data.source (
    source_id bigserial PRIMARY KEY,
    corpus_id bigint NOT NULL REFERENCES termbase_data.corpus,
    machine text NOT NULL,
    path text NOT NULL,
    -- The first part of its documents' keys, which therefore survive a move of the source.
    label text NOT NULL,
    options jsonb NOT NULL,
    -- False for a path that was loaded with --once.
    remembered boolean NOT NULL,
    added_at timestamptz NOT NULL DEFAULT now(),
    -- When all its files were last compared with what is stored.
    read_at timestamptz,
    UNIQUE (corpus_id, machine, path),
    UNIQUE (corpus_id, label)
);
COMMENT ON TABLE termbase_data.source IS 'A file or folder that was ingested. Reference table.';

CREATE TABLE termbase_data.file (
    corpus_id bigint NOT NULL,
    -- A hash of the machine and the canonical path.
    file_id bigint NOT NULL,
    source_id bigint NOT NULL,
    path text NOT NULL,
    -- Given on first sight and never changed. Documents' keys are made from it.
    name text NOT NULL,
    -- The link or mount point within the source that it lies behind, if any.
    mount text,
    -- A hash of the file's size, times and inode and of the options it was read with. While it is
    -- the same, the file is not opened. NULL when the file was too new for its times to be trusted.
    stamp bigint,
    -- A hash of the bytes and the options. NULL when the file could not be opened.
    digest bytea,
    -- Why it could not be read. The documents of its last good reading stay.
    problem text,
    read_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (corpus_id, file_id)
);
COMMENT ON TABLE termbase_data.file IS 'A file as it was last seen. Distributed by file_id.';

CREATE TABLE termbase_data.record (
    corpus_id bigint NOT NULL,
    file_id bigint NOT NULL,
    position integer NOT NULL,
    -- NULL for a record that says that the one with its identifiers has been deleted.
    document_id bigint,
    -- Records are copies of each other when they share content_id or an identifier.
    content_id bigint NOT NULL,
    -- The same for equal documents even within one file, where they all count.
    wording_id bigint NOT NULL,
    identifiers text[] NOT NULL,
    -- When it was last revised, or else published. The latest copy counts.
    dated timestamp,
    -- Its name within the file, from which the key of a document with no identifier is made.
    key text NOT NULL,
    -- Whether it has outlived the overwriting of its file.
    outlived boolean NOT NULL DEFAULT false,
    PRIMARY KEY (corpus_id, file_id, position)
);
COMMENT ON TABLE termbase_data.record IS
    'Which file holds which document; several may hold one. Distributed by file_id.';

CREATE TABLE termbase_data.document (
    corpus_id bigint NOT NULL,
    -- The first bits of digest. A document that changes is thus a new row.
    document_id bigint NOT NULL,
    digest bytea NOT NULL,
    -- A hash of what it says, which re-tagging does not change. content_id is its first bits.
    content bytea NOT NULL,
    title text,
    published date,
    tokens bigint NOT NULL,
    -- The fingerprint of what tagged it; NULL when it arrived tagged.
    tagger text,
    ingested_at timestamptz NOT NULL DEFAULT now(),
    -- These five follow from the records. A document that no longer counts stays until the next
    -- version is published, since the latest one quotes it.
    counted boolean NOT NULL,
    key text NOT NULL,
    path text NOT NULL,
    doi text,
    pmid text,
    PRIMARY KEY (corpus_id, document_id)
);
COMMENT ON TABLE termbase_data.document IS
    'One revision of a document. Distributed by document_id.';

CREATE TABLE termbase_data.passage (
    corpus_id bigint NOT NULL,
    document_id bigint NOT NULL,
    number integer NOT NULL,
    -- Whole sentences, one a line.
    text text NOT NULL,
    -- Their tokens and tags, packed as src/text/passage/mod.rs describes, in a Zstandard frame.
    tokens bytea NOT NULL,
    PRIMARY KEY (corpus_id, document_id, number)
);
COMMENT ON TABLE termbase_data.passage IS
    'A piece of a document, never changed. Distributed by document_id.';

CREATE TABLE termbase_data.version (
    version_id bigserial PRIMARY KEY,
    corpus_id bigint NOT NULL REFERENCES termbase_data.corpus,
    -- NULL until it is published. No view shows the rows of an unpublished version.
    number integer,
    label text,
    created_at timestamptz NOT NULL DEFAULT now(),
    release text NOT NULL,
    settings jsonb NOT NULL,
    thesauri jsonb NOT NULL,
    -- Hashes of the documents, and of the verdicts and variant rules that shaped it, to tell when
    -- it is out of date.
    documents_digest bytea NOT NULL,
    verdicts_digest bytea NOT NULL,
    documents integer NOT NULL,
    tokens bigint NOT NULL,
    candidates integer NOT NULL,
    terms integer NOT NULL,
    seed_terms integer NOT NULL,
    -- These six are NULL where the score is the NC-value. The arrays run parallel to each
    -- candidate's evidence; terms of one word have weights of their own.
    likely_terms integer,
    learned_from integer,
    evidence_names text[],
    evidence_means double precision[],
    phrase_weights double precision[],
    word_weights double precision[],
    has_detail boolean NOT NULL DEFAULT true,
    -- An expired version keeps this row, for its number and for the date of the terms that it found.
    has_scores boolean NOT NULL DEFAULT true,
    -- Whether the terms that only it has go when it does, since they may be a removed document's.
    forget_terms boolean NOT NULL DEFAULT false,
    UNIQUE (corpus_id, number),
    UNIQUE (corpus_id, label)
);
CREATE INDEX ON termbase_data.version (corpus_id) WHERE has_scores;
COMMENT ON TABLE termbase_data.version IS 'One ranking of a corpus. Reference table.';

CREATE TABLE termbase_data.term (
    corpus_id bigint NOT NULL,
    -- termbase.term_id(term)
    term_id bigint NOT NULL,
    first_version_id bigint NOT NULL,
    term text NOT NULL,
    -- What a preset that merges variants last showed it as, or '' for the string itself. NULL once
    -- it has gone into another term.
    label text,
    PRIMARY KEY (corpus_id, term_id)
);
COMMENT ON TABLE termbase_data.term IS
    'Every string that has given a term of a corpus its id. Distributed by term_id.';

-- Wide columns come first, so that no space is lost to alignment.
CREATE TABLE termbase_data.score (
    version_id bigint NOT NULL,
    term_id bigint NOT NULL,
    -- As in the table term. With it and the label here, a ranked list needs no other large table.
    first_version_id bigint NOT NULL,
    score double precision NOT NULL,
    c_value double precision NOT NULL,
    nc_value double precision NOT NULL,
    snc_value double precision NOT NULL,
    context_factor double precision NOT NULL,
    syntactic double precision NOT NULL,
    semantic double precision NOT NULL,
    terminological bigint NOT NULL,
    frequency integer NOT NULL,
    document_frequency integer NOT NULL,
    nested_frequency integer NOT NULL,
    containers integer NOT NULL,
    rank integer NOT NULL,
    frequency_rank integer NOT NULL,
    c_rank integer NOT NULL,
    nc_rank integer NOT NULL,
    snc_rank integer NOT NULL,
    words integer NOT NULL,
    in_thesaurus boolean NOT NULL,
    -- What this version shows it as.
    term text NOT NULL,
    -- A version's rows arrive in order and never change, so no room is left between them.
    PRIMARY KEY (version_id, term_id) WITH (fillfactor = 100)
);
-- The top of every ranking. An index on all rows for each would take longer to fill than the table.
CREATE INDEX ON termbase_data.score (version_id, rank, frequency_rank, c_rank, nc_rank, snc_rank)
    WHERE rank <= 1000 OR frequency_rank <= 1000 OR c_rank <= 1000 OR nc_rank <= 1000 OR snc_rank <= 1000;
COMMENT ON TABLE termbase_data.score IS 'A term''s scores in a version. Distributed by term_id.';

-- Arrays that share a prefix are parallel.
CREATE TABLE termbase_data.candidate (
    version_id bigint NOT NULL,
    term_id bigint NOT NULL,
    c_value double precision NOT NULL,
    -- The log-odds of its score are the sum of these two.
    prior double precision,
    learned double precision,
    frequency integer NOT NULL,
    length integer NOT NULL,
    -- How often it is spelled as its label. NULL if the table variant says that, as it must where the
    -- label has another id than the term.
    label_frequency integer,
    kept boolean NOT NULL,
    -- Its label.
    term text NOT NULL,
    -- In thousandths: two bytes for each, the high one first.
    evidence bytea,
    -- Three lists, which termbase_data.items() unpacks. They name other terms by their text, since
    -- those terms' rows may lie on another shard.
    containers text,
    context_words text,
    context_terms text,
    match_thesauri text[],
    match_concepts text[],
    match_labels text[],
    match_exact boolean[],
    -- In ascending order.
    document_ids bigint[] NOT NULL,
    document_frequencies integer[] NOT NULL,
    -- Eight bytes for each occurrence, by document: the passage's number << 40 | the characters
    -- before the occurrence << 12 | its characters.
    places bytea NOT NULL,
    PRIMARY KEY (version_id, term_id)
);
COMMENT ON TABLE termbase_data.candidate IS
    'A candidate in a version, with its nesting, contexts and occurrences. Distributed by term_id.';

-- It leads from one term's id to another's, so every shard needs all of it.
CREATE TABLE termbase_data.variant (
    version_id bigint NOT NULL,
    variant_id bigint NOT NULL,
    term_id bigint NOT NULL,
    frequency integer NOT NULL,
    -- False for a term or an acronym that is only linked to it.
    merged boolean NOT NULL,
    kind text NOT NULL,
    variant text NOT NULL,
    PRIMARY KEY (version_id, variant_id, term_id) WITH (fillfactor = 100)
);
CREATE INDEX ON termbase_data.variant (version_id, term_id);
COMMENT ON TABLE termbase_data.variant IS
    'A spelling of a candidate in a version, or a link from it. Reference table.';

-- Rows are only ever added, and each refresh applies them in order.
CREATE TABLE termbase_data.variant_rule (
    rule_id bigserial PRIMARY KEY,
    corpus_id bigint NOT NULL REFERENCES termbase_data.corpus,
    action text NOT NULL CHECK (action IN ('merge', 'link', 'split')),
    term text NOT NULL,
    others text[] NOT NULL,
    reviewer text NOT NULL,
    decided_at timestamptz NOT NULL DEFAULT now()
);
COMMENT ON TABLE termbase_data.variant_rule IS
    'A person''s correction of the variants. Reference table.';

CREATE TABLE termbase_data.context_word (
    version_id bigint NOT NULL,
    -- termbase.term_id(word): a word can be too long for an index.
    term_id bigint NOT NULL,
    weight double precision NOT NULL,
    terms integer NOT NULL,
    word text NOT NULL,
    PRIMARY KEY (version_id, term_id)
);
COMMENT ON TABLE termbase_data.context_word IS
    'A context word of non-zero weight in a version. Distributed by term_id.';

CREATE TABLE termbase_data.search_word (
    version_id bigint NOT NULL,
    -- termbase.term_id(word)
    term_id bigint NOT NULL,
    -- termbase_data.letter_pairs(word)
    pairs bigint NOT NULL,
    uses integer NOT NULL,
    word text NOT NULL,
    -- The terms that have it, those with the shortest names first.
    term_ids bigint[] NOT NULL,
    PRIMARY KEY (version_id, term_id)
);
COMMENT ON TABLE termbase_data.search_word IS
    'A word in the names of a version''s terms, without case or accents. Distributed by term_id.';

-- Rows are only ever added. Each holds its term's text, so that it depends on no version. Every
-- shard needs all of them, since the spellings of one term have different ids.
CREATE TABLE termbase_data.verdict (
    corpus_id bigint NOT NULL REFERENCES termbase_data.corpus,
    term_id bigint NOT NULL,
    verdict_id bigserial,
    -- The string that was judged, normalised, and as it was written.
    term text NOT NULL,
    written text NOT NULL,
    -- NULL withdraws the reviewer's earlier verdict.
    verdict text CHECK (verdict IN ('accepted', 'rejected', 'unsure')),
    final boolean NOT NULL,
    -- From an imported terminology, which counts only where no person has judged.
    imported boolean NOT NULL DEFAULT false CHECK (NOT imported OR verdict IS NULL OR verdict = 'accepted'),
    reviewer text NOT NULL CHECK (reviewer <> ''),
    note text,
    decided_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- When the sheet that it came from was made. An older sheet does not replace it; that one may.
    sheet_made_at timestamptz,
    -- The name that the review page gave to the verdicts of one key press. They are stored once,
    -- however often they are sent, and are undone by that name.
    submission text,
    PRIMARY KEY (corpus_id, term_id, verdict_id)
);
CREATE UNIQUE INDEX ON termbase_data.verdict (corpus_id, submission, reviewer, term_id)
    WHERE submission IS NOT NULL;
COMMENT ON TABLE termbase_data.verdict IS 'Every verdict ever given. Reference table.';

-- The default compression, pglz, would take longer than all the rest of a load. Where the server
-- was built without lz4, long values are stored as they are.
DO $$
DECLARE
    wide record;
BEGIN
    FOR wide IN
        SELECT attrelid::regclass AS relation, attname
        FROM pg_attribute
        WHERE attrelid = ANY('{termbase_data.passage, termbase_data.candidate, termbase_data.search_word}'::regclass[])
            AND attstorage = 'x'
    LOOP
        BEGIN
            EXECUTE format('ALTER TABLE %s ALTER %I SET COMPRESSION lz4', wide.relation, wide.attname);
        EXCEPTION WHEN feature_not_supported THEN
            EXECUTE format('ALTER TABLE %s ALTER %I SET STORAGE EXTERNAL', wide.relation, wide.attname);
        END;
    END LOOP;
END
$$;
ALTER TABLE termbase_data.passage ALTER tokens SET STORAGE EXTERNAL;

-- Each refresh analyses these columns. A small sample tells the planner all that it needs.
ALTER TABLE termbase_data.term ALTER corpus_id SET STATISTICS 10, ALTER term_id SET STATISTICS 10;
ALTER TABLE termbase_data.score ALTER version_id SET STATISTICS 10, ALTER term_id SET STATISTICS 10;
ALTER TABLE termbase_data.candidate ALTER version_id SET STATISTICS 10, ALTER term_id SET STATISTICS 10,
    ALTER kept SET STATISTICS 10, ALTER label_frequency SET STATISTICS 10;
ALTER TABLE termbase_data.variant ALTER version_id SET STATISTICS 10, ALTER term_id SET STATISTICS 10,
    ALTER variant_id SET STATISTICS 10, ALTER merged SET STATISTICS 10;
ALTER TABLE termbase_data.context_word ALTER version_id SET STATISTICS 10, ALTER term_id SET STATISTICS 10;
ALTER TABLE termbase_data.search_word ALTER version_id SET STATISTICS 10;

-- No query compares these, and autovacuum would spend seconds on them after each refresh.
ALTER TABLE termbase_data.passage ALTER text SET STATISTICS 0, ALTER tokens SET STATISTICS 0;
ALTER TABLE termbase_data.candidate ALTER containers SET STATISTICS 0, ALTER context_words SET STATISTICS 0,
    ALTER context_terms SET STATISTICS 0, ALTER document_ids SET STATISTICS 0,
    ALTER document_frequencies SET STATISTICS 0, ALTER places SET STATISTICS 0;
ALTER TABLE termbase_data.search_word ALTER term_ids SET STATISTICS 0;
