-- The schema termbase: all that librarians use. Change a view with CREATE OR REPLACE and add
-- columns at its end, so that users' grants and the views that they built on it survive.

CREATE SCHEMA IF NOT EXISTS termbase;
COMMENT ON SCHEMA termbase IS 'Corpora, their ranked terms and the verdicts on them.';

-- Comments on views and their columns, given as name, comment, name, comment, ... The four columns
-- that mean the same everywhere need not be listed.
CREATE PROCEDURE termbase_data.describe(view text, description text, VARIADIC columns text[])
LANGUAGE plpgsql AS $$
DECLARE
    comments jsonb := jsonb_object(ARRAY[
        'corpus', 'The corpus''s name.',
        'version', 'The version''s number, counted from 1 within its corpus.',
        'term', 'The term: in lower case under the preset paper, else its commonest spelling.',
        'term_id', 'The term''s id, which never changes; one that was merged into another term is in variants. Join on it together with corpus.'
    ]) || jsonb_object(columns);
    name text;
BEGIN
    EXECUTE format('COMMENT ON VIEW termbase.%I IS %L', view, description);
    FOR name IN
        SELECT attname FROM pg_attribute
        WHERE attrelid = format('termbase.%I', view)::regclass AND comments ? attname
    LOOP
        EXECUTE format('COMMENT ON COLUMN termbase.%I.%I IS %L', view, name, comments ->> name);
    END LOOP;
END
$$;

CREATE FUNCTION termbase.term_id(term text) RETURNS bigint
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN ('x' || encode(substr(sha256(convert_to(term, 'UTF8')), 1, 8), 'hex'))::bit(64)::bigint
    & 9223372036854775807;
COMMENT ON FUNCTION termbase.term_id IS
    'The id of a string in lower case: the first 63 bits of its SHA-256, after the sign. It is that string''s variant_id in variants, and under the preset paper its term_id.';

