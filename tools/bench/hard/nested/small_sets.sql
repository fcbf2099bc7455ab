-- A few small sets beside plain aggregates.
-- spark
SELECT visitor.geo.country, size(collect_set(visitor.geo.city)), size(collect_set(device.os)), count(*) FROM events
WHERE visitor.geo.country IS NOT NULL GROUP BY 1 ORDER BY 1
-- duckdb
SELECT visitor.geo.country, len(list(DISTINCT visitor.geo.city) FILTER (WHERE visitor.geo.city IS NOT NULL)),
  len(list(DISTINCT device.os) FILTER (WHERE device.os IS NOT NULL)), count(*) FROM '${data}/events.parquet'
WHERE visitor.geo.country IS NOT NULL GROUP BY 1 ORDER BY 1
