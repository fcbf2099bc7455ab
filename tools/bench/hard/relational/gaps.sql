-- One window over all rows.
-- spark
SELECT count(*) FROM (SELECT event_id - lag(event_id) OVER (ORDER BY event_id) AS step FROM events) WHERE step > 1
-- duckdb
SELECT count(*) FROM (SELECT event_id - lag(event_id) OVER (ORDER BY event_id) AS step FROM '${data}/events.parquet') WHERE step > 1
