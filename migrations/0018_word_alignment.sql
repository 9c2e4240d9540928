-- The word alignment of a corpus's translations. It belongs to no version, and is made again from the
-- table translation whenever that has changed.

CREATE TABLE termbase_data.alignment (
    corpus_id bigint NOT NULL,
    -- A primary subtag. All the regional forms of a language are aligned together.
    language text NOT NULL,
    -- Hashes of what it was made from: the documents, and the terminology's pairs of terms.
    documents_digest bigint NOT NULL,
    terms_digest bigint NOT NULL,
    -- AlignedUnit::FORMAT in crates/align.
    format integer NOT NULL,
    -- The whole tags, in the order in which their units are numbered, and how many units each has.
    tags text[] NOT NULL,
    units integer[] NOT NULL,
    PRIMARY KEY (corpus_id, language)
) WITH (vacuum_truncate = false, toast.vacuum_truncate = false);
COMMENT ON TABLE termbase_data.alignment IS
    'A language that a corpus is aligned with. Distributed by corpus_id.';

CREATE TABLE termbase_data.aligned_unit (
    corpus_id bigint NOT NULL,
    unit bigint NOT NULL,
    language text COLLATE "C" NOT NULL,
    -- Both sides with their tokens and links, as crates/align/src/words/unit.rs packs them.
    packed bytea NOT NULL,
    PRIMARY KEY (corpus_id, language, unit)
) WITH (vacuum_truncate = false, toast.vacuum_truncate = false);
COMMENT ON TABLE termbase_data.aligned_unit IS 'A translation unit with its word links. Distributed by unit.';

CREATE TABLE termbase_data.aligned_word (
    corpus_id bigint NOT NULL,
    -- A hash of what the word's forms share.
    word_id bigint NOT NULL,
    language text COLLATE "C" NOT NULL,
    -- As crates/align/src/words/positions.rs packs them.
    positions bytea NOT NULL,
    PRIMARY KEY (corpus_id, language, word_id)
) WITH (vacuum_truncate = false, toast.vacuum_truncate = false);
COMMENT ON TABLE termbase_data.aligned_word IS
    'Where a word stands in the sources of the aligned units. Distributed by word_id.';

DO $$
BEGIN
    IF termbase_data.is_distributed() THEN
        PERFORM create_distributed_table('termbase_data.alignment', 'corpus_id', colocate_with => 'none');
        PERFORM create_distributed_table('termbase_data.aligned_unit', 'unit', colocate_with => 'none');
        PERFORM create_distributed_table('termbase_data.aligned_word', 'word_id', colocate_with => 'none');
    END IF;
END
$$;
