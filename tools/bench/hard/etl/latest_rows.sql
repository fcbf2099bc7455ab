-- The last order of each customer, with its nested columns.
-- spark
CREATE TABLE latest USING parquet LOCATION '${out}' AS
SELECT customer_id, order_id, total, shipping, items
FROM (SELECT *, row_number() OVER (PARTITION BY customer_id ORDER BY order_id DESC) AS place FROM orders) WHERE place = 1
-- duckdb
COPY (SELECT customer_id, order_id, total, shipping, items FROM '${data}/orders.parquet'
      QUALIFY row_number() OVER (PARTITION BY customer_id ORDER BY order_id DESC) = 1) TO '${out}' (FORMAT parquet, PER_THREAD_OUTPUT)
-- check
SELECT count(*), sum(hash(customer_id, order_id, total, shipping::VARCHAR, items::VARCHAR)) FROM '${out}/*.parquet'
