-- The elements of an array in a VARIANT. DuckDB reads them from the text.
-- spark
SELECT count(*), sum(variant_get(value,'$.qty','int'))
FROM (SELECT try_parse_json(payload) v FROM bronze) b, LATERAL variant_explode(variant_get(v,'$.items'))
-- duckdb
SELECT count(*), sum((i->>'qty')::INT)
FROM (SELECT unnest(json_extract(TRY_CAST(payload AS JSON),'$.items[*]')) i FROM '${data}/bronze.parquet')
