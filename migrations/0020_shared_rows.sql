-- Lets versions share the rows that they have in common, packs the scores of old versions, and
-- adds the cache. docs/architecture.md describes all three.

-- Scores ----------------------------------------------------------------------------------------------

-- What differs from one version to the next moves here from the table candidate.
ALTER TABLE termbase_data.score
    -- The log-odds of its score are the sum of these two.
    ADD prior double precision,
    ADD learned double precision,
    -- |a|. This and the other new columns mean nothing in a version without detail.
    ADD length smallint NOT NULL DEFAULT 0,
    ADD is_context_term boolean NOT NULL DEFAULT false,
    -- Whether score_block has the same scores, so that loose_score need not take them.
    ADD is_packed boolean NOT NULL DEFAULT false,
    -- In thousandths: two bytes for each, the high one first.
    ADD evidence bytea;

-- These versions list only context terms as a candidate's neighbours, so all may count as such.
UPDATE termbase_data.score s
SET prior = a.prior, learned = a.learned, length = a.length, is_context_term = true, evidence = a.evidence
FROM termbase_data.candidate a
WHERE (a.version_id, a.term_id) = (s.version_id, s.term_id);

ALTER TABLE termbase_data.term
    -- Its place in every version's blocks of scores, counted from 0 within its corpus.
    ADD number integer NOT NULL DEFAULT 0,
    -- The label that goes with its packed scores, if that is not the string itself. It never changes.
    ADD first_label text;
WITH numbered AS MATERIALIZED (
    SELECT corpus_id, term_id, row_number() OVER (PARTITION BY corpus_id ORDER BY term_id) - 1 AS number
    FROM termbase_data.term
)
UPDATE termbase_data.term t SET number = n.number, first_label = nullif(t.label, '')
FROM numbered n
WHERE (n.corpus_id, n.term_id) = (t.corpus_id, t.term_id);

-- Block n holds the terms whose numbers are 32n to 32n + 31, and four blocks fill a page. A term that
-- it lacks has only zeros. src/refresh/store/score_blocks.rs says which terms fit.
CREATE TABLE termbase_data.score_block (
    version_id bigint NOT NULL,
    number integer NOT NULL,
    -- For each term: score, c_value and syntactic.
    reals double precision[] NOT NULL,
    -- rank, frequency_rank, c_rank, nc_rank, snc_rank, and context_factor times the number of seed terms.
    ranks integer[] NOT NULL,
    -- frequency, document_frequency, nested_frequency, containers, terminological and words. The last
    -- is negative for a term that is in a thesaurus.
    counts smallint[] NOT NULL,
    -- NULL if all are 0.
    semantics double precision[],
    PRIMARY KEY (version_id, number) WITH (fillfactor = 100)
) WITH (vacuum_truncate = false, toast.vacuum_truncate = false, toast_tuple_target = 8160);
COMMENT ON TABLE termbase_data.score_block IS 'The scores of 32 terms in a version. Reference table.';

-- The scores that no block has move here when their version's detail expires. Left in the table score,
-- these few rows would keep every page of their version's index alive.
CREATE TABLE termbase_data.loose_score (
    version_id bigint NOT NULL,
    term_id bigint NOT NULL,
    score double precision NOT NULL,
    c_value double precision NOT NULL,
    nc_value double precision NOT NULL,
    snc_value double precision NOT NULL,
    context_factor double precision NOT NULL,
    syntactic double precision NOT NULL,
    semantic double precision NOT NULL,
    terminological bigint NOT NULL,
    rank integer NOT NULL,
    frequency_rank integer NOT NULL,
    c_rank integer NOT NULL,
    nc_rank integer NOT NULL,
    snc_rank integer NOT NULL,
    frequency integer NOT NULL,
    document_frequency integer NOT NULL,
    nested_frequency integer NOT NULL,
    containers integer NOT NULL,
    words integer NOT NULL,
    in_thesaurus boolean NOT NULL,
    term text NOT NULL,
    PRIMARY KEY (version_id, term_id)
) WITH (vacuum_truncate = false, toast.vacuum_truncate = false);
CREATE INDEX ON termbase_data.loose_score (version_id, rank, frequency_rank, c_rank, nc_rank, snc_rank)
    WHERE rank <= 1000 OR frequency_rank <= 1000 OR c_rank <= 1000 OR nc_rank <= 1000 OR snc_rank <= 1000;
