-- Numbers to text, and back.
-- spark
SELECT sum(CAST(CAST(total AS STRING) AS DOUBLE)), max(CAST(order_id AS STRING)) FROM orders
-- duckdb
SELECT sum(CAST(CAST(total AS STRING) AS DOUBLE)), max(CAST(order_id AS STRING)) FROM '${data}/orders.parquet'
