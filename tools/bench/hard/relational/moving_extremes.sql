-- The least number and the greatest string in a sliding frame.
-- spark
SELECT max(low), min(high) FROM (SELECT min(total) OVER w AS low, max(note) OVER w AS high FROM orders
WINDOW w AS (PARTITION BY status ORDER BY order_id ROWS BETWEEN 30 PRECEDING AND 30 FOLLOWING))
-- duckdb
SELECT max(low), min(high) FROM (SELECT min(total) OVER w AS low, max(note) OVER w AS high FROM '${data}/orders.parquet'
WINDOW w AS (PARTITION BY status ORDER BY order_id ROWS BETWEEN 30 PRECEDING AND 30 FOLLOWING))
