-- Rounding and products of decimals.
-- spark
SELECT sum(round(total * 1.2, 1)), sum(floor(total)), max(total * total) FROM orders
-- duckdb
SELECT sum(round(total * 1.2, 1)), sum(floor(total)), max(total * total) FROM '${data}/orders.parquet'
