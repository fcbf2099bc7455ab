//go:build linux

package limits

import (
	"bufio"
	"fmt"
	"strconv"
	"strings"
	"testing"
)

// keyRows is how many keys of 256 bytes take four times keyLimit, which is in MB.
func keyRows() int  { return sized(64_000, 2_000_000) }
func keyLimit() int { return sized(4, 128) }

// overKeys returns a command in which N is keyRows, and these views have N rows of a number v and a key k:
//
//	t       v is each number below N, shuffled; k is v, padded to 256 bytes
//	u       the same, with N/2 added to v
//	skewed  as t, but k is that of 0 wherever v is even
func overKeys(t *testing.T, sql string) *command {
	script := `CREATE TEMP VIEW t AS SELECT v, lpad(v, 256, '0') AS k FROM (SELECT id * 7919 % ${N} AS v FROM range(${N}));
		CREATE TEMP VIEW u AS SELECT v, lpad(v, 256, '0') AS k FROM (SELECT id * 104729 % ${N} + ${N} DIV 2 AS v FROM range(${N}));
		CREATE TEMP VIEW skewed AS SELECT v, lpad(v * (v % 2), 256, '0') AS k FROM t;` + sql
	c := nestql(t, keyLimit(), script)
	c.Args = append(c.Args, "-d", fmt.Sprint("N=", keyRows()))
	if !*full { // a batch is as small a part of the limit as at full size
		c.Args = append(c.Args, "--conf", "nestql.batchRows=256")
	}
	return c
}

const sortOfKeys = "SELECT v FROM t ORDER BY k"

func TestSortPastMemory(t *testing.T) {
	c := overKeys(t, sortOfKeys)
	c.Stdout = nil
	out, err := c.StdoutPipe()
	check(t, err)
	c.start()
	rows := 0
	for lines := bufio.NewScanner(out); lines.Scan(); rows++ {
		if lines.Text() != strconv.Itoa(rows) {
			t.Fatalf("row %d is %s", rows, lines.Text())
		}
	}
	if c.ends(0); rows != keyRows() {
		t.Errorf("%d rows, want %d", rows, keyRows())
	}
}

type query struct {
	name, sql string
	want      []any
}

func row(values ...any) []any { return values }

func queriesPastMemory() []query {
	n := keyRows()
	h, joined := n/2, "SELECT count(*), sum(t.v), sum(u.v) FROM t %s JOIN u ON t.k = u.k"
	all, shared, allOfU := below(n), below(n)-below(h), below(n+h)-below(h)
	setOperation := "SELECT count(*), sum(BIGINT(right(k, 9))) FROM (SELECT k FROM %s SELECT k FROM u)"
	return []query{
		{"sort, skewed", "SELECT v FROM skewed ORDER BY k, v DESC LIMIT 2 OFFSET INT(${N} / 2) - 1", row(0, 1)},
		{"aggregate", "SELECT count(*), sum(s), max(c) FROM (SELECT k, sum(v) AS s, count(*) AS c FROM t GROUP BY k)", row(n, all, 1)},
		{"aggregate, skewed", "SELECT count(*), sum(s), max(c) FROM (SELECT k, sum(v) AS s, count(*) AS c FROM skewed GROUP BY k)", row(h+1, all, h)},
		{"count DISTINCT", "SELECT count(DISTINCT k), sum(v) FROM t", row(n, all)},
		{"collect_list", "SELECT count(*), sum(size(l)), sum(length(array_max(l))) FROM (SELECT collect_list(k) AS l FROM t GROUP BY v DIV 100)", row(n/100, n, n/100*256)},
		{"collect_list, skewed", "SELECT count(*), max(size(l)) FROM (SELECT collect_list(v) AS l FROM skewed GROUP BY k)", row(h+1, h)},
		{"inner join", fmt.Sprintf(joined, "INNER"), row(h, shared, shared)},
		{"left join", fmt.Sprintf(joined, "LEFT"), row(n, all, shared)},
		{"right join", fmt.Sprintf(joined, "RIGHT"), row(n, shared, allOfU)},
		{"full join", fmt.Sprintf(joined, "FULL"), row(n+h, all, allOfU)},
		{"semi join", "SELECT count(*), sum(v) FROM t SEMI JOIN u USING (k)", row(h, shared)},
		{"anti join", "SELECT count(*), sum(v) FROM t ANTI JOIN u USING (k)", row(h, below(h))},
		{"NOT IN", "SELECT count(*), sum(v) FROM t WHERE k NOT IN (SELECT nullif(k, '') FROM u)", row(h, below(h))},
		{"IN, with NULLs", "SELECT count(m), count_if(m) FROM (SELECT k IN (SELECT IF(v = ${N}, NULL, k) FROM u) AS m FROM t)", row(h, h)},
		{"IN, of NULLs", "SELECT count(m), count_if(m) FROM (SELECT IF(v < 7, NULL, k) IN (SELECT k FROM u) AS m FROM t)", row(n-7, h)},
		{"scalar subquery", "SELECT sum((SELECT u.v FROM u WHERE u.k = t.k)) FROM t", row(shared)},
		{"join, skewed", "SELECT count(*), sum(s.v) FROM t JOIN skewed s USING (k) UNION ALL SELECT count(*), sum(s.v) FROM skewed s JOIN t USING (k)", row(n, all, n, all)},
		{"window, many partitions", `SELECT count_if(r = v % 100 + 1) FROM (SELECT v, rank() OVER (PARTITION BY v DIV 100 ORDER BY k) AS r FROM t)`, row(n)},
		{"window, one partition", `SELECT count_if(r = v + 1 AND s = v * (v + 1) DIV 2 AND p = v - 1 AND c = ${N}) FROM (SELECT v, row_number() OVER w AS r, sum(v) OVER w AS s,
			lag(v, 1, -1) OVER w AS p, count(*) OVER (ORDER BY k ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS c FROM t WINDOW w AS (ORDER BY k))`, row(n)},
		{"window, skewed", "SELECT count(*), max(r) FROM (SELECT row_number() OVER (PARTITION BY k ORDER BY v) AS r FROM skewed)", row(n, h)},
		{"UNION", fmt.Sprintf(setOperation, "t UNION"), row(n+h, below(n+h))},
		{"INTERSECT", fmt.Sprintf(setOperation, "t INTERSECT"), row(h, shared)},
		{"EXCEPT ALL", fmt.Sprintf(setOperation, "t EXCEPT ALL"), row(h, below(h))},
		{"cache", "CACHE TABLE t; SELECT count(*), sum(v), sum(BIGINT(right(k, 9))) FROM t", row(n, all, all)},
	}
}

