-- Each row's share of the total of all rows.
-- spark
SELECT count(*) FROM (SELECT total / sum(total) OVER () AS share FROM orders) WHERE share > 0.000001
-- duckdb
SELECT count(*) FROM (SELECT total / sum(total) OVER () AS share FROM '${data}/orders.parquet') WHERE share > 0.000001
