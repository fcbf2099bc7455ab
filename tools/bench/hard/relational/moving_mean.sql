-- A short sliding frame of decimals.
-- spark
SELECT count(*) FROM (SELECT avg(total) OVER (PARTITION BY status ORDER BY order_id ROWS BETWEEN 20 PRECEDING AND CURRENT ROW) AS m, total FROM orders) WHERE total > m + 0.0001
-- duckdb
SELECT count(*) FROM (SELECT avg(total) OVER (PARTITION BY status ORDER BY order_id ROWS BETWEEN 20 PRECEDING AND CURRENT ROW) AS m, total FROM '${data}/orders.parquet') WHERE total > m + 0.0001
