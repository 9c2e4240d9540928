-- $1 corpus, $11 submission; the other parameters are parallel arrays.
WITH given AS (
    SELECT * FROM unnest($2::int8[], $3::text[], $4::text[], $5::text[], $6::bool[], $7::text[],
        $8::text[], $9::timestamptz[], $10::timestamptz[])
    WITH ORDINALITY AS g (row_id, term, written, verdict, final, reviewer, note, decided_at, sheet_made_at, position)
)
INSERT INTO termbase_data.verdict
    (corpus_id, term_id, term, written, verdict, final, reviewer, note, decided_at, sheet_made_at,
        submission)
SELECT $1, termbase.term_id(strings.term), strings.term, strings.written, verdict, final, reviewer, note,
    coalesce(decided_at, clock_timestamp()), sheet_made_at, $11
FROM (
    SELECT position, term, written FROM given
    -- What is withdrawn is withdrawn under every spelling.
    UNION ALL
    SELECT position, v.term, v.written
    FROM given
    JOIN termbase_data.string_verdict v ON (v.term_id, v.reviewer) = (given.row_id, given.reviewer)
    WHERE given.verdict IS NULL AND array_position($5, NULL) IS NOT NULL
        AND v.corpus_id = $1 AND v.term_id = ANY($2) AND NOT v.imported AND v.term <> given.term
) strings
JOIN given USING (position)
WHERE $11::text IS NULL OR NOT EXISTS (
    SELECT FROM termbase_data.verdict v
    WHERE (v.corpus_id, v.submission) = ($1, $11) AND v.reviewer = ANY($7))
ORDER BY position
-- The same submission may be on its way in on another connection.
ON CONFLICT DO NOTHING
