-- A nested table into one file, in its order.
-- spark
COPY (SELECT * FROM orders) TO '${out}.parquet'
-- duckdb
COPY (SELECT * FROM '${data}/orders.parquet') TO '${out}.parquet'
-- check
SELECT count(*), sum(hash(order_id, customer_id, total, items)) FROM '${out}.parquet'
