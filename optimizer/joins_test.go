package optimizer_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// TestJoinsThatSearch wants, of joins that look their candidates up, the rows of one that has to test every pair.
func TestJoinsThatSearch(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(0, 0))}
	path := save(t, d.file(t, d.schema()))
	sessions := []*session{open(t, 1, path), open(t, 3, path, "nestql.batchRows=40"), open(t, 2, path, "nestql.forceSpill=true")}
	side := func(rows int) string {
		return fmt.Sprintf(`(SELECT id, k, x, x + IF(id %% 37 = 0, 150, id %% 4) AS y, slice(array(x, NULL, k, x, id), 1, INT(id %% 6)) AS xs
			FROM (SELECT id, pmod(hash(id, %[1]d), 3) AS k, nullif(pmod(hash(%[1]d, id), %[2]d), 3) AS x FROM range(%[3]d)))`, d.IntN(99), pick(d, 6, 200), rows)
	}
	terms := []string{
		"a.x = b.x", "a.id = b.y", "a.k = b.k", "array_contains(a.xs, b.x)", "array_contains(b.xs, a.y)", "arrays_overlap(a.xs, b.xs)",
		"a.x BETWEEN b.x AND b.y", "a.x <= b.y AND b.x < a.y", "string(a.x) BETWEEN string(b.x) AND string(b.y)", "a.xs > b.xs", "a.id - b.id = 90",
	}
	for range 60 {
		condition := fmt.Sprintf(pick(d, "%[1]s", "%[1]s AND %[2]s", "%[1]s OR %[2]s", "(%s OR %s) AND %s", "%s OR %s AND %s"),
			pick(d, terms...), pick(d, terms...), pick(d, terms...))
		kind, sums := pick(d, "INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI"), "count(*), sum(hash(a.id, b.id))"
		if kind == "SEMI" || kind == "ANTI" {
			sums = "count(*), sum(hash(a.id))"
		}
		query := fmt.Sprintf("SELECT %s FROM %s a %s JOIN %s b ON ", sums, side(pick(d, 90, 260)), kind, side(200))
		want, err := sessions[0].rows(query + "hash(coalesce(" + condition + ", false)) = hash(true)")
		check(t, err)
		for i, s := range sessions {
			if got, err := s.rows(query + condition); err != nil || !slices.Equal(got, want) {
				t.Errorf("session %d: got %v and the error %v, want %v for\n%s", i, got, err, want, query+condition)
			}
		}
	}
}
