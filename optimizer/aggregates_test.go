package optimizer_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// TestSetsKeepTheOrderOfTheInput wants the answers of collect_list, which is given every row, when repeats are sifted out.
func TestSetsKeepTheOrderOfTheInput(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(0, 0))}
	path := save(t, d.file(t, d.schema()))
	sessions := []*session{
		open(t, 1, path, withoutChecks, "nestql.batchRows=7"), open(t, 4, path, withoutChecks, "nestql.batchRows=16"),
		open(t, 3, path, withoutChecks, "nestql.batchRows=64", "nestql.forceSpill=true"),
	}
	for _, grouping := range []string{"", " GROUP BY pmod(hash(id, 1), 7)", " GROUP BY id DIV 100"} {
		query := func(set string) string {
			return "SELECT " + fmt.Sprintf(set, "v", "true") + ", " + fmt.Sprintf(set, "id DIV 700", "id % 5 = 0") + ", sum(id), max(v), count(DISTINCT id % 9)" +
				" FROM (SELECT id, IF(hash(id) % 3 = 0, NULL, 'v' || hash(id) % 30) AS v FROM range(3000))" + grouping
		}
		want, err := sessions[0].rows(query("array_distinct(collect_list(%s) FILTER (WHERE %s))"))
		check(t, err)
		slices.Sort(want)
		for i, s := range sessions {
			got, err := s.rows(query("collect_set(%s) FILTER (WHERE %s)"))
			if slices.Sort(got); err != nil || !slices.Equal(got, want) {
				t.Errorf("session %d,%s: got %.200s and the error %v, want %.200s", i, grouping, fmt.Sprint(got), err, fmt.Sprint(want))
			}
		}
	}
}

// TestExtremesOverFrames wants what the list of each frame's rows gives, ties included.
func TestExtremesOverFrames(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(0, 0))}
	path := save(t, d.file(t, d.schema()))
	sessions := []*session{open(t, 2, path), open(t, 2, path, withoutChecks, "nestql.batchRows=16", "nestql.forceSpill=true")}
	bounds := []string{"UNBOUNDED PRECEDING", "40 PRECEDING", "2 PRECEDING", "CURRENT ROW", "1 FOLLOWING", "30 FOLLOWING", "UNBOUNDED FOLLOWING"}
	for start := range len(bounds) - 1 {
		for _, end := range bounds[max(start, 1):] {
			window := fmt.Sprintf("PARTITION BY id %% 3 ORDER BY nullif(hash(id, 2) %% 90, 5) %s BETWEEN %s AND %s",
				pick(d, "ROWS", "DESC ROWS", "RANGE", "DESC RANGE"), bounds[start], end)
			x := pick(d, "n", "n / 3", "'v' || n", "CAST(n AS DECIMAL(30))")
			sql := fmt.Sprintf(`SELECT count_if(low <=> array_min(seen.x) AND high <=> array_max(seen.x) AND
					holder <=> try_element_at(filter(seen, r -> r.x = high), -1).id)
				FROM (SELECT min(x) OVER w AS low, max(x) OVER w AS high, max_by(id, x) OVER w AS holder, collect_list(struct(x, id)) OVER w AS seen
					FROM (SELECT id, %s AS x FROM (SELECT id, IF(hash(id) %% 3 = 0, NULL, hash(id, 1) %% 9) AS n FROM range(400)))
					WINDOW w AS (%s))`, x, window)
			for i, s := range sessions {
				got, err := s.rows(sql)
				if check(t, err); !slices.Equal(got, []string{"400"}) {
					t.Errorf("session %d, %s over %s: %v of 400 rows agree", i, x, window, got)
				}
			}
		}
	}
}

// TestSetsThatTakeNoRow has batches larger than the setting, from which no row would be put aside for the set.
func TestSetsThatTakeNoRow(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(0, 0))}
	s := open(t, 2, save(t, d.file(t, d.schema())), withoutChecks, "nestql.batchRows=16")
	got, err := s.rows(`SELECT count(*), sum(size(s)) FROM (SELECT collect_set(x) FILTER (WHERE x < 0) AS s
		FROM (SELECT explode(sequence(id, id + 30)) AS x FROM range(3000)) GROUP BY x % 500)`)
	if err != nil || !slices.Equal(got, []string{"500\t0"}) {
		t.Errorf("got %v and the error %v, want 500 empty sets", got, err)
	}
}
