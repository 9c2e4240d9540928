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
    SELECT coalesce(CASE WHEN b.rank IS NULL THEN a.label ELSE b.label END, t.term), t.term_id,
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

CREATE FUNCTION termbase.search(corpus text, query text, max_rows integer DEFAULT 50)
RETURNS TABLE (
    term text, term_id bigint, similarity real, rank integer, score double precision, verdict text
)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    typed text := nullif(termbase_data.plain(termbase_data.normalise(left($2, 200))), '');
    wanted bigint := termbase_data.corpus_id($1);
    latest bigint := (SELECT c.latest_version_id FROM termbase_data.corpus c WHERE c.corpus_id = wanted);
BEGIN
    RETURN QUERY
    WITH names AS (
        SELECT s.term_id, t.term AS name, true AS own
        FROM termbase_data.score s JOIN termbase_data.term t USING (term_id)
        WHERE s.version_id = latest AND t.corpus_id = wanted
        UNION ALL
        SELECT v.term_id, v.variant, v.merged FROM termbase_data.variant v
        WHERE v.version_id = latest AND v.variant_id <> v.term_id AND v.kind <> 'inversion'
        UNION ALL
        SELECT v.term_id, v.written, true FROM termbase_data.string_verdict v WHERE v.corpus_id = wanted
    ), alike AS (
        SELECT n.term_id, n.own, strpos(termbase_data.plain(n.name), typed) > 0 AS holds,
            termbase_data.likeness(typed, termbase_data.plain(n.name)) AS likeness
        FROM names n
        OFFSET 0
    ), found AS (
        SELECT a.term_id, bool_or(a.holds) AS holds, max(a.likeness) AS likeness,
            max(a.likeness) FILTER (WHERE a.own) AS own_likeness
        FROM alike a
        WHERE a.holds OR a.likeness >= 0.3
        GROUP BY a.term_id
    )
    SELECT coalesce(s.label, CASE WHEN s.rank IS NOT NULL THEN t.term END, j.written), f.term_id,
        f.likeness, s.rank, s.score, j.verdict
    FROM found f
    LEFT JOIN termbase_data.score s ON (s.version_id, s.term_id) = (latest, f.term_id)
    LEFT JOIN termbase_data.term t ON (t.corpus_id, t.term_id) = (wanted, f.term_id)
    LEFT JOIN termbase_data.combined_verdict j ON (j.corpus_id, j.term_id) = (wanted, f.term_id)
    WHERE s.rank IS NOT NULL OR j.verdict IS NOT NULL
    ORDER BY f.holds DESC, f.likeness DESC, f.own_likeness DESC NULLS LAST, s.rank, f.term_id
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
    -- Unlike current_user, session_user is the login: no SET ROLE changes it.
    INSERT INTO termbase_data.verdict (corpus_id, term_id, term, written, verdict, final, reviewer, note)
    SELECT DISTINCT ON (string) wanted, termbase.term_id(string), string, written, given, false, session_user, $4
    FROM (
        SELECT known.string, known.written
        -- What is withdrawn is withdrawn under every spelling.
        UNION ALL
        SELECT v.term, v.written FROM termbase_data.string_verdict v
        WHERE given IS NULL AND NOT v.imported
            AND (v.corpus_id, v.term_id, v.reviewer) = (wanted, known.term_id, session_user::text)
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
BEGIN
    FOREACH statement IN ARRAY ARRAY[
        '%s USAGE ON SCHEMA termbase %s %I',
        '%s SELECT ON ALL TABLES IN SCHEMA termbase %s %I',
        -- For the views that later releases add.
        'ALTER DEFAULT PRIVILEGES IN SCHEMA termbase %s SELECT ON TABLES %s %I',
        '%s EXECUTE ON FUNCTION termbase.set_verdict %s %I'
    ] LOOP
        IF access = 'reviewer' OR access = 'reader' AND statement NOT LIKE '%set_verdict%' THEN
            EXECUTE format(statement, 'GRANT', 'TO', login);
        ELSE
            EXECUTE format(statement, 'REVOKE', 'FROM', login);
        END IF;
    END LOOP;
END
$$;
