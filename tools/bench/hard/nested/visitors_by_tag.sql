-- Millions of distinct pairs of a tag and a number.
-- spark
SELECT t, count(DISTINCT visitor.id) n
FROM events LATERAL VIEW explode(tags) x AS t WHERE t IS NOT NULL GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10
-- duckdb
SELECT t, count(DISTINCT id) n
FROM (SELECT unnest(tags) t, visitor.id FROM '${data}/events.parquet') WHERE t IS NOT NULL GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10