CREATE FUNCTION termbase_data.normalise(typed text) RETURNS text
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN btrim(regexp_replace(translate(normalize(lower(typed), NFC), '’', ''''), '\s+', ' ', 'g'));

-- Corpora and documents ---------------------------------------------------------------------------

CREATE VIEW termbase.documents AS
SELECT c.name AS corpus, d.key AS document, d.title, d.published, d.doi, d.pmid,
    d.path AS source, d.tokens, d.ingested_at, d.tagger
FROM termbase_data.document d
JOIN termbase_data.corpus c USING (corpus_id)
WHERE d.counted;
CALL termbase_data.describe('documents', 'The documents that the next refresh will rank. Copies count once.',
    'document', 'The document''s key, unique in its corpus: its DOI or other identifier, else its file''s name. Editing the file or moving its source does not change it.',
    'title', 'Its title, if its file gives one.',
    'published', 'Its date of publication, if its file gives one; the first day of the month or year where it gives no more.',
    'doi', 'Its DOI, if its file gives one.',
    'pmid', 'Its PubMed id, if its file gives one.',
    'source', 'The file that it was read from.',
    'tokens', 'Its number of tokens, punctuation included.',
    'tagger', 'The fingerprint of the tagger that tagged it; NULL if it arrived tagged.',
    'ingested_at', 'When its present text was first loaded.');

CREATE VIEW termbase.corpora AS
SELECT c.name AS corpus, coalesce(d.documents, 0) AS documents, coalesce(d.tokens, 0) AS tokens,
    v.number AS latest_version, v.terms, v.created_at AS refreshed_at, c.created_at
FROM termbase_data.corpus c
LEFT JOIN termbase_data.version v ON v.version_id = c.latest_version_id
LEFT JOIN (
    SELECT corpus_id, count(*) AS documents, sum(tokens)::bigint AS tokens
    FROM termbase_data.document
    WHERE counted
    GROUP BY corpus_id
) d ON d.corpus_id = c.corpus_id;
CALL termbase_data.describe('corpora', 'A row per corpus.',
    'documents', 'Its number of documents now, which may be ahead of the latest version.',
    'tokens', 'The tokens in those documents.',
    'latest_version', 'The number of its latest version; NULL before the first refresh.',
    'terms', 'The number of terms in that version.',
    'refreshed_at', 'When that version was published.',
    'created_at', 'When the corpus was created.');

CREATE VIEW termbase.sources AS
SELECT c.name AS corpus, s.path AS source, s.machine, s.options,
    coalesce(f.files, 0) AS files, coalesce(f.skipped, 0) AS skipped, s.added_at, s.read_at
FROM termbase_data.source s
JOIN termbase_data.corpus c USING (corpus_id)
LEFT JOIN (
    SELECT source_id, count(*) AS files, count(problem) AS skipped
    FROM termbase_data.file
    GROUP BY source_id
) f USING (source_id)
WHERE s.remembered;
CALL termbase_data.describe('sources', 'The files and folders that each refresh reads again.',
    'source', 'The file or folder.',
    'machine', 'The machine that can read it.',
    'options', 'The options that it is read with.',
    'files', 'The files seen in it.',
    'skipped', 'Those of them that could not be read; see skipped_files.',
    'read_at', 'When it was last read whole.',
    'added_at', 'When it was first ingested.');

CREATE VIEW termbase.skipped_files AS
SELECT c.name AS corpus, f.path AS file, s.path AS source, f.problem AS reason,
    f.read_at AS skipped_at
FROM termbase_data.file f
JOIN termbase_data.corpus c USING (corpus_id)
JOIN termbase_data.source s USING (source_id)
WHERE f.problem IS NOT NULL;
CALL termbase_data.describe('skipped_files', 'Files that could not be read. The documents of an earlier good reading stay.',
    'file', 'The file.',
    'source', 'The source that it belongs to.',
    'reason', 'What is wrong with it, with the line where there is one.',
    'skipped_at', 'When it was last tried.');

-- Verdicts ----------------------------------------------------------------------------------------

-- The strings that each version has merged into a term with another id.
CREATE VIEW termbase_data.alias AS
SELECT version_id, variant_id, term_id FROM termbase_data.variant
WHERE merged AND variant_id <> term_id;

-- Each reviewer's verdict on each string, unless it has been withdrawn, with the term that the
-- latest version has that string under. Two branches let a condition on term_id use the indexes.
CREATE VIEW termbase_data.string_verdict AS
WITH latest AS NOT MATERIALIZED (
    SELECT v.*, c.latest_version_id
    FROM termbase_data.verdict v JOIN termbase_data.corpus c USING (corpus_id)
    WHERE v.verdict IS NOT NULL AND NOT EXISTS (
        SELECT FROM termbase_data.verdict later
        WHERE (later.corpus_id, later.term_id, later.reviewer, later.imported)
            = (v.corpus_id, v.term_id, v.reviewer, v.imported) AND later.verdict_id > v.verdict_id)
)
SELECT corpus_id, a.term_id, verdict_id, term, written, verdict, final, imported, reviewer, note, decided_at
FROM latest v
JOIN termbase_data.alias a ON (a.version_id, a.variant_id) = (v.latest_version_id, v.term_id)
UNION ALL
SELECT corpus_id, term_id, verdict_id, term, written, verdict, final, imported, reviewer, note, decided_at
FROM latest v
WHERE NOT EXISTS (
    SELECT FROM termbase_data.alias a WHERE (a.version_id, a.variant_id) = (v.latest_version_id, v.term_id));

-- Each reviewer's latest verdict on each term, under any of its spellings.
CREATE VIEW termbase_data.standing_verdict AS
SELECT DISTINCT ON (corpus_id, term_id, imported, reviewer) *
FROM termbase_data.string_verdict
ORDER BY corpus_id, term_id, imported, reviewer, verdict_id DESC;

-- decide() in src/extract/curation.rs applies the same rule to a version that is not written yet.
CREATE VIEW termbase_data.combined_verdict AS
SELECT corpus_id, term_id, written,
    CASE
        WHEN final IS NOT NULL THEN final
        WHEN imported OR accepted AND NOT rejected THEN 'accepted'
        WHEN rejected AND NOT accepted THEN 'rejected'
        ELSE 'unsure'
    END AS verdict,
    accepted AND rejected AND final IS NULL AS disputed,
    imported, decided_at
FROM (
    SELECT corpus_id, term_id,
        -- The earliest, so that a later verdict does not rename an entry.
        substr(min(lpad(verdict_id::text, 20, '0') || written), 21) AS written,
        max(decided_at) AS decided_at,
        bool_and(imported) AS imported,
        bool_or(verdict = 'accepted' AND NOT imported) AS accepted,
        bool_or(verdict = 'rejected') AS rejected,
        -- The verdict that goes with the greatest id.
        substr(max(lpad(verdict_id::text, 20, '0') || verdict) FILTER (WHERE final), 21) AS final
    FROM termbase_data.standing_verdict
    GROUP BY corpus_id, term_id
) standing;

-- What the latest version shows each of its terms and candidates as.
CREATE VIEW termbase_data.shown AS
SELECT c.corpus_id, a.term_id, a.term
FROM termbase_data.corpus c JOIN termbase_data.candidate a ON a.version_id = c.latest_version_id;

-- The term that a version has each string under, or else that of an older version or of a verdict.
-- written is what a verdict attaches to: that string, unless it is an acronym that is no term itself.
CREATE FUNCTION termbase_data.find(corpus_id bigint, version_id bigint, string_ids bigint[])
RETURNS TABLE (string_id bigint, term_id bigint, term text, written text, is_old boolean)
-- Citus cannot plan a function in plain SQL that has parameters.
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT DISTINCT ON (f.string_id)
        f.string_id, f.term_id, coalesce(f.label, f.written), coalesce(f.written, f.label), f.choice = 5
    FROM (
        SELECT v.variant_id, CASE WHEN v.merged THEN 1 ELSE 4 END, CASE WHEN v.merged THEN 0 ELSE a.frequency END,
            v.term_id, a.term, CASE WHEN v.merged THEN v.variant END
        FROM termbase_data.variant v
        JOIN termbase_data.candidate a ON (a.version_id, a.term_id) = (v.version_id, v.term_id)
        WHERE v.version_id = $2 AND v.variant_id = ANY($3)
        UNION ALL
        -- A new spelling of an entry that the text lacks.
        SELECT v.variant_id, 1, 0, v.term_id, NULL, v.variant FROM termbase_data.variant v
        WHERE v.version_id = $2 AND v.variant_id = ANY($3) AND v.merged
        UNION ALL
        SELECT a.term_id, 2, 0, a.term_id, a.term, a.term FROM termbase_data.candidate a
        WHERE a.version_id = $2 AND a.term_id = ANY($3)
        UNION ALL
        SELECT v.term_id, 3, 0, v.term_id, NULL, v.written FROM termbase_data.verdict v
        WHERE v.corpus_id = $1 AND v.term_id = ANY($3)
        UNION ALL
        SELECT t.term_id, 5, 0, t.term_id, NULL, CASE WHEN lower(t.label) = t.term THEN t.label ELSE t.term END
        FROM termbase_data.term t
        WHERE t.corpus_id = $1 AND t.term_id = ANY($3)
    ) f (string_id, choice, frequency, term_id, label, written)
    ORDER BY f.string_id, f.choice, f.frequency DESC, f.term_id, f.label NULLS LAST, f.written;
END
$$;

-- The same in the latest version, for a string as someone typed it.
CREATE FUNCTION termbase_data.find_typed(corpus text, typed text)
RETURNS TABLE (term_id bigint, term text, written text, string text)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    c record;
BEGIN
    SELECT corpus_id, latest_version_id INTO c FROM termbase_data.corpus WHERE name = $1;
    RETURN QUERY
    SELECT f.term_id, f.term, f.written,
        CASE WHEN termbase_data.normalise(f.written) = termbase_data.normalise(s.string) THEN s.string
            ELSE termbase_data.normalise(f.written) END
    -- The string as it is goes first, since lower() depends on the database's locale.
    FROM unnest(ARRAY[$2, termbase_data.normalise($2)]) WITH ORDINALITY AS s (string, choice)
    JOIN termbase_data.find(c.corpus_id, c.latest_version_id,
            ARRAY[termbase.term_id($2), termbase.term_id(termbase_data.normalise($2))]) f
        ON f.string_id = termbase.term_id(s.string)
    ORDER BY s.choice
    LIMIT 1;
END
$$;

CREATE VIEW termbase.verdicts AS
SELECT c.name AS corpus, coalesce(s.term, v.written) AS term, v.term_id, v.verdict, v.disputed,
    v.decided_at, v.imported
FROM termbase_data.combined_verdict v
JOIN termbase_data.corpus c USING (corpus_id)
LEFT JOIN termbase_data.shown s USING (corpus_id, term_id);
CALL termbase_data.describe('verdicts', 'A row per judged term, whether or not the latest version has it.',
    'verdict', 'accepted, rejected or unsure: the latest final verdict, else what those who accepted or rejected agree on, else unsure.',
    'imported', 'Whether it rests on an imported terminology alone, since no person has judged the term.',
    'disputed', 'Whether some accept it and some reject it, with no final verdict.',
    'decided_at', 'When the latest of its standing verdicts was given.');

CREATE VIEW termbase.reviewer_verdicts AS
SELECT c.name AS corpus, coalesce(s.term, v.written) AS term, v.term_id, v.verdict, v.reviewer, v.note,
    v.final, v.decided_at, v.imported
FROM termbase_data.standing_verdict v
JOIN termbase_data.corpus c USING (corpus_id)
LEFT JOIN termbase_data.shown s USING (corpus_id, term_id);

CREATE VIEW termbase.verdict_history AS
SELECT c.name AS corpus, v.written AS term, v.term_id, v.verdict, v.reviewer, v.note, v.final,
    v.decided_at, v.verdict_id, v.imported
FROM termbase_data.verdict v
JOIN termbase_data.corpus c USING (corpus_id);

DO $$
DECLARE
    columns text[] := ARRAY[
        'verdict', 'accepted, rejected or unsure. In the history, NULL withdraws the reviewer''s earlier verdict.',
        'reviewer', 'Who gave it.',
        'note', 'Their note, if any.',
        'final', 'Whether it was given as final, to settle a dispute.',
        'imported', 'Whether it came with an imported terminology, and not from a person.',
        'decided_at', 'When it was given.',
        'verdict_id', 'A number that rises with each verdict.'
    ];
BEGIN
    CALL termbase_data.describe('reviewer_verdicts', 'Each reviewer''s standing verdict on each term.', VARIADIC columns);
    CALL termbase_data.describe('verdict_history', 'Every verdict ever given or withdrawn, under the spelling that was judged.', VARIADIC columns);
END
$$;

CREATE VIEW termbase.reviewer_agreement AS
SELECT c.name AS corpus, reviewer, other_reviewer, terms, agreed, agreed::float8 / terms AS agreement,
    (agreed::float8 / terms - by_chance) / nullif(1 - by_chance, 0) AS kappa
FROM (
    SELECT corpus_id, a.reviewer, b.reviewer AS other_reviewer, count(*) AS terms,
        count(*) FILTER (WHERE a.verdict = b.verdict) AS agreed,
        avg((a.verdict = 'accepted')::integer)::float8 AS accepts,
        avg((b.verdict = 'accepted')::integer)::float8 AS other_accepts
    FROM termbase_data.standing_verdict a
    JOIN termbase_data.standing_verdict b USING (corpus_id, term_id)
    WHERE a.reviewer COLLATE "C" < b.reviewer
        AND a.verdict <> 'unsure' AND b.verdict <> 'unsure' AND NOT a.imported AND NOT b.imported
    GROUP BY corpus_id, a.reviewer, b.reviewer
) pairs
CROSS JOIN LATERAL (SELECT accepts * other_accepts + (1 - accepts) * (1 - other_accepts)) AS expected (by_chance)
JOIN termbase_data.corpus c USING (corpus_id);
CALL termbase_data.describe('reviewer_agreement', 'A row for each two reviewers who have accepted or rejected some of the same terms.',
    'reviewer', 'One of them.',
    'other_reviewer', 'The other.',
    'terms', 'The terms that both have accepted or rejected.',
    'agreed', 'Those on which they agree.',
    'agreement', 'agreed / terms.',
    'kappa', 'Cohen''s kappa: 0 is the agreement of chance, and 1 is perfect. NULL when both gave one and the same verdict throughout.');

CREATE VIEW termbase.stop_words AS
SELECT c.name AS corpus, word
FROM termbase_data.corpus c
LEFT JOIN termbase_data.version v ON v.version_id = c.latest_version_id,
    jsonb_array_elements_text(coalesce(c.choices -> 'stop_list', v.settings -> 'stop_list')) AS word;
CALL termbase_data.describe('stop_words', 'Each corpus''s own stop-list, or else the one that its latest version took from the preset.',
    'word', 'A word that no term may hold.');

-- Versions and scores -----------------------------------------------------------------------------

CREATE VIEW termbase_data.published AS
-- Citus then reads this once for a query. Otherwise each shard would, at a moment of its own, and a
-- query that ran while a version was being published would have a part of it.
WITH kept AS MATERIALIZED (
    SELECT c.corpus_id, c.name AS corpus, v.version_id, v.number AS version
    FROM termbase_data.version v
    JOIN termbase_data.corpus c USING (corpus_id)
    WHERE v.number IS NOT NULL AND v.has_scores
)
SELECT * FROM kept;

-- Those of them that are the latest, so that the planner knows how few they are.
CREATE VIEW termbase_data.latest AS
WITH latest AS MATERIALIZED (
    SELECT c.corpus_id, c.name AS corpus, v.version_id, v.number AS version
    FROM termbase_data.corpus c
    JOIN termbase_data.version v ON v.version_id = c.latest_version_id
)
SELECT * FROM latest;

CREATE VIEW termbase.versions AS
SELECT c.name AS corpus, v.number AS version, v.label, v.created_at, v.settings, v.release,
    v.documents, v.tokens, v.candidates, v.terms, v.seed_terms, v.has_detail, v.thesauri,
    v.likely_terms, v.learned_from
FROM termbase_data.version v
JOIN termbase_data.corpus c USING (corpus_id)
WHERE v.number IS NOT NULL AND v.has_scores;
CALL termbase_data.describe('versions', 'A row per ranking that is still kept. Its scores never change.',
    'label', 'A name given to it, if any, which also keeps it from expiring.',
    'created_at', 'When it was published.',
    'settings', 'Every setting that it was computed with, the stop-list included.',
    'release', 'The release of termbase that computed it.',
    'documents', 'The documents that it ranks.',
    'tokens', 'The tokens in them.',
    'candidates', 'Its number of candidates.',
    'terms', 'The candidates that were kept.',
    'thesauri', 'The thesauri that it used: for each its name, its digest, and the number of terms that matched it (matched) and did so as a whole (exact).',
    'seed_terms', 'n: the terms whose context words were weighted.',
    'likely_terms', 'Where to cut the list: the rank with the best expected F1. NULL under the preset paper.',
    'learned_from', 'The verdicts that its scores have learned from; 0 when they were too few, one-sided or of no help.',
    'has_detail', 'Whether candidates, nesting, contexts, context_words, context_terms and score_parts have its rows.');

CREATE VIEW termbase.term_history AS
SELECT p.corpus, p.version, s.term, s.term_id, s.words, s.frequency, s.document_frequency,
    s.nested_frequency, s.containers, s.c_value, s.nc_value, s.snc_value, s.score, s.rank,
    j.verdict, first.created_at AS first_seen_at,
    s.context_factor, s.syntactic, s.terminological, s.semantic,
    s.frequency_rank, s.c_rank, s.nc_rank, s.snc_rank, s.in_thesaurus
FROM termbase_data.published p
JOIN termbase_data.score s USING (version_id)
LEFT JOIN termbase_data.version first ON first.version_id = s.first_version_id
-- A term of an older version may have gone into another since.
LEFT JOIN (
    -- Once for a query, and not for each version or shard.
    WITH judged AS MATERIALIZED (
        SELECT corpus_id, id, verdict
        FROM termbase_data.combined_verdict v
        -- Of an inner join the planner expects one row, and then compares each term with each verdict.
        LEFT JOIN termbase_data.corpus c USING (corpus_id)
        LEFT JOIN termbase_data.alias a ON (a.version_id, a.term_id) = (c.latest_version_id, v.term_id),
            unnest(ARRAY[v.term_id, a.variant_id]) AS id
    )
    SELECT DISTINCT ON (corpus_id, id) * FROM judged
) j ON (j.corpus_id, j.id) = (p.corpus_id, s.term_id);

CREATE VIEW termbase.terms AS
SELECT h.*
FROM termbase.term_history h
JOIN termbase_data.latest USING (corpus, version);

DO $$
DECLARE
    columns text[] := ARRAY[
        'words', 'Its number of words, prepositions included.',
        'frequency', 'f(a): its occurrences, those inside longer terms included.',
        'document_frequency', 'The documents that it occurs in.',
        'nested_frequency', 't(a): its occurrences inside longer terms.',
        'containers', 'c(a): the number of those longer terms.',
        'c_value', 'log2|a| * (f(a) - t(a) / c(a)), where |a| leaves out listed prepositions.',
        'nc_value', 'The C-value and the context factor, weighted 0.8 and 0.2 by default.',
        'snc_value', 'nc_value + syntactic + semantic.',
        'score', 'The preset''s own measure: for tuned, the chance in percent that an expert accepts it; for paper, the NC-value.',
        'rank', 'Its place by score, from 1. Rejected terms keep their places.',
        'verdict', 'Its verdict now, whatever the version: accepted, rejected, unsure or NULL.',
        'first_seen_at', 'When the first version that has it was published.',
        'context_factor', 'The sum over its context words of frequency * weight.',
        'syntactic', 'The weights of the words just before and after its occurrences.',
        'terminological', 'The sum over its context terms of frequency.',
        'semantic', 'The sum over its context terms of frequency * similarity.',
        'in_thesaurus', 'Whether the whole term is a label in one of the version''s thesauri.',
        'frequency_rank', 'Its place by frequency.',
        'c_rank', 'Its place by C-value.',
        'nc_rank', 'Its place by NC-value.',
        'snc_rank', 'Its place by SNC-value.'
    ];
BEGIN
    CALL termbase_data.describe('terms', 'The terms of each corpus''s latest version.', VARIADIC columns);
    CALL termbase_data.describe('term_history', 'The terms of every kept version.', VARIADIC columns);
END
$$;

-- The evidence behind the scores ------------------------------------------------------------------

-- A list has a line for each item: its count, its text and then, with tabs between them, its
-- similarity unless that is 0, and its id unless that is the hash of its text without A to Z's
-- capitals. The server would take much longer to store the same as arrays.
CREATE FUNCTION termbase_data.items(list text)
RETURNS TABLE (count integer, item text, similarity double precision, id bigint)
LANGUAGE sql IMMUTABLE PARALLEL SAFE ROWS 10
BEGIN ATOMIC
    SELECT split_part(line, E'\t', 1)::integer, split_part(line, E'\t', 2),
        coalesce(nullif(split_part(line, E'\t', 3), '')::float8, 0),
        coalesce(nullif(split_part(line, E'\t', 4), '')::bigint,
            termbase.term_id(lower(split_part(line, E'\t', 2) COLLATE "C")))
    FROM string_to_table(list, E'\n') AS line;
END;

CREATE VIEW termbase.candidates AS
SELECT p.corpus, p.version, a.term, a.term_id, a.frequency, a.c_value, a.kept, a.length
FROM termbase_data.published p
JOIN termbase_data.candidate a USING (version_id);
CALL termbase_data.describe('candidates', 'The strings that passed the filter, the stop-list and the minimum frequency.',
    'frequency', 'f(a): its occurrences.',
    'c_value', 'Its C-value.',
    'kept', 'Whether it is a term: its C-value is above the threshold or, under the preset tuned, it has a verdict.',
    'length', '|a|: its words that are not listed prepositions, and at least 1.');

CREATE VIEW termbase.nesting AS
SELECT p.corpus, p.version, a.term, a.term_id, n.item AS container, n.id AS container_id,
    n.count AS contribution
FROM termbase_data.published p
JOIN termbase_data.candidate a USING (version_id), termbase_data.items(a.containers) n;
CALL termbase_data.describe('nesting', 'A row for each candidate and each longer term that holds it.',
    'container', 'The longer term.',
    'container_id', 'The longer term''s term_id.',
    'contribution', 'The container''s occurrences outside still longer terms. They sum to nested_frequency.');

CREATE VIEW termbase.contexts AS
SELECT p.corpus, p.version, a.term, a.term_id, w.item AS word, w.count AS frequency
FROM termbase_data.published p
JOIN termbase_data.candidate a USING (version_id), termbase_data.items(a.context_words) w;
CALL termbase_data.describe('contexts', 'The nouns, adjectives and verbs within the window around each term.',
    'word', 'The context word. Its weight is in context_words; one that is not there weighs 0.',
    'frequency', 'f_a(w): how often it stands beside this term.');

CREATE VIEW termbase.context_words AS
SELECT p.corpus, p.version, w.word, w.terms, w.weight
FROM termbase_data.published p
JOIN termbase_data.context_word w USING (version_id);
CALL termbase_data.describe('context_words', 'The words that stand beside seed terms.',
    'word', 'The context word.',
    'terms', 't(w): the seed terms that it stands beside.',
    'weight', 'terms / versions.seed_terms.');

CREATE VIEW termbase.context_terms AS
SELECT p.corpus, p.version, a.term, a.term_id, d.item AS context_term, d.id AS context_term_id,
    d.count AS frequency, d.similarity
FROM termbase_data.published p
JOIN termbase_data.candidate a USING (version_id), termbase_data.items(a.context_terms) d;
CALL termbase_data.describe('context_terms', 'The high-ranking terms within the term window around each term.',
    'context_term', 'The nearby term.',
    'context_term_id', 'The nearby term''s term_id.',
    'frequency', 'f_a(d): how often the two occur near each other.',
    'similarity', 'sim(a, d), from 0 to 1; 0 when no thesaurus has both.');

CREATE VIEW termbase.score_parts AS
SELECT p.corpus, p.version, a.term, a.term_id, e.evidence, x.value, e.average,
    coalesce(e.weight * (x.value - e.average), a.learned) AS contribution
FROM termbase_data.published p
JOIN termbase_data.version v USING (version_id)
JOIN termbase_data.candidate a USING (version_id)
-- The last of these has neither an average nor a weight.
CROSS JOIN unnest(v.evidence_names || 'verdicts'::text, v.evidence_means,
    CASE a.length WHEN 1 THEN v.word_weights ELSE v.phrase_weights END) WITH ORDINALITY AS e (evidence, average, weight, n)
CROSS JOIN LATERAL (
    SELECT CASE WHEN e.weight IS NOT NULL THEN
        ((get_byte(a.evidence, 2 * n::int - 2) << 24 >> 16) + get_byte(a.evidence, 2 * n::int - 1)) / 1000::float8
    END AS value
) x
WHERE a.evidence IS NOT NULL;
CALL termbase_data.describe('score_parts', 'What raised and lowered each score of the preset tuned.',
    'evidence', 'What was measured. baseline is where an average term starts, and verdicts is what was learned from those on other terms.',
    'value', 'The term''s value of it.',
    'average', 'The mean value among the version''s terms.',
    'contribution', 'What it adds to the log-odds. With their sum x, the score is 100 / (1 + exp(-x)).');

CREATE VIEW termbase.variants AS
SELECT p.corpus, a.term, a.term_id, v.variant, v.variant_id, v.kind, v.frequency, v.merged
FROM termbase_data.latest p
JOIN termbase_data.variant v USING (version_id)
JOIN termbase_data.candidate a USING (version_id, term_id)
WHERE a.kept
UNION ALL
SELECT p.corpus, a.term, a.term_id, a.term, a.term_id, 'label', a.label_frequency, true
FROM termbase_data.latest p
JOIN termbase_data.candidate a USING (version_id)
WHERE a.kept AND a.label_frequency IS NOT NULL;
CALL termbase_data.describe('variants', 'The spellings of each term of the latest version, its label among them, and the terms linked to it.',
    'variant', 'The spelling, in its commonest letter case, or the linked term.',
    'variant_id', 'The spelling''s own id, or the linked term''s term_id.',
    'kind', 'Merged: label, plural, singular, hyphenation, possessive, spelling, or merged (by a person). Linked: acronym, full form, inversion, or linked (by a person).',
    'frequency', 'Its own occurrences. Those of the merged variants sum to the term''s. It is 0 for a spelling that was judged, or once had the term''s label or id, and is not in the text.',
    'merged', 'Whether it is part of the term, and shares its verdict.');

CREATE VIEW termbase.variant_rules AS
SELECT c.name AS corpus, r.rule_id AS rule, r.action, r.term,
    termbase.term_id(termbase_data.normalise(r.term)) AS term_id, variant, r.reviewer, r.decided_at
FROM termbase_data.variant_rule r
JOIN termbase_data.corpus c USING (corpus_id), unnest(r.others) AS variant;
CALL termbase_data.describe('variant_rules', 'People''s corrections of the variants, which each refresh applies in order.',
    'rule', 'A number that rises with each correction.',
    'action', 'merge, link or split.',
    'variant', 'What was merged into the term, linked to it or split from it.',
    'reviewer', 'Who made the correction.',
    'decided_at', 'When.');

CREATE VIEW termbase.term_documents AS
SELECT p.corpus, a.term, a.term_id, d.key AS document, o.frequency
FROM termbase_data.latest p
JOIN termbase_data.candidate a USING (version_id)
CROSS JOIN unnest(a.document_ids, a.document_frequencies) AS o (document_id, frequency)
-- Citus joins tables that are distributed differently only through a subquery.
JOIN (SELECT corpus_id, document_id, key FROM termbase_data.document) d
    ON (d.corpus_id, d.document_id) = (p.corpus_id, o.document_id)
WHERE a.kept;
CALL termbase_data.describe('term_documents', 'Which documents use which term, in the latest version.',
    'document', 'The document''s key, as in documents.',
    'frequency', 'The term''s occurrences in it.');

CREATE FUNCTION termbase.concordance(corpus text, term text, max_rows integer DEFAULT NULL)
RETURNS TABLE (
    document text, title text, left_context text, occurrence text, right_context text, sentence text
)
-- Unlike one in plain SQL, it keeps its plan, which takes longer to make than to run.
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    wanted bigint := (SELECT f.term_id FROM termbase_data.find_typed($1, $2) f);
    most integer := coalesce($3, 2147483647);
    a record;
    documents bigint[];
    positions bigint[];
BEGIN
    SELECT p.corpus_id, document_ids[1:most] AS ids, document_frequencies[1:most] AS frequencies,
        places || '' AS places
    INTO a
    FROM termbase_data.corpus p
    JOIN termbase_data.candidate ON version_id = p.latest_version_id
    WHERE p.name = $1 AND term_id = wanted;
    WITH used AS (
        SELECT id, frequency, sum(frequency) OVER (ORDER BY id) - frequency AS earlier
        FROM unnest(a.ids, a.frequencies) AS u (id, frequency)
    ), chosen AS (
        -- A short list takes one occurrence from each document before a second from any.
        SELECT id, ('x' || encode(substr(a.places, 8 * (earlier + n)::integer - 7, 8), 'hex'))::bit(64)::bigint AS bits
        FROM used, generate_series(1, least(frequency, most)) AS n
        ORDER BY n, id
        LIMIT $3
    )
    SELECT array_agg(id), array_agg(bits) INTO documents, positions FROM chosen;
    RETURN QUERY
    SELECT d.key, d.title, q.l, q.m, q.r, q.l || q.m || q.r
    FROM (
        SELECT id, (bits >> 40)::integer AS number, (bits >> 12 & 268435455)::integer AS before,
            (bits & 4095)::integer AS length
        FROM unnest(documents, positions) AS u (id, bits)
    ) place
    JOIN termbase_data.document d ON (d.corpus_id, d.document_id) = (a.corpus_id, place.id)
    JOIN termbase_data.passage s ON (s.corpus_id, s.document_id, s.number) = (d.corpus_id, d.document_id, place.number)
    -- Here, the passage is unpacked once and not for each use.
    CROSS JOIN substr(s.text, before - 999, length + 2000) AS piece
    CROSS JOIN LATERAL (
        SELECT split_part(left(piece, least(before, 1000)), E'\n', -1) AS l,
            substr(piece, least(before, 1000) + 1, length) AS m,
            split_part(substr(piece, least(before, 1000) + length + 1), E'\n', 1) AS r
    ) q
    ORDER BY d.key, place.number, before;
END
$$;
COMMENT ON FUNCTION termbase.concordance IS
    'Each occurrence of a candidate in the latest version, found by any of its variants, as it was written, with up to 1,000 characters of its sentence on each side. max_rows gives a sample that is spread over the documents.';
