-- The pairs of products in each order.
-- spark
SELECT count(*) FROM (SELECT a.product_id, b.product_id, count(*) FROM orders LATERAL VIEW explode(items) AS a LATERAL VIEW explode(items) AS b WHERE a.product_id < b.product_id AND order_id < 500000 GROUP BY 1, 2)
-- duckdb
SELECT count(*) FROM (SELECT a.product_id, b.product_id, count(*) FROM (SELECT a, unnest(items) b FROM (SELECT unnest(items) a, items FROM '${data}/orders.parquet' WHERE order_id < 500000)) WHERE a.product_id < b.product_id GROUP BY 1, 2)
