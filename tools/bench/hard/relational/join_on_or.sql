-- A join on either of two keys.
-- spark
SELECT count(*) FROM (SELECT * FROM orders WHERE order_id < 100000) o JOIN (SELECT * FROM customers WHERE customer_id < 1000) c ON o.customer_id = c.customer_id OR o.order_id = c.customer_id
-- duckdb
SELECT count(*) FROM (SELECT * FROM '${data}/orders.parquet' WHERE order_id < 100000) o JOIN (SELECT * FROM '${data}/customers.parquet' WHERE customer_id < 1000) c ON o.customer_id = c.customer_id OR o.order_id = c.customer_id
