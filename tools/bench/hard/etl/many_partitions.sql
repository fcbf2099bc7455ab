-- Three hundred partitions of a few thousand rows.
-- spark
CREATE TABLE shards USING parquet PARTITIONED BY (shard) LOCATION '${out}' AS
SELECT order_id, total, status, customer_id % 300 AS shard FROM orders WHERE customer_id IS NOT NULL
-- duckdb
COPY (SELECT order_id, total, status, customer_id % 300 AS shard FROM '${data}/orders.parquet' WHERE customer_id IS NOT NULL)
TO '${out}' (FORMAT parquet, PARTITION_BY shard)
-- check
SELECT count(*), sum(hash(order_id, total, status, shard)) FROM '${out}/*/*.parquet'
