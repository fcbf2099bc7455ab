-- An approximate distinct count for each of many groups.
-- spark
SELECT count(*) FROM (SELECT approx_count_distinct(session_id) AS n FROM events GROUP BY visitor.id) WHERE n >= 0
-- duckdb
SELECT count(*) FROM (SELECT approx_count_distinct(session_id) AS n FROM '${data}/events.parquet' GROUP BY visitor.id) WHERE n >= 0
