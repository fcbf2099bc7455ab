-- Each count has a set of its own.
-- spark
SELECT type, count(DISTINCT visitor.id), count(DISTINCT page.url), count(DISTINCT visitor.geo.city) FROM events GROUP BY 1 ORDER BY 1
-- duckdb
SELECT type, count(DISTINCT visitor.id), count(DISTINCT page.url), count(DISTINCT visitor.geo.city) FROM '${data}/events.parquet' GROUP BY 1 ORDER BY 1