func TestPastMemory(t *testing.T) {
	for _, q := range queriesPastMemory() {
		each(t, q.name, func(t *testing.T) { overKeys(t, q.sql).prints(q.want...) })
	}
}

// TestMissingTempFolder also shows that each of the queries does spill.
func TestMissingTempFolder(t *testing.T) {
	for _, q := range queriesPastMemory() {
		each(t, q.name, func(t *testing.T) {
			c := overKeys(t, q.sql)
			c.Args = append(c.Args, "--temp-dir=missing")
			c.refuses("IO_ERROR", "missing", "--temp-dir")
		})
	}
}

// TestFullTempFolder has writes fail as on a full disk, by a limit on the size of files.
func TestFullTempFolder(t *testing.T) {
	overKeys(t, sortOfKeys).under("-f 1000").refuses("IO_ERROR", "Free some space")
}

func TestWhatCannotSpill(t *testing.T) {
	for name, sql := range map[string]string{
		"one group":     "SELECT size(collect_list(k)) FROM t",
		"one set":       "SELECT size(collect_set(k)) FROM t",
		"growing lists": "SELECT max(size(l)) FROM (SELECT collect_list(id) OVER (ORDER BY id) AS l FROM range(20000))",
		"long frames":   "SELECT max(size(l)) FROM (SELECT collect_list(id) OVER (ORDER BY id ROWS 5000 PRECEDING) AS l FROM range(20000))",
		"one row":       "SELECT transform(sequence(0, 1500), x -> s) FROM (SELECT repeat('x', 1000000 + INT(id)) AS s FROM range(1))",
		"a far frame":   "SELECT sum(s) FROM (SELECT sum(v) OVER (ORDER BY k ROWS BETWEEN 1000000 PRECEDING AND 1000000 FOLLOWING) AS s FROM t)",
	} {
		each(t, name, func(t *testing.T) { overKeys(t, sql).refuses("OUT_OF_MEMORY", "--memory-limit") })
	}
}

func TestStreaming(t *testing.T) {
	n, exploded := keyRows(), sized(2000, 100_000)
	copied := "INSERT OVERWRITE DIRECTORY 'out' USING %[1]s SELECT * FROM t; SELECT count(*), sum(length(k)) FROM %[2]s"
	for _, q := range []query{
		{"LIMIT", "SELECT * FROM range(1000000000000) LIMIT 1", row(0)},
		{"explode", fmt.Sprintf("SELECT count(*), sum(e) FROM range(%d) LATERAL VIEW explode(sequence(id - id, 999)) AS e", exploded), row(exploded*1000, exploded*below(1000))},
		{"Parquet", fmt.Sprintf(copied, "parquet", "parquet.`out`"), row(n, 256*n)},
		{"JSON", fmt.Sprintf(copied, "json", "json.`out`"), row(n, 256*n)},
	} {
		each(t, q.name, func(t *testing.T) { overKeys(t, q.sql).prints(q.want...) })
	}
	for _, format := range []string{"table", "csv", "json"} {
		each(t, "output as "+format, func(t *testing.T) {
			c := overKeys(t, "SELECT * FROM t")
			c.Args, c.Stdout = append(c.Args, "--format="+format), nil
			c.start().ends(0)
		})
	}
}

