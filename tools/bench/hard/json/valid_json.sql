-- How many documents parse. DuckDB does not look for repeated keys.
-- spark
SELECT count(try_parse_json(payload)) FROM bronze
-- duckdb
SELECT count(*) FROM '${data}/bronze.parquet' WHERE json_valid(payload)