COMMENT ON TABLE termbase_data.loose_score IS
    'A term''s scores in a version without detail, if they are not packed. Distributed by term_id.';

-- Rows that versions share ----------------------------------------------------------------------------

-- A row of these three tables belongs to its corpus's versions from from_version_id on, up to but not
-- including until_version_id. That is NULL while the newest version has the row. digest is a hash of
-- the other columns, by which a refresh finds what it need not write again.
CREATE TABLE termbase_data.stored_candidate (
    corpus_id bigint NOT NULL,
    from_version_id bigint NOT NULL,
    until_version_id bigint,
    digest bigint NOT NULL,
    term_id bigint NOT NULL,
    c_value double precision NOT NULL,
    frequency integer NOT NULL,
    length integer NOT NULL,
    -- How often it is spelled as its label. NULL if stored_variant says that, as it must where the
    -- label has another id than the term.
    label_frequency integer,
    kept boolean NOT NULL,
    -- Its label.
    term text NOT NULL,
    -- Three lists, which termbase_data.items() unpacks. They name other terms by their text, since
    -- those terms' rows may lie on another shard.
    containers text,
    context_words text,
    -- Every term within the term window. Which of them are context terms depends on the version.
    neighbours text,
    -- Arrays that share a prefix are parallel.
    match_thesauri text[],
    match_concepts text[],
    match_labels text[],
    match_exact boolean[],
    -- NULL if every match is by the head, and in the versions of release 4fed127.
    match_kinds text[],
    -- In ascending order.
    document_ids bigint[] NOT NULL,
    document_frequencies integer[] NOT NULL,
    -- Eight bytes for each occurrence, by document: the passage's number << 40 | the characters
    -- before the occurrence << 12 | its characters.
    places bytea NOT NULL,
    PRIMARY KEY (corpus_id, term_id, from_version_id)
) WITH (vacuum_truncate = false, toast.vacuum_truncate = false);
CREATE INDEX ON termbase_data.stored_candidate (corpus_id) WHERE until_version_id IS NOT NULL;
COMMENT ON TABLE termbase_data.stored_candidate IS
    'A candidate in a range of versions, with its nesting, contexts and occurrences. Distributed by term_id.';

-- It leads from one term's id to another's, so every shard needs all of it.
CREATE TABLE termbase_data.stored_variant (
    corpus_id bigint NOT NULL,
    from_version_id bigint NOT NULL,
    until_version_id bigint,
    -- NULL for a spelling that an entry has added to a published version. Its range is that version alone.
    digest bigint,
    term_id bigint NOT NULL,
    variant_id bigint NOT NULL,
    frequency integer NOT NULL,
    -- False for a term or an acronym that is only linked to it.
    merged boolean NOT NULL,
    kind text NOT NULL,
    variant text NOT NULL,
    PRIMARY KEY (corpus_id, variant_id, term_id, from_version_id)
) WITH (vacuum_truncate = false, toast.vacuum_truncate = false);
CREATE INDEX ON termbase_data.stored_variant (corpus_id, term_id);
CREATE INDEX ON termbase_data.stored_variant (corpus_id) WHERE until_version_id IS NOT NULL;
COMMENT ON TABLE termbase_data.stored_variant IS
    'A spelling of a candidate in a range of versions, or a link from it. Reference table.';

CREATE TABLE termbase_data.stored_search_word (
    corpus_id bigint NOT NULL,
    from_version_id bigint NOT NULL,
    until_version_id bigint,
    digest bigint NOT NULL,
    -- termbase.term_id(word)
    term_id bigint NOT NULL,
    -- termbase_data.letter_pairs(word)
    pairs bigint NOT NULL,
    uses integer NOT NULL,
    word text NOT NULL,
    -- The terms that have it, those with the shortest names first.
    term_ids bigint[] NOT NULL,
    PRIMARY KEY (corpus_id, term_id, from_version_id)
) WITH (vacuum_truncate = false, toast.vacuum_truncate = false);
CREATE INDEX ON termbase_data.stored_search_word (corpus_id) WHERE until_version_id IS NOT NULL;
COMMENT ON TABLE termbase_data.stored_search_word IS
    'A word in the names of the terms of a range of versions, without case or accents. Distributed by term_id.';

-- The cache -------------------------------------------------------------------------------------------