// TestLargeRows has rows that each fit in memory, while a whole batch of them does not.
func TestLargeRows(t *testing.T) {
	n, size := sized(1500, 3000), sized(4000, 50_000)
	sizes := strings.NewReplacer("ROWS", strconv.Itoa(n), "SIZE", strconv.Itoa(size))
	for _, q := range []query{
		{"arrays", "SELECT sum(array_max(transform(sequence(id, id + SIZE - 1), x -> x - id))) FROM range(ROWS)", row(n * (size - 1))},
		{"explode", "SELECT count(*), sum(e - id) FROM range(ROWS) LATERAL VIEW explode(sequence(id, id + SIZE - 1)) AS e", row(n*size, n*below(size))},
		{"strings", "SELECT sum(length(reverse(repeat(lpad(id, 8, '0'), SIZE)))) FROM range(ROWS)", row(n * size * 8)},
		{"filter", "SELECT count(*) FROM range(ROWS) WHERE array_contains(sequence(id, id + SIZE), 999)", row(1000)},
		{"sort", "SELECT sum(r), sum(length(s)) FROM (SELECT s, rank() OVER (ORDER BY s) AS r FROM (SELECT repeat(lpad(id, 4, '0'), SIZE) AS s FROM range(ROWS)))", row(below(n+1), n*size*4)},
		{"one value in many rows", "SELECT sum(r), sum(array_max(a)) FROM (SELECT a, rank() OVER (ORDER BY e) AS r FROM (SELECT sequence(id + 1, SIZE) AS a FROM range(1)) LATERAL VIEW explode(slice(a, 1, ROWS)) AS e)", row(below(n+1), n*size)},
		{"Parquet", "CREATE TABLE t USING parquet AS SELECT sequence(id, id + SIZE - 1) AS a FROM range(ROWS); SELECT sum(array_max(a) - a[0]) FROM t", row(n * (size - 1))},
		{"Parquet strings", "CREATE TABLE t USING parquet AS SELECT repeat(lpad(id, 4, '0'), SIZE) AS s FROM range(ROWS); SELECT sum(length(upper(s))) FROM t", row(n * size * 4)},
		{"JSON", "CREATE TABLE t USING json AS SELECT repeat(lpad(id, 4, '0'), SIZE) AS s FROM range(ROWS); SELECT sum(length(upper(s))) FROM t", row(n * size * 4)},
		{"filter in a scan", "CREATE TABLE t USING parquet AS SELECT * FROM range(ROWS); SELECT count(*) FROM t WHERE array_contains(sequence(id, id + SIZE), 999)", row(1000)},
		{"condition of a join", "SELECT count(*) FROM range(ROWS) a JOIN range(2) b ON array_contains(sequence(a.id, a.id + b.id + SIZE), 999)", row(2000)},
		{"shared value of a join's probe side", "SELECT count(*) FROM range(ROWS) a JOIN range(16) b ON array_contains(sequence(a.id, a.id + SIZE), b.id)", row(below(17))},
		{"shared value of a join's build side", "SELECT count(*) FROM range(2) a WHERE EXISTS (SELECT 1 FROM range(ROWS) b WHERE array_contains(sequence(b.id, b.id + SIZE), a.id))", row(2)},
		{"range of a join", "SELECT count(*) FROM range(1) a WHERE EXISTS (SELECT 1 FROM range(ROWS) b WHERE repeat(lpad(b.id, 8, '0'), SIZE) > string(a.id))", row(1)},
		{"one value in many groups", "SELECT sum(length(m)) FROM (SELECT max(s) AS m FROM (SELECT repeat('abcd', SIZE + INT(id)) AS s FROM range(1)) LATERAL VIEW explode(sequence(1, ROWS)) AS e GROUP BY e)", row(n * size * 4)},
		{"the first rows", "SELECT sum(id), sum(length(s)) FROM (SELECT id, repeat(lpad(id, 4, '0'), SIZE) AS s FROM range(ROWS) ORDER BY s LIMIT 1000)", row(below(1000), 4000*size)},
		{"aggregate", "SELECT count(DISTINCT repeat(lpad(id, 4, '0'), SIZE)) FROM range(ROWS)", row(n)},
		{"join", "SELECT count(*) FROM range(ROWS) a JOIN range(ROWS) b ON repeat(lpad(a.id, 4, '0'), SIZE) = repeat(lpad(b.id, 4, '0'), SIZE)", row(n)},
	} {
		each(t, q.name, func(t *testing.T) { nestql(t, sized(16, 256), sizes.Replace(q.sql)).prints(q.want...) })
	}
}
