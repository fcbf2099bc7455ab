-- Each order finds its price band, with no equality to look up.
-- spark
SELECT count(*) FROM orders o JOIN (SELECT product_id * 10 lo, product_id * 10 + 10 hi FROM products WHERE product_id < 300) b ON o.total >= b.lo AND o.total < b.hi
-- duckdb
SELECT count(*) FROM '${data}/orders.parquet' o JOIN (SELECT product_id * 10 lo, product_id * 10 + 10 hi FROM '${data}/products.parquet' WHERE product_id < 300) b ON o.total >= b.lo AND o.total < b.hi
