package parquet

import (
	"context"
	"testing"

	"github.com/nestql/nestql/internal/skip"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

func TestOnlyTheLastRowGroupsToBeReadAreCutUp(t *testing.T) {
	const groups, groupRows = 4, 1<<17 + 3
	schema := types.Struct(types.Field{Name: "id", Type: types.Int})
	ids := vector.Of(nil, types.Int, vector.AllRows(groups*groupRows)...)
	data, _ := writeBytes(schema, vector.NewBatch(ids.Len, ids), WriterOptions{RowGroupRows: groupRows})
	table := must(openBytes(data))
	for _, c := range []struct{ threads, groupsWanted, pieces int }{{2, 4, 5}, {2, 1, 5}, {8, 4, 8}, {8, 2, 6}} {
		request, rows := requestAll(table, 4096), c.groupsWanted*groupRows
		request.Threads = c.threads
		request.Skip = func() []*skip.Condition {
			return []*skip.Condition{operand(types.Int, 0).AtMost(ids, rows-1, false, "")}
		}
		s, pieces, next := must(table.Scan(context.Background(), request)), 0, int64(0)
		for reader := s.NewReader(); ; pieces++ {
			if _, ok, _ := reader.Claim(context.Background()); !ok {
				break
			}
			err := reader.Read(context.Background(), func(b vector.Batch) error {
				for _, row := range b.Rows {
					if id := b.Cols[0].Int(int(row)); id != next {
						t.Fatalf("%+v: row %d holds %d", c, next, id)
					}
					next++
				}
				return nil
			})
			if err != nil {
				t.Fatal(err)
			}
		}
		if pieces != c.pieces || next != int64(rows) {
			t.Errorf("%+v: got %d rows in %d pieces, want %d rows", c, next, pieces, rows)
		}
	}
}