-- Nothing depends on it. So it has no write-ahead log, a crash empties it, and backups leave it out.
CREATE UNLOGGED TABLE termbase_data.cache (
    corpus_id bigint NOT NULL,
    -- A hash of data, or 0 for the piece that lists the others.
    piece_id bigint NOT NULL,
    kind text NOT NULL,
    data bytea NOT NULL,
    PRIMARY KEY (corpus_id, kind, piece_id)
) WITH (vacuum_truncate = false, toast.vacuum_truncate = false);
-- Its data is compressed already.
ALTER TABLE termbase_data.cache ALTER data SET STORAGE EXTERNAL;
COMMENT ON TABLE termbase_data.cache IS 'A piece of a refresh''s work, for the next one. Distributed by piece_id.';

-- Settings and layout ---------------------------------------------------------------------------------

DO $$
DECLARE
    propagation text := current_setting('citus.enable_ddl_propagation', true);
    listed record;
BEGIN
    -- Citus refuses to pass these settings on to shards that exist.
    SET LOCAL citus.enable_ddl_propagation = off;

    -- The default compression, pglz, would take longer than all the rest.
    FOR listed IN
        SELECT attrelid::regclass AS relation, attname FROM pg_attribute
        WHERE attrelid = ANY('{termbase_data.stored_candidate, termbase_data.stored_search_word}'::regclass[])
            AND attstorage = 'x'
    LOOP
        BEGIN
            EXECUTE format('ALTER TABLE %s ALTER %I SET COMPRESSION lz4', listed.relation, listed.attname);
        EXCEPTION WHEN feature_not_supported THEN
            EXECUTE format('ALTER TABLE %s ALTER %I SET STORAGE EXTERNAL', listed.relation, listed.attname);
        END;
    END LOOP;

    -- Autovacuum analyses these tables after each refresh. A small sample tells the planner all that it
    -- needs, and no query compares the lists.
    FOR listed IN
        SELECT attrelid::regclass AS relation, string_agg(format('ALTER %I SET STATISTICS %s', attname,
            CASE WHEN attlen > 0 OR attname IN ('term', 'kind') THEN 10 ELSE 0 END), ', ') AS settings
        FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
        WHERE relnamespace = 'termbase_data'::regnamespace AND attnum > 0
            AND relname IN ('score', 'score_block', 'loose_score', 'stored_candidate', 'stored_variant',
                'stored_search_word', 'context_word', 'term', 'cache')
        GROUP BY attrelid
    LOOP
        EXECUTE format('ALTER TABLE %s %s', listed.relation, listed.settings);
    END LOOP;
    -- Otherwise one term with thousands of spellings makes the planner expect as many of every term.
    ALTER TABLE termbase_data.stored_variant
        ALTER term_id SET (n_distinct = -0.5), ALTER variant_id SET (n_distinct = -0.5);
    -- The usual number of versions. Expecting too many rows of one, the planner reads all terms to list a hundred.
    ALTER TABLE termbase_data.loose_score ALTER version_id SET (n_distinct = 30);

    PERFORM set_config('citus.enable_ddl_propagation', propagation, true);
    IF termbase_data.is_distributed() THEN
        PERFORM create_distributed_table(new, 'term_id', colocate_with => 'termbase_data.score')
        FROM unnest('{termbase_data.loose_score, termbase_data.stored_candidate,
            termbase_data.stored_search_word}'::regclass[]) AS new;
    END IF;
END
$$;
CALL termbase_data.copy_to_workers('termbase_data.score_block', 'termbase_data.stored_variant');

-- The rows so far -------------------------------------------------------------------------------------

-- Each belongs to one version, and has a digest that matches no new row. A version that a killed
-- refresh has left is never published, and its rows would mingle with the latest one's.
CREATE VIEW termbase_data.own_range AS
SELECT corpus_id, version_id, nullif(version_id, latest_version_id) + 1 AS until_version_id
FROM termbase_data.version JOIN termbase_data.corpus USING (corpus_id)
WHERE number IS NOT NULL;

INSERT INTO termbase_data.stored_candidate
SELECT r.corpus_id, r.version_id, r.until_version_id, 0, term_id, c_value, frequency, length, label_frequency,
    kept, term, containers, context_words, context_terms, match_thesauri, match_concepts, match_labels,
    match_exact, match_kinds, document_ids, document_frequencies, places
FROM termbase_data.candidate a JOIN termbase_data.own_range r ON r.version_id = a.version_id;

