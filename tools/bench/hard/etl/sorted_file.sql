-- Nested rows sorted into one file.
-- spark
COPY (SELECT order_id, customer_id, total, items FROM orders ORDER BY customer_id) TO '${out}.parquet'
-- duckdb
COPY (SELECT order_id, customer_id, total, items FROM '${data}/orders.parquet' ORDER BY customer_id) TO '${out}.parquet'
-- check
SELECT count(*), sum(hash(order_id, customer_id, total, items)) FROM '${out}.parquet'
