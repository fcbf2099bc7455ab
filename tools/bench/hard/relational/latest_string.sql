-- Nearly every row replaces the string that its group holds.
-- spark
SELECT count(*), max(u) FROM (SELECT max_by(page.url, event_id) AS u FROM events WHERE page.url IS NOT NULL GROUP BY visitor.id)
-- duckdb
SELECT count(*), max(u) FROM (SELECT max_by(page.url, event_id) AS u FROM '${data}/events.parquet' WHERE page.url IS NOT NULL GROUP BY visitor.id)