INSERT INTO termbase_data.stored_variant
SELECT r.corpus_id, r.version_id, CASE WHEN is_added THEN r.version_id + 1 ELSE r.until_version_id END,
    CASE WHEN NOT is_added THEN 0 END, term_id, variant_id, frequency, merged, kind, variant
FROM termbase_data.variant a JOIN termbase_data.own_range r ON r.version_id = a.version_id;

INSERT INTO termbase_data.stored_search_word
SELECT r.corpus_id, r.version_id, r.until_version_id, 0, term_id, pairs, uses, word, term_ids
FROM termbase_data.search_word a JOIN termbase_data.own_range r ON r.version_id = a.version_id;

DROP VIEW termbase_data.own_range;
DROP TABLE termbase_data.search_word;
-- It goes at the end, when no view needs it.
ALTER TABLE termbase_data.candidate RENAME TO old_candidate;

-- Each version's rows ---------------------------------------------------------------------------------

CREATE VIEW termbase_data.candidate AS
SELECT v.version_id, r.term_id, r.term, r.c_value, r.frequency, r.length, r.label_frequency, r.kept,
    r.containers, r.context_words, r.neighbours,
    r.match_thesauri, r.match_concepts, r.match_labels, r.match_exact, r.match_kinds,
    r.document_ids, r.document_frequencies, r.places
FROM termbase_data.version v
JOIN termbase_data.stored_candidate r USING (corpus_id)
WHERE v.has_detail AND (v.version_id BETWEEN r.from_version_id AND r.until_version_id - 1) IS NOT FALSE;

CREATE VIEW termbase_data.search_word AS
SELECT v.version_id, r.term_id, r.pairs, r.uses, r.word, r.term_ids
FROM termbase_data.version v
JOIN termbase_data.stored_search_word r USING (corpus_id)
WHERE v.has_detail AND (v.version_id BETWEEN r.from_version_id AND r.until_version_id - 1) IS NOT FALSE;

CREATE OR REPLACE VIEW termbase_data.spelling AS
SELECT v.version_id, r.variant_id, r.term_id, r.frequency, r.merged, r.kind, r.variant
FROM termbase_data.version v
JOIN termbase_data.stored_variant r USING (corpus_id)
WHERE v.has_detail AND (v.version_id BETWEEN r.from_version_id AND r.until_version_id - 1) IS NOT FALSE;

