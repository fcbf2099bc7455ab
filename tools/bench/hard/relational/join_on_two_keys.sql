-- Both sides are large.
-- spark
SELECT count(*), sum(a.total) FROM orders a JOIN orders b ON a.order_id = b.order_id AND a.customer_id = b.customer_id
-- duckdb
SELECT count(*), sum(a.total) FROM '${data}/orders.parquet' a JOIN '${data}/orders.parquet' b ON a.order_id = b.order_id AND a.customer_id = b.customer_id
