-- A grouping by six columns that each repeat.
-- spark
SELECT count(*), max(n) FROM (SELECT type, device.os, device.app.version, visitor.geo.country, visitor.segment, page.category, count(*) AS n FROM events GROUP BY ALL)
-- duckdb
SELECT count(*), max(n) FROM (SELECT type, device.os, device.app.version, visitor.geo.country, visitor.segment, page.category, count(*) AS n FROM '${data}/events.parquet' GROUP BY ALL)