-- The scores of every kept version. Once it has no detail, most of them are in its blocks.
CREATE VIEW termbase_data.kept_score AS
SELECT p.corpus_id, p.corpus, p.latest_version_id, p.version_id, p.version, known.first_version_id, s.*
FROM (
    -- As in the view published, Citus must read this once for a query.
    WITH kept AS MATERIALIZED (
        SELECT c.corpus_id, c.name AS corpus, c.latest_version_id, v.version_id, v.number AS version,
            CASE WHEN NOT v.has_detail THEN v.version_id END AS packed_version_id,
            (v.settings ->> 'c_weight')::float8 AS c_weight,
            (v.settings ->> 'context_weight')::float8 AS context_weight,
            greatest(v.seed_terms, 1)::float8 AS seed_terms
        FROM termbase_data.version v
        JOIN termbase_data.corpus c USING (corpus_id)
        WHERE v.number IS NOT NULL AND v.has_scores
    )
    SELECT * FROM kept
) p
CROSS JOIN LATERAL (
    SELECT term_id, term, score, c_value, nc_value, snc_value,
        context_factor, syntactic, semantic, terminological, rank, frequency_rank, c_rank, nc_rank, snc_rank,
        frequency, document_frequency, nested_frequency, containers, words, in_thesaurus
    FROM termbase_data.score
    -- The second condition only lowers the planner's estimate. Most versions have no row here, and it would
    -- read the whole table for each of them.
    WHERE version_id = p.version_id AND version_id >= p.version_id
    UNION ALL
    SELECT term_id, term, score, c_value, nc_value, snc_value,
        context_factor, syntactic, semantic, terminological, rank, frequency_rank, c_rank, nc_rank, snc_rank,
        frequency, document_frequency, nested_frequency, containers, words, in_thesaurus
    FROM termbase_data.loose_score WHERE version_id = p.packed_version_id
    UNION ALL
    SELECT * FROM (
        -- The NC-value and the SNC-value are computed as the extractor does it, and so to the same last bit.
        SELECT term_id, term, score, c_value,
            p.c_weight * c_value + p.context_weight * context_factor AS nc_value,
            p.c_weight * c_value + p.context_weight * context_factor + syntactic + semantic AS snc_value,
            context_factor, syntactic, semantic, terminological, rank, frequency_rank, c_rank, nc_rank, snc_rank,
            frequency, document_frequency, nested_frequency, containers, abs(words) AS words, words < 0 AS in_thesaurus
        FROM (
            SELECT t.term_id, coalesce(t.first_label, t.term) AS term,
                reals[3 * place + 1] AS score,
                reals[3 * place + 2] AS c_value,
                reals[3 * place + 3] AS syntactic,
                ranks[6 * place + 1] AS rank,
                ranks[6 * place + 2] AS frequency_rank,
                ranks[6 * place + 3] AS c_rank,
                ranks[6 * place + 4] AS nc_rank,
                ranks[6 * place + 5] AS snc_rank,
                ranks[6 * place + 6] / p.seed_terms AS context_factor,
                counts[6 * place + 1]::integer AS frequency,
                counts[6 * place + 2]::integer AS document_frequency,
                counts[6 * place + 3]::integer AS nested_frequency,
                counts[6 * place + 4]::integer AS containers,
                counts[6 * place + 5]::bigint AS terminological,
                counts[6 * place + 6]::integer AS words,
                coalesce(semantics[place + 1], 0) AS semantic
            FROM (SELECT *, number % 32 AS place FROM termbase_data.term) t
            JOIN termbase_data.score_block b ON b.number = t.number / 32
            WHERE (t.corpus_id, b.version_id) = (p.corpus_id, p.packed_version_id)
        ) unpacked
        -- No version has the id 0. But only in a branch of a union does the planner look for conditions that
        -- contradict each other, so that rank <= 100 reads no block.
        UNION ALL
        SELECT term_id, term, score, c_value, nc_value, snc_value,
            context_factor, syntactic, semantic, terminological, rank, frequency_rank, c_rank, nc_rank, snc_rank,
            frequency, document_frequency, nested_frequency, containers, words, in_thesaurus
        FROM termbase_data.score WHERE version_id = 0
    ) packed
    WHERE rank > 1000 AND frequency_rank > 1000 AND c_rank > 1000 AND nc_rank > 1000 AND snc_rank > 1000
) s
-- Citus can send a union to the shards within a join only if it is joined by term_id.
JOIN termbase_data.term known ON (known.corpus_id, known.term_id) = (p.corpus_id, s.term_id);

-- The context terms near one candidate.
CREATE FUNCTION termbase_data.context_terms_of(version_id bigint, term_id bigint)
RETURNS TABLE (count integer, item text, similarity double precision, id bigint)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    list text := (SELECT a.neighbours FROM termbase_data.candidate a WHERE (a.version_id, a.term_id) = ($1, $2));
    near bigint[] := ARRAY(SELECT d.id FROM termbase_data.items(list) d);
    chosen bigint[] := ARRAY(
        SELECT s.term_id FROM termbase_data.score s
        WHERE s.version_id = $1 AND s.term_id = ANY(near) AND s.is_context_term);
BEGIN
    RETURN QUERY SELECT * FROM termbase_data.items(list) d WHERE d.id IN (SELECT unnest(chosen));
END
$$;

-- Deletes the strings that no kept version has. With a version's id, it deletes instead those that no
-- other has. The caller holds the refresh lock.
CREATE FUNCTION termbase_data.forget_terms(corpus_id bigint, version_id bigint) RETURNS void
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    latest bigint := (SELECT c.latest_version_id FROM termbase_data.corpus c WHERE c.corpus_id = $1);
    ids bigint[];
BEGIN
    -- After using several connections to one worker, the transaction could not change the version.
    IF termbase_data.is_distributed() THEN
        SET LOCAL citus.multi_shard_modify_mode = sequential;
    END IF;
    ids := ARRAY(
        SELECT t.term_id FROM termbase_data.term t WHERE t.corpus_id = $1
        EXCEPT SELECT s.term_id FROM termbase_data.score s WHERE s.version_id = latest);
    IF $2 IS NOT NULL THEN
        ids := ARRAY(SELECT s.term_id FROM termbase_data.kept_score s WHERE s.version_id = $2 AND s.term_id = ANY(ids));
    END IF;
    ids := ARRAY(
        SELECT unnest(ids)
        EXCEPT SELECT s.term_id FROM termbase_data.kept_score s
        WHERE s.corpus_id = $1 AND s.version_id IS DISTINCT FROM $2 AND s.term_id = ANY(ids));
    DELETE FROM termbase_data.term t WHERE t.corpus_id = $1 AND t.term_id = ANY(ids);
