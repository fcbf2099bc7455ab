-- A whole sort by a struct.
-- spark
SELECT order_id FROM orders WHERE shipping.address.country IS NOT NULL AND shipping.address.city IS NOT NULL AND shipping.address.zip IS NOT NULL
ORDER BY shipping.address, order_id LIMIT 3 OFFSET 100000
-- duckdb
SELECT order_id FROM '${data}/orders.parquet' WHERE shipping.address.country IS NOT NULL AND shipping.address.city IS NOT NULL AND shipping.address.zip IS NOT NULL
ORDER BY shipping.address, order_id LIMIT 3 OFFSET 100000
