-- The difference of two tables of six columns.
-- spark
SELECT count(*) FROM (SELECT order_id, customer_id, created_at, status, total, note FROM orders
EXCEPT SELECT order_id, customer_id, created_at, status, total, note FROM orders WHERE total > 100)
-- duckdb
SELECT count(*) FROM (SELECT order_id, customer_id, created_at, status, total, note FROM '${data}/orders.parquet'
EXCEPT SELECT order_id, customer_id, created_at, status, total, note FROM '${data}/orders.parquet' WHERE total > 100)