END
$$;

-- The views that read those ---------------------------------------------------------------------------

CREATE OR REPLACE VIEW termbase_data.shown AS
SELECT c.corpus_id, a.term_id, a.term
FROM termbase_data.corpus c JOIN termbase_data.candidate a ON a.version_id = c.latest_version_id;

CREATE OR REPLACE VIEW termbase_data.latest_candidate AS
SELECT c.latest_version_id AS version_id, r.term_id, r.term
FROM termbase_data.corpus c
JOIN termbase_data.stored_candidate r USING (corpus_id)
WHERE (c.latest_version_id BETWEEN r.from_version_id AND r.until_version_id - 1) IS NOT FALSE;

CREATE OR REPLACE VIEW termbase.term_history AS
SELECT s.corpus, s.version, s.term, s.term_id, s.words, s.frequency, s.document_frequency,
    s.nested_frequency, s.containers, s.c_value, s.nc_value, s.snc_value, s.score, s.rank,
    -- A term of an older version may have gone into another since.
    CASE WHEN j.verdict IS NOT NULL OR s.version_id = s.latest_version_id THEN j.verdict ELSE (
        SELECT m.verdict FROM termbase_data.alias a JOIN termbase_data.judged_term m USING (term_id)
        WHERE (a.version_id, a.variant_id, m.corpus_id) = (s.latest_version_id, s.term_id, s.corpus_id)
        LIMIT 1)
    END AS verdict,
    first.created_at AS first_seen_at,
    s.context_factor, s.syntactic, s.terminological, s.semantic,
    s.frequency_rank, s.c_rank, s.nc_rank, s.snc_rank, s.in_thesaurus
FROM termbase_data.kept_score s
LEFT JOIN termbase_data.version first ON first.version_id = s.first_version_id
LEFT JOIN termbase_data.judged_term j ON (j.corpus_id, j.term_id) = (s.corpus_id, s.term_id);

CREATE OR REPLACE VIEW termbase.candidates AS
SELECT p.corpus, p.version, a.term, a.term_id, a.frequency, a.c_value, a.kept, a.length
FROM termbase_data.published p
JOIN termbase_data.candidate a USING (version_id);

CREATE OR REPLACE VIEW termbase.nesting AS
SELECT p.corpus, p.version, a.term, a.term_id, n.item AS container, n.id AS container_id,
    n.count AS contribution
FROM termbase_data.published p
JOIN termbase_data.candidate a USING (version_id), termbase_data.items(a.containers) n;

CREATE OR REPLACE VIEW termbase.contexts AS
SELECT p.corpus, p.version, a.term, a.term_id, w.item AS word, w.count AS frequency
FROM termbase_data.published p
JOIN termbase_data.candidate a USING (version_id), termbase_data.items(a.context_words) w;

CREATE OR REPLACE VIEW termbase.context_terms AS
SELECT p.corpus, p.version, a.term, a.term_id, d.item AS context_term, d.id AS context_term_id,
    d.count AS frequency, d.similarity
FROM termbase_data.published p
JOIN termbase_data.candidate a USING (version_id)
CROSS JOIN termbase_data.items(a.neighbours) d
-- They lie on other shards, so Citus needs them in a subquery.
JOIN (SELECT version_id, term_id FROM termbase_data.score WHERE is_context_term) chosen
    ON (chosen.version_id, chosen.term_id) = (p.version_id, d.id);

CREATE OR REPLACE VIEW termbase.score_parts AS
SELECT p.corpus, p.version, s.term, s.term_id, e.evidence, x.value, e.average,
    coalesce(e.weight * (x.value - e.average), s.learned) AS contribution
FROM termbase_data.published p
JOIN termbase_data.version v USING (version_id)
JOIN termbase_data.score s USING (version_id)
-- The last of these has neither an average nor a weight.
CROSS JOIN unnest(v.evidence_names || 'verdicts'::text, v.evidence_means,
    CASE s.length WHEN 1 THEN v.word_weights ELSE v.phrase_weights END) WITH ORDINALITY AS e (evidence, average, weight, n)
