-- A quantile sketch for each of a few groups.
-- spark
SELECT type, percentile_approx(page.timing.load_ms, 0.5) BETWEEN 100 AND 10000 FROM events GROUP BY 1 ORDER BY 1
-- duckdb
SELECT type, (approx_quantile(page.timing.load_ms, 0.5) BETWEEN 100 AND 10000)::VARCHAR FROM '${data}/events.parquet' GROUP BY 1 ORDER BY 1
