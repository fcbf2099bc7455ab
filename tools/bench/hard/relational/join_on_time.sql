-- A large join on keys that are far apart.
-- spark
SELECT count(*), sum(a.total-b.total) FROM orders a JOIN orders b ON a.created_at = b.created_at
-- duckdb
SELECT count(*), sum(a.total-b.total) FROM '${data}/orders.parquet' a JOIN '${data}/orders.parquet' b ON a.created_at = b.created_at
