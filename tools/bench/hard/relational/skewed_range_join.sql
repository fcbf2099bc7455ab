-- The events in the day before each order. A few customers have very many of both.
-- spark
SELECT count(*) FROM orders o JOIN events e ON e.visitor.id = o.customer_id WHERE e.ts BETWEEN o.created_at - INTERVAL 1 DAY AND o.created_at
-- duckdb
SELECT count(*) FROM '${data}/orders.parquet' o JOIN '${data}/events.parquet' e ON e.visitor.id = o.customer_id
WHERE e.ts BETWEEN o.created_at - INTERVAL 24 HOURS AND o.created_at
