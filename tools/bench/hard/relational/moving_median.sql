-- A percentile over a sliding frame.
-- spark
SELECT sum(m) FROM (SELECT percentile(CAST(total AS DOUBLE), 0.5) OVER (PARTITION BY status ORDER BY order_id ROWS BETWEEN 50 PRECEDING AND CURRENT ROW) m FROM orders WHERE order_id < 300000)
-- duckdb
SELECT sum(m) FROM (SELECT median(CAST(total AS DOUBLE)) OVER (PARTITION BY status ORDER BY order_id ROWS BETWEEN 50 PRECEDING AND CURRENT ROW) m FROM '${data}/orders.parquet' WHERE order_id < 300000)
