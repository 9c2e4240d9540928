-- Functions for librarians. Those that read tables run as their owner, so that a user needs no
-- rights outside the schema termbase.

-- Any owner of a database may create this extension. It may be there already, in any schema.
CREATE EXTENSION IF NOT EXISTS pg_trgm SCHEMA termbase_data;
DO $$
BEGIN
    EXECUTE format(
        'CREATE FUNCTION termbase_data.likeness(typed text, term text) RETURNS real
         LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
         RETURN (%1$s.similarity(typed, term) + %1$s.word_similarity(typed, term)) / 2',
        (SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'pg_trgm'));
END
$$;

-- Lower case without accents. The extension unaccent would need a dictionary file on the server.
CREATE FUNCTION termbase_data.plain(text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN octet_length($1) = length($1) THEN lower($1)
    ELSE replace(replace(replace(
        translate(lower(regexp_replace(normalize($1, NFKD), '[\u0300-\u036f]', '', 'g')), 'øłđı', 'oldi'),
        'ß', 'ss'), 'æ', 'ae'), 'œ', 'oe')
END;

CREATE FUNCTION termbase_data.corpus_id(corpus text) RETURNS bigint
LANGUAGE plpgsql STABLE AS $$
DECLARE
    id bigint := (SELECT corpus_id FROM termbase_data.corpus c WHERE c.name = $1);
BEGIN
    IF id IS NULL THEN
        RAISE no_data_found USING MESSAGE = format('there is no corpus "%s"', $1) || coalesce((
            SELECT format('; did you mean "%s"?', c.name) FROM termbase_data.corpus c
            ORDER BY termbase_data.likeness($1, c.name) DESC, c.name LIMIT 1), '');
    END IF;
    RETURN id;
END
$$;

-- The id of a version that still has its scores.
CREATE FUNCTION termbase_data.version_id(corpus text, version integer) RETURNS bigint
LANGUAGE plpgsql STABLE AS $$
DECLARE
    wanted bigint := termbase_data.corpus_id($1);
    found record;
BEGIN
    SELECT min(version_id) FILTER (WHERE number = $2) AS id,
        concat_ws(' and ', max(number) FILTER (WHERE number < $2), min(number) FILTER (WHERE number > $2)) AS near
    INTO found
    FROM termbase_data.version v
    WHERE v.corpus_id = wanted AND has_scores;
    IF found.id IS NULL THEN
        RAISE no_data_found USING MESSAGE = format('"%s" has no version %s, or no longer', $1, $2)
            || coalesce('; nearest: ' || nullif(found.near, ''), '');
    END IF;
    RETURN found.id;
END
$$;

CREATE FUNCTION termbase.version_as_of(corpus text, day date) RETURNS integer
LANGUAGE plpgsql STABLE STRICT SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    wanted bigint := termbase_data.corpus_id($1);
    last integer := (
        SELECT max(number) FROM termbase_data.version v
        WHERE v.corpus_id = wanted AND created_at < $2 + 1);
BEGIN
    PERFORM termbase_data.version_id($1, last) WHERE last IS NOT NULL;
    RETURN last;
END
$$;
COMMENT ON FUNCTION termbase.version_as_of IS
    'The last version by the end of a day, in the session''s time zone. NULL if there was none yet; an error if it has expired.';

CREATE FUNCTION termbase.diff(corpus text, from_version integer, to_version integer)
RETURNS TABLE (
    term text, term_id bigint, change text, old_rank integer, new_rank integer,
    old_score double precision, new_score double precision
)
LANGUAGE plpgsql STABLE STRICT SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    wanted bigint := termbase_data.corpus_id($1);
    earlier bigint := termbase_data.version_id($1, $2);
    later bigint := termbase_data.version_id($1, $3);
BEGIN
    RETURN QUERY
    SELECT coalesce(b.term, a.term), t.term_id,
        CASE
            WHEN a.rank IS NULL THEN 'arrived'
            WHEN b.rank IS NULL THEN 'left'
            WHEN b.rank < a.rank THEN 'rose'
            ELSE 'fell'
        END,
        a.rank, b.rank, a.score, b.score
    FROM termbase_data.term t
    LEFT JOIN termbase_data.score a ON (a.version_id, a.term_id) = (earlier, t.term_id)
    LEFT JOIN termbase_data.score b ON (b.version_id, b.term_id) = (later, t.term_id)
    WHERE t.corpus_id = wanted AND a.rank IS DISTINCT FROM b.rank
    ORDER BY least(a.rank, b.rank), b.rank;
END
$$;
COMMENT ON FUNCTION termbase.diff IS
    'The terms that arrived, left, rose or fell in rank between two versions, the highest first.';

-- A bit for each pair of neighbouring letters. Words that are alike share most of them.
CREATE FUNCTION termbase_data.letter_pairs(word text) RETURNS bigint
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN (
    SELECT coalesce(bit_or(1::bigint << (ascii(substr(word, at, 1)) * 11 + ascii(substr(word, at + 1, 1))) % 63), 0)
    FROM generate_series(1, length(word) - 1) AS at);

-- The terms of a version whose words are most like the typed ones. Comparing whole names with all
-- terms would take seconds.
CREATE FUNCTION termbase_data.shortlist(version_id bigint, typed text, size integer) RETURNS bigint[]
LANGUAGE plpgsql STABLE AS $$
DECLARE
    piece text;
    own bigint;
    needed integer;
    ids bigint[] := '{}';
    fits real[] := '{}';
    -- With no size, nothing is cut short.
    most integer := 15 * size;
BEGIN
    FOREACH piece IN ARRAY (array_remove(string_to_array(translate(typed, '-', ' '), ' '), ''))[1:10] LOOP
        own := termbase_data.letter_pairs(piece);
        needed := (bit_count(own::bit(64)) + 1) / 2;
        SELECT ids || array_agg(id), fits || array_agg(fit) INTO ids, fits
        FROM (
            -- Of two terms with the same words, the earlier in a list has the shorter name.
            SELECT id, max(length(piece) * fit - place / 1e6)::real AS fit
            FROM (
                SELECT term_ids, fit, sum(uses) OVER (ORDER BY fit DESC, word) - uses AS before
                FROM (
                    SELECT word, uses, term_ids,
                        (bit_count((pairs & own)::bit(64)) + 1)::real / (bit_count((pairs | own)::bit(64)) + 1)
                            + (strpos(word, piece) > 0)::integer AS fit
                    FROM termbase_data.search_word w
                    -- Most words fail the first, quick test, which is for two bits in common.
                    WHERE w.version_id = $1 AND CASE
                        WHEN needed < 2 THEN strpos(word, left(piece, 2)) > 0 OR strpos(word, right(piece, 2)) > 0
                        WHEN (pairs & own) & ((pairs & own) - 1) <> 0 THEN bit_count((pairs & own)::bit(64)) >= needed
                    END
                    ORDER BY fit DESC, word
                    LIMIT size
                ) near
            ) counted,
                unnest(term_ids[1:coalesce(most - before, 1e9)]) WITH ORDINALITY AS t (id, place)
            WHERE before < most IS NOT FALSE
            GROUP BY id
        ) each_term;
    END LOOP;
    RETURN ARRAY(SELECT id FROM unnest(ids, fits) AS t (id, fit) GROUP BY id ORDER BY sum(fit) DESC, id LIMIT size);
END
$$;

CREATE FUNCTION termbase.search(corpus text, query text, max_rows integer DEFAULT 50)
RETURNS TABLE (
    term text, term_id bigint, similarity real, rank integer, score double precision, verdict text
)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    typed text := nullif(termbase_data.plain(termbase_data.normalise(left($2, 200))), '');
    wanted bigint := termbase_data.corpus_id($1);
    latest bigint := (SELECT c.latest_version_id FROM termbase_data.corpus c WHERE c.corpus_id = wanted);
    ids bigint[] := termbase_data.shortlist(latest, typed, CASE WHEN $3 < 1e6 THEN 50 + 2 * $3 END);
    -- A typo leaves one end of a word alone.
    ends text := (
        SELECT string_agg(regexp_replace(piece, '\W', '\\\&', 'g'), '|')
        FROM string_to_table(typed, ' ') AS word, unnest(ARRAY[left(word, 3), right(word, 3)]) AS piece);
    judged bigint[] := ARRAY(
        SELECT DISTINCT coalesce(a.term_id, v.term_id)
        FROM termbase_data.verdict v
        LEFT JOIN termbase_data.alias a ON (a.version_id, a.variant_id) = (latest, v.term_id)
        WHERE v.corpus_id = wanted AND termbase_data.plain(v.term) ~ ends);
BEGIN
    ids := ids || ARRAY(SELECT f.term_id FROM termbase_data.find_typed($1, left($2, 200)) f);
    -- On Citus, a statement that reads shards cannot call a function that does too.
    ids := ids || ARRAY(
        SELECT unnest(judged)
        EXCEPT SELECT s.term_id FROM termbase_data.score s WHERE s.version_id = latest AND s.term_id = ANY(judged));
    RETURN QUERY
    WITH ranked AS MATERIALIZED (
        SELECT s.term_id, s.term, s.rank, s.score FROM termbase_data.score s
        WHERE s.version_id = latest AND s.term_id = ANY(ids)
    ), verdicts AS MATERIALIZED (
        SELECT v.term_id, v.written, v.verdict FROM termbase_data.combined_verdict v
        WHERE v.corpus_id = wanted AND v.term_id = ANY(ids)
    ), variants AS MATERIALIZED (
        SELECT v.term_id, v.variant, v.merged FROM termbase_data.variant v
        WHERE v.version_id = latest AND v.term_id = ANY(ids) AND v.kind NOT IN ('label', 'inversion')
    ), names AS (
        SELECT r.term_id AS id, r.term AS name, true AS own FROM ranked r
        UNION ALL
        SELECT * FROM variants
        UNION ALL
        SELECT v.term_id, v.written, true FROM verdicts v
    ), alike AS MATERIALIZED (
        SELECT n.id, n.own, strpos(termbase_data.plain(n.name), typed) > 0 AS holds,
            termbase_data.likeness(typed, termbase_data.plain(n.name)) AS likeness
        FROM names n
    ), found AS (
        SELECT a.id, bool_or(a.holds) AS holds, max(a.likeness) AS likeness,
            max(a.likeness) FILTER (WHERE a.own) AS own_likeness
        FROM alike a
        WHERE a.holds OR a.likeness >= 0.3
        GROUP BY a.id
    )
    SELECT coalesce(r.term, j.written), f.id, f.likeness, r.rank, r.score, j.verdict
    FROM found f
    LEFT JOIN ranked r ON r.term_id = f.id
    LEFT JOIN verdicts j ON j.term_id = f.id
    WHERE r.rank IS NOT NULL OR j.verdict IS NOT NULL
    ORDER BY f.holds DESC, f.likeness DESC, f.own_likeness DESC NULLS LAST, r.rank, f.id
    LIMIT $3;
END
$$;
COMMENT ON FUNCTION termbase.search IS
    'The terms of the latest version, and the judged ones that it lacks, that hold or resemble a text under any of their variants, whatever its case, accents or typos; the most alike first.';

CREATE FUNCTION termbase.set_verdict(corpus text, term text, verdict text, note text DEFAULT NULL)
RETURNS text
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    wanted bigint := termbase_data.corpus_id($1);
    word text := lower(btrim($3));
    given text := CASE
        WHEN word IN ('accept', 'accepted') THEN 'accepted'
        WHEN word IN ('reject', 'rejected') THEN 'rejected'
        WHEN word = 'unsure' THEN 'unsure'
    END;
    known record;
    -- Unlike current_user, session_user is the login: no SET ROLE changes it.
    login text := session_user;
BEGIN
    -- NULL is refused, so that an empty cell of a spreadsheet withdraws nothing.
    IF given IS NULL AND word IS DISTINCT FROM 'clear' THEN
        RAISE invalid_parameter_value
            USING MESSAGE = format('the verdict is %L; give accepted, rejected, unsure or clear', $3);
    END IF;
    IF length($4) > 10000 THEN
        RAISE string_data_right_truncation USING MESSAGE = 'a note has at most 10,000 characters';
    END IF;
    SELECT * INTO known FROM termbase_data.find_typed($1, $2);
    IF NOT FOUND THEN
        RAISE no_data_found USING MESSAGE = format('"%s" has no term "%s"', $1, $2) || coalesce(
            (SELECT format('; did you mean "%s"?', s.term) FROM termbase.search($1, $2, 1) s), '');
    END IF;
    INSERT INTO termbase_data.verdict (corpus_id, term_id, term, written, verdict, final, reviewer, note)
    SELECT DISTINCT ON (string) wanted, termbase.term_id(string), string, written, given, false, login, $4
    FROM (
        SELECT known.string, known.written
        -- What is withdrawn is withdrawn under every spelling.
        UNION ALL
        SELECT v.term, v.written FROM termbase_data.string_verdict v
        WHERE given IS NULL AND NOT v.imported
            AND (v.corpus_id, v.term_id, v.reviewer) = (wanted, known.term_id, login)
    ) strings;
    RETURN (
        SELECT v.verdict FROM termbase_data.combined_verdict v
        WHERE v.corpus_id = wanted AND v.term_id = known.term_id);
END
$$;
REVOKE ALL ON FUNCTION termbase.set_verdict FROM PUBLIC;
COMMENT ON FUNCTION termbase.set_verdict IS
    'Records the caller''s verdict on a term: accepted, rejected, unsure, or clear to withdraw it. Returns the term''s combined verdict.';

-- Gives a role the rights of a reader or a reviewer, or with NULL takes them away.
CREATE PROCEDURE termbase_data.set_access(login name, access text)
LANGUAGE plpgsql AS $$
DECLARE
    statement text;
    statements text[] := ARRAY[
        '%s USAGE ON SCHEMA termbase %s %I',
        '%s SELECT ON ALL TABLES IN SCHEMA termbase %s %I',
        -- For the views that later releases add.
        'ALTER DEFAULT PRIVILEGES IN SCHEMA termbase %s SELECT ON TABLES %s %I',
        '%s EXECUTE ON FUNCTION termbase.set_verdict %s %I'
    ];
BEGIN
    -- Citus reads a view's shards with the rights of whoever asks, and not of the view's owner.
    IF termbase_data.is_distributed() THEN
        SET LOCAL citus.multi_shard_modify_mode = sequential;
        statements := statements || '%s USAGE ON SCHEMA termbase_data %s %I'::text || ARRAY(
            SELECT DISTINCT format('%%s SELECT ON termbase_data.%I %%s %%I', t.relname)
            FROM pg_class t
            JOIN pg_depend d ON (d.classid, d.refclassid, d.refobjid) = ('pg_rewrite'::regclass, 'pg_class'::regclass, t.oid)
            JOIN pg_rewrite r ON r.oid = d.objid
            JOIN pg_class v ON v.oid = r.ev_class
            WHERE t.relkind = 'r' AND t.relnamespace = 'termbase_data'::regnamespace
                AND v.relnamespace IN ('termbase'::regnamespace, 'termbase_data'::regnamespace));
    END IF;
    FOREACH statement IN ARRAY statements LOOP
        IF access = 'reviewer' OR access = 'reader' AND statement NOT LIKE '%set_verdict%' THEN
            EXECUTE format(statement, 'GRANT', 'TO', login);
        ELSE
            EXECUTE format(statement, 'REVOKE', 'FROM', login);
        END IF;
    END LOOP;
END
$$;
