-- An exact median for each of a few groups.
-- spark
SELECT type, median(page.timing.load_ms) FROM events GROUP BY 1 ORDER BY 1
-- duckdb
SELECT type, median(page.timing.load_ms) FROM '${data}/events.parquet' GROUP BY 1 ORDER BY 1
