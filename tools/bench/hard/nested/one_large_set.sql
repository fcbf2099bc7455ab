-- One large set and one large list.
-- spark
SELECT size(collect_set(visitor.id)), size(collect_list(event_id)) FROM events
-- duckdb
SELECT len(list(DISTINCT visitor.id) FILTER (WHERE visitor.id IS NOT NULL)), len(list(event_id)) FROM '${data}/events.parquet'
