-- Exact quotients of decimals. DuckDB divides doubles.
-- spark
SELECT count(total / 3), floor(avg(total / (order_id % 7 + 1))) FROM orders
-- duckdb
SELECT count(total / 3), floor(avg(total / (order_id % 7 + 1)))::BIGINT FROM '${data}/orders.parquet'
