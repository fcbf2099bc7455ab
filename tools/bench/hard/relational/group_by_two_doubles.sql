-- Nearly every row is a group of its own.
-- spark
SELECT count(*) FROM (SELECT visitor.geo.point.lat, visitor.geo.point.lon, count(*) FROM events GROUP BY 1, 2)
-- duckdb
SELECT count(*) FROM (SELECT visitor.geo.point.lat, visitor.geo.point.lon, count(*) FROM '${data}/events.parquet' GROUP BY 1, 2)
