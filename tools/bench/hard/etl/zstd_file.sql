-- One file, most of whose cost is its compression.
-- spark
SET spark.sql.parquet.compression.codec = zstd;
COPY (SELECT event_id, ts, page FROM events) TO '${out}.parquet'
-- duckdb
COPY (SELECT event_id, ts, page FROM '${data}/events.parquet') TO '${out}.parquet' (compression 'zstd')
-- check
SELECT count(*), sum(hash(event_id, epoch_us(ts), page::VARCHAR)) FROM '${out}.parquet'
