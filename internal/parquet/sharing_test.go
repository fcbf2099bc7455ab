package parquet

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/nestql/nestql/internal/source"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// readWithStraggler has one reader take every other piece, and the rest wait until it has gone through them all.
func readWithStraggler(table source.Source, request *source.Request) (lines []string, dictionaries int) {
	ctx, ids := context.Background(), map[uint64]bool{}
	s := must(table.Scan(ctx, request))
	var pieces [][]string
	read := func(reader source.Reader, morsel int) {
		err := reader.Read(ctx, func(b vector.Batch) error {
			pieces[morsel], ids[b.Cols[0].Dict.ID] = append(pieces[morsel], printRows(b, request)...), true
			return nil
		})
		if err != nil {
			panic(err)
		}
	}
	leader, stragglers := s.NewReader(), map[int]source.Reader{}
	for {
		reader := leader
		if len(pieces)%2 == 1 {
			reader = s.NewReader()
		}
		morsel, ok, _ := reader.Claim(ctx)
		if !ok {
			break
		}
		if pieces = append(pieces, nil); reader == leader {
			read(leader, morsel)
		} else {
			stragglers[morsel] = reader
		}
	}
	for morsel, reader := range stragglers {
		read(reader, morsel)
	}
	return slices.Concat(pieces...), len(ids)
}

func TestWorkersOfARowGroupDecodeNothingTwice(t *testing.T) {
	const groups, groupRows = 2, 140_000
	v := vector.New(nil, types.String, groups*groupRows)
	for i := range v.Len {
		v.SetStr(i, fmt.Sprint(i/groupRows, "-", i*i%1009))
	}
	schema, rows := column1(v)
	for _, c := range []struct{ pageRows, pagesRead int }{{12_288, 24}, {65_536, 6}, {groupRows, 4}} {
		data, _ := writeBytes(schema, rows, WriterOptions{RowGroupRows: groupRows, PageRows: c.pageRows})
		table := must(openBytes(data))
		request := requestAll(table, 3000)
		request.Threads = 8
		lines, dictionaries := readWithStraggler(table, request)
		sameRows(t, lines, printRows(rows, request))
		// A page as long as its row group is still shared, or one worker would have all the rows.
		if pages := request.Counters.Pages.Read.Load(); dictionaries != groups || pages != int64(c.pagesRead) {
			t.Errorf("%+v: decoded %d dictionaries and %d pages", c, dictionaries, pages)
		}
	}
}
