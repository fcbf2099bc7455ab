-- Two fields of a VARIANT. DuckDB reads them from the text, and builds no variant.
-- spark
SELECT variant_get(v, '$.status', 'string') AS status, count(*), max(variant_get(v, '$.amount', 'double'))
FROM (SELECT try_parse_json(payload) AS v FROM bronze) GROUP BY 1 ORDER BY 1
-- duckdb
SELECT v[1] AS status, count(*), max(v[2]::DOUBLE)
FROM (SELECT json_extract_string(TRY_CAST(payload AS JSON), ['$.status', '$.amount']) AS v FROM '${data}/bronze.parquet') GROUP BY 1 ORDER BY 1 NULLS FIRST
