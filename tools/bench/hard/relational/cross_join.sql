-- Every order with each of a few rows.
-- spark
SELECT sum(o.total * p.product_id) FROM orders o CROSS JOIN (SELECT * FROM products WHERE product_id < 30) p
-- duckdb
SELECT sum(o.total * p.product_id) FROM '${data}/orders.parquet' o CROSS JOIN (SELECT * FROM '${data}/products.parquet' WHERE product_id < 30) p