CROSS JOIN LATERAL (
    SELECT CASE WHEN e.weight IS NOT NULL THEN
        ((get_byte(s.evidence, 2 * n::int - 2) << 24 >> 16) + get_byte(s.evidence, 2 * n::int - 1)) / 1000::float8
    END AS value
) x
WHERE v.has_detail AND s.evidence IS NOT NULL;

CREATE OR REPLACE VIEW termbase.variants AS
SELECT p.corpus, a.term, a.term_id, v.variant, v.variant_id, v.kind, v.frequency, v.merged
FROM termbase_data.latest p
JOIN termbase_data.spelling v USING (version_id)
JOIN termbase_data.candidate a USING (version_id, term_id)
WHERE a.kept
UNION ALL
SELECT p.corpus, a.term, a.term_id, a.term, a.term_id, 'label', a.label_frequency, true
FROM termbase_data.latest p
JOIN termbase_data.candidate a USING (version_id)
WHERE a.kept AND a.label_frequency IS NOT NULL;

CREATE OR REPLACE VIEW termbase.term_documents AS
SELECT p.corpus, a.term, a.term_id, d.key AS document, o.frequency
FROM termbase_data.latest p
JOIN termbase_data.candidate a USING (version_id)
CROSS JOIN unnest(a.document_ids, a.document_frequencies) AS o (document_id, frequency)
-- Citus joins tables that are distributed differently only through a subquery.
JOIN (SELECT corpus_id, document_id, key FROM termbase_data.document) d
    ON (d.corpus_id, d.document_id) = (p.corpus_id, o.document_id)
WHERE a.kept;

CREATE OR REPLACE VIEW termbase.thesaurus_matches AS
SELECT p.corpus, a.term, a.term_id, m.thesaurus, m.concept, m.label, m.exact,
    coalesce(m.kind, CASE WHEN m.exact THEN 'label' ELSE 'head' END) AS kind
FROM termbase_data.latest p
JOIN termbase_data.candidate a USING (version_id),
    unnest(a.match_thesauri, a.match_concepts, a.match_labels, a.match_exact, a.match_kinds)
        AS m (thesaurus, concept, label, exact, kind);

CREATE OR REPLACE VIEW termbase.term_years AS
SELECT p.corpus, a.term, a.term_id, d.year, count(*) AS documents,
    count(*)::double precision / d.year_documents AS share, d.year_documents
FROM termbase_data.latest p
JOIN termbase_data.candidate a USING (version_id)
CROSS JOIN unnest(a.document_ids) AS o (document_id)
JOIN (
    SELECT corpus_id, document_id, year, count(*) OVER (PARTITION BY corpus_id, year) AS year_documents
    FROM termbase_data.ranked_document WHERE year IS NOT NULL
) d ON (d.corpus_id, d.document_id) = (p.corpus_id, o.document_id)
WHERE a.kept
GROUP BY p.corpus, a.term, a.term_id, d.year, d.year_documents;

CREATE OR REPLACE FUNCTION termbase.diff(corpus text, from_version integer, to_version integer)
RETURNS TABLE (
    term text, term_id bigint, change text, old_rank integer, new_rank integer,
    old_score double precision, new_score double precision
)
LANGUAGE plpgsql STABLE STRICT SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_column
DECLARE
    earlier bigint := termbase_data.version_id($1, $2);
    later bigint := termbase_data.version_id($1, $3);
BEGIN
    RETURN QUERY
    WITH a AS MATERIALIZED (
        SELECT term_id, term, rank, score FROM termbase_data.kept_score WHERE version_id = earlier
    ), b AS MATERIALIZED (
        SELECT term_id, term, rank, score FROM termbase_data.kept_score WHERE version_id = later
    )
    SELECT coalesce(b.term, a.term), term_id,
        CASE
            WHEN a.rank IS NULL THEN 'arrived'
            WHEN b.rank IS NULL THEN 'left'
            WHEN b.rank < a.rank THEN 'rose'
            ELSE 'fell'
        END,
        a.rank, b.rank, a.score, b.score
    FROM a FULL JOIN b USING (term_id)
    WHERE a.rank IS DISTINCT FROM b.rank
    ORDER BY least(a.rank, b.rank), b.rank;
END
$$;

DROP TABLE termbase_data.old_candidate;
DROP TABLE termbase_data.variant;
