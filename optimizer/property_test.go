package optimizer_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var (
	seeds     = flag.Int("seeds", 10, "how many random files to query")
	firstSeed = flag.Int("first-seed", 0, "the seed of the first of them")
)

// answersPerFile is how many queries on each file must have rows. About as many have none.
const answersPerFile = 12

// TestRandomQueries wants one answer to each random query, however it is planned and run.
func TestRandomQueries(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			d := dice{rand.New(rand.NewPCG(uint64(seed), 0))}
			w := &writer{dice: d, schema: d.schema()}
			path := save(t, d.file(t, w.schema))
			plain := open(t, 1, path, withoutOptimizer)
			others := map[string]*session{
				"the optimizer":     open(t, 1, path),
				"4 threads":         open(t, 4, path, withoutChecks, "nestql.batchRows=16"),
				"batches of 3 rows": open(t, 1, path, withoutChecks, "nestql.batchRows=3"),
				"spilling":          open(t, 2, path, withoutChecks, "nestql.forceSpill=true"),
			}
			for answers := 0; answers < answersPerFile && !t.Failed(); {
				if compare(t, w.query(), plain, others) > 0 {
					answers++
				}
			}
		})
	}
}

// negativeZero is equal to zero, so either may stand for a group or be its minimum.
var negativeZero = strings.NewReplacer("-0.0", "0.0")

// compare wants the same rows from every session, and returns how many there are.
func compare(t *testing.T, sql string, plain *session, others map[string]*session) int {
	answer := func(s *session, how string) (rows []string, ok bool) {
		rows, err := s.rows(sql)
		if err != nil {
			t.Errorf("with %s: %v\n%s", how, err, sql)
		}
		for i, row := range rows {
			rows[i] = negativeZero.Replace(row)
		}
		slices.Sort(rows)
		return rows, err == nil
	}
	want, ok := answer(plain, "the plain plan")
	for _, how := range slices.Sorted(maps.Keys(others)) {
		var got []string
		if !ok {
			break
		}
		if got, ok = answer(others[how], how); ok && !slices.Equal(got, want) {
			same := 0
			for same < min(len(got), len(want)) && got[same] == want[same] {
				same++
			}
			t.Errorf("with %s: %d rows, want %d; from the first difference:\n%.200s\nwant\n%.200s\n%s",
				how, len(got), len(want), fmt.Sprint(got[same:]), fmt.Sprint(want[same:]), sql)
			break
		}
	}
	return len(want)
}

// TestFirstRowsOfEachGroup covers each kind of key by which a window drops rows before it sorts.
func TestFirstRowsOfEachGroup(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(0, 0))}
	path := save(t, d.file(t, d.schema()))
	plain, others := open(t, 1, path, withoutOptimizer), map[string]*session{"the optimizer": open(t, 2, path, "nestql.batchRows=50")}
	for _, key := range []string{
		"n", "IF(n = 3, DOUBLE('NaN'), n / 7)", "n * 1000000000000000000BD", "repeat('x', abs(n) % 10) || n", "array(n)",
		"(IF(n % 2 = 0, 'a', 'A') || n) COLLATE UTF8_LCASE",
	} {
		for _, order := range []string{"rank() OVER (PARTITION BY id % 7 ORDER BY k)", "rank() OVER (ORDER BY k DESC NULLS FIRST, id)",
			"row_number() OVER (PARTITION BY id % 3 ORDER BY k DESC, id)", "row_number() OVER (ORDER BY k NULLS LAST, id DESC)"} {
			rows := "SELECT id, " + key + " AS k FROM (SELECT id, IF(id % 97 = 0, NULL, hash(id) % 40) AS n FROM range(500))"
			if compare(t, "SELECT id, "+order+" AS place FROM ("+rows+") QUALIFY place <= 9", plain, others) == 0 {
				t.Errorf("no rows for %s by %s", order, key)
			}
		}
	}
}

// TestFirstAndLast wants the answers of collect_list, which is given its rows in order, from states that are merged.
func TestFirstAndLast(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(0, 0))}
	path := save(t, d.file(t, d.schema()))
	sessions := []*session{
		open(t, 1, path), open(t, 4, path, withoutChecks, "nestql.batchRows=16"),
		open(t, 3, path, withoutChecks, "nestql.batchRows=64", "nestql.forceSpill=true"),
	}
	for _, keys := range []string{"1", "7", "900"} {
		from := " FROM (SELECT id, IF(hash(id) % 3 = 0, NULL, 'v' || id) AS v FROM range(3000)) GROUP BY pmod(hash(id, 1), " + keys + ")"
		want, err := sessions[0].rows(`SELECT collect_list(struct(v))[0].v, try_element_at(collect_list(v), -1),
			get(collect_list(id) FILTER (WHERE id % 5 = 0), 0), count(DISTINCT id % 9)` + from)
		if slices.Sort(want); err != nil || len(want) == 0 {
			t.Fatalf("%d rows, and the error %v", len(want), err)
		}
		for k, s := range sessions {
			got, err := s.rows("SELECT first(v), last(v, true), any_value(id) FILTER (WHERE id % 5 = 0), count(DISTINCT id % 9)" + from)
			if slices.Sort(got); err != nil || !slices.Equal(got, want) {
				t.Errorf("%s keys, session %d: got %.200s and the error %v, want %.200s", keys, k, fmt.Sprint(got), err, fmt.Sprint(want))
			}
		}
	}
}

// TestBoundOfATopN covers each kind of key by which a scan drops rows that cannot be among the first.
func TestBoundOfATopN(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(0, 0))}
	seed, path := save(t, d.file(t, d.schema())), filepath.Join(t.TempDir(), "keys.parquet")
	writing := open(t, 1, seed)
	check(t, writing.Exec(t.Context(), `COPY (SELECT id, n, n * 1000000000000000000BD AS wide, n > 0 AS flag,
		IF(id % 50 = 7, NULL, named_struct('x', CASE n WHEN 3 THEN DOUBLE('NaN') WHEN 0 THEN IF(id % 2 = 0, 0D, -0D) ELSE n / 7 END)) AS s
		FROM (SELECT id, IF(id % 97 = 0, NULL, hash(id) % 40) AS n FROM range(900))) TO '`+path+"'"))
	plain := open(t, 1, path, withoutOptimizer)
	others := map[string]*session{"1 thread": open(t, 1, path, "nestql.batchRows=20"), "3 threads": open(t, 3, path, "nestql.batchRows=7")}
	for _, key := range []string{"n", "wide", "flag", "s.x"} {
		for _, order := range []string{"", " DESC", " NULLS LAST", " DESC NULLS FIRST"} {
			for _, limit := range []string{"4", "35"} {
				if compare(t, "SELECT * FROM t WHERE id <> 5 ORDER BY "+key+order+", id DESC LIMIT "+limit, plain, others) == 0 {
					t.Errorf("no rows by %s%s", key, order)
				}
			}
		}
	}
}
