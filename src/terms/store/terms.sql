-- $1 corpus, $2 version, $3 measure, $4 its least value, $5 verdicts, $6 plain text to match,
-- $7 whether to leave out the labels of thesauri, $8 the earliest first sight, $9 limit,
-- $10 the last rank, $11 the version's id, $12 the corpus's, $13 the last rank by the measure
-- $14 the only terms to list
-- src/terms/browse/ranked.rs has the same filters, and a test compares the two.
SELECT *
FROM termbase.term_history
WHERE corpus = $1 AND version = $2
    -- Scores are ranked and printed to six decimals, so a printed score finds its own row.
    AND ($4::float8 IS NULL OR $4 - 0.0000005 <= CASE $3::text
        WHEN 'score' THEN score
        WHEN 'c' THEN c_value
        WHEN 'nc' THEN nc_value
        WHEN 'snc' THEN snc_value
        WHEN 'frequency' THEN frequency
    END)
    AND CASE
        WHEN cardinality($5::text[]) = 0 THEN verdict IS DISTINCT FROM 'rejected'
        ELSE 'any' = ANY($5) OR coalesce(verdict, 'none') = ANY($5)
            OR 'disputed' = ANY($5) AND verdict = 'unsure' AND term_id IN (
                -- A term of an older version may have gone into another since.
                SELECT unnest(ARRAY[j.term_id, a.variant_id]) FROM termbase_data.judged_term j
                JOIN termbase_data.corpus c USING (corpus_id)
                LEFT JOIN termbase_data.alias a ON (a.version_id, a.term_id) = (c.latest_version_id, j.term_id)
                WHERE j.corpus_id = (SELECT $12) AND j.disputed)
    END
    AND ($6::text IS NULL OR strpos(termbase_data.plain(replace(term, '-', ' ')), $6) > 0 OR term_id IN (
        SELECT term_id FROM termbase_data.term
        WHERE corpus_id = $12 AND strpos(termbase_data.plain(replace(term, '-', ' ')), $6) > 0
        UNION ALL
        SELECT term_id FROM termbase_data.spelling
        WHERE version_id = $11 AND CASE
            WHEN merged OR kind = 'acronym' THEN strpos(termbase_data.plain(replace(variant, '-', ' ')), $6) > 0
            ELSE termbase_data.plain(replace(variant, '-', ' ')) = $6
        END
    ))
    AND ($14::int8[] IS NULL OR term_id = ANY($14))
    AND ($10::int4 IS NULL OR rank <= $10)
    AND ($13::int4 IS NULL OR $13 >= CASE $3
        WHEN 'score' THEN rank
        WHEN 'c' THEN c_rank
        WHEN 'nc' THEN nc_rank
        WHEN 'snc' THEN snc_rank
        WHEN 'frequency' THEN frequency_rank
    END)
    AND NOT ($7 AND in_thesaurus)
    AND ($8::timestamptz IS NULL OR first_seen_at >= $8)
ORDER BY CASE $3
    WHEN 'score' THEN rank
    WHEN 'c' THEN c_rank
    WHEN 'nc' THEN nc_rank
    WHEN 'snc' THEN snc_rank
    WHEN 'frequency' THEN frequency_rank
END
LIMIT $9
