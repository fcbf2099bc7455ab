package parquet

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/nestql/nestql/internal/config"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/files"
	"github.com/nestql/nestql/internal/source"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// keepIDs returns a filter that keeps the rows whose number is marked, and claims to need other values too.
func keepIDs(keep []bool, id, other *expr.Column, need *types.Demand) expr.Expr {
	return &expr.Call{Name: "keep", Result: types.Boolean, Args: []expr.Expr{id, other}, Impl: expr.Impl{
		Nulls:  expr.SeesNulls,
		Demand: func(f *expr.Flow) { f.Need(1, need) },
		Kernel: func(c *expr.Context) *vector.Vector {
			out := c.New()
			for _, i := range c.Rows {
				vector.Values[bool](out)[i] = keep[c.Args[0].Int(int(i))]
			}
			return out
		},
	}}
}

// checkScans reads a file in random ways: some of its leaves, under filters that leave few rows or many.
func checkScans(t *testing.T, m maker, data []byte, all vector.Batch) {
	table := must(openBytes(data))
	for round := range 5 {
		request := requestAll(table, 1+m.IntN(1<<(3+m.IntN(9))))
		request.Threads = 1 + m.IntN(2)
		want := all
		for i := 1; i < len(request.Columns) && round > 0; i++ {
			request.Columns[i].Demand = m.demand(request.Columns[i].DataType)
		}
		for range round / 2 {
			keep, odds := make([]bool, all.Len), 1<<m.IntN(9)
			for i := range keep {
				keep[i] = m.IntN(odds) == 0
			}
			other := &request.Columns[m.IntN(len(request.Columns))]
			need := m.demand(other.DataType)
			other.Demand = other.Demand.Union(need)
			request.Filters = append(request.Filters, keepIDs(keep, request.Columns[0].Column, other.Column, need))
			want.Rows = slices.DeleteFunc(slices.Clone(want.Rows), func(i int32) bool { return !keep[i] })
		}
		sameRows(t, must(readRows(table, request)), printRows(want, request))
	}
}

func TestRoundTrip(t *testing.T) {
	for seed := range 60 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m := newMaker(seed)
			schema, rows := m.table(m.IntN(1200))
			data, written := writeBytes(schema, rows, WriterOptions{
				Compression: []string{"snappy", "none", "lz4"}[seed%3], RowGroupRows: 100 + m.IntN(1500), PageRows: 1 + m.IntN(500), NoDictionary: seed%5 == 0,
			})
			if got := must(openBytes(data)).Schema(); !got.WithFields(got.Fields[:len(got.Fields)-1]).Equal(schema) {
				t.Fatalf("the schema is %s, want %s", got, schema)
			}
			checkScans(t, m, data, rows)
			checkStatistics(t, written, vector.OfFields(nil, schema, rows.Len, rows.Cols...))
		})
	}
}

func checkStatistics(t *testing.T, written Written, rows *vector.Vector) {
	for _, leaf := range written.Leaves {
		v := rows
		for _, i := range leaf.Path {
			v = v.Field(nil, i)
		}
		if nulls := int64(v.Len - v.Valid.Count(v.Len)); leaf.Nulls != nulls {
			t.Errorf("%v has %d NULLs, want %d", leaf.Path, leaf.Nulls, nulls)
		}
		for _, i := range v.Valid.Select(nil, vector.AllRows(v.Len)) {
			if leaf.Range == nil && v.Type.Kind != types.KindDouble && v.Type.Collation == types.UTF8Binary ||
				leaf.Range != nil && (vector.Compare(leaf.Range, 0, v, int(i)) > 0 || vector.Compare(leaf.Range, 1, v, int(i)) < 0) {
				t.Fatalf("row %d of %v is outside its range", i, leaf.Path)
			}
		}
	}
}

func column1(v *vector.Vector) (*types.Type, vector.Batch) {
	return types.Struct(types.Field{Name: "x", Type: v.Type, Nullable: true}), vector.NewBatch(v.Len, v)
}

func TestFullDictionaryAndSplitRowGroup(t *testing.T) {
	v := vector.New(nil, types.String, 140_000)
	for i := range v.Len {
		v.SetStr(i, fmt.Sprintf("%040d", i/3))
	}
	schema, rows := column1(v)
	data, _ := writeBytes(schema, rows, WriterOptions{})
	table := must(openBytes(data))
	request := requestAll(table, 3000)
	request.Threads = 2
	sameRows(t, must(readRows(table, request)), printRows(rows, request))
}

// Texts share their first bytes, and come flat and as codes by turns, past the points at which they get codes.
func TestDictionariesTellAlikeValuesApart(t *testing.T) {
	for seed, distinct := range []int{3, 700, 9000} {
		m, words := newMaker(seed), vector.New(nil, types.String, distinct)
		for i := range distinct {
			words.SetStr(i, strings.Repeat("\x00", i%41)+strings.TrimLeft(fmt.Sprint(i/41), "0"))
		}
		words.ID = vector.NewID()
		codes := make([]int32, 30_000)
		for i := range codes {
			codes[i] = m.Int32N(int32(distinct))
		}
		schema := types.Struct(types.Field{Name: "text", Type: types.String, Nullable: true}, types.Field{Name: "n", Type: types.Int, Nullable: true})
		rows := vector.NewBatch(len(codes), vector.Encoded(nil, words, codes), vector.Of(nil, types.Int, codes...))
		var file bytes.Buffer
		w := must(NewWriter(&file, schema, WriterOptions{}))
		for some := range slices.Chunk(rows.Rows, 1500) {
			b := rows.WithRows(some)
			if m.IntN(4) > 0 {
				b = b.Copy(nil, nil)
			}
			if err := w.Write(b); err != nil {
				t.Fatal(err)
			}
		}
		must(w.Close())
		table := must(openBytes(file.Bytes()))
		request := requestAll(table, 3000)
		sameRows(t, must(readRows(table, request)), printRows(rows, request))
	}
}

func TestVariants(t *testing.T) {
	v := vector.OfStrings(nil, types.Variant, "\x01\x00\x00\x0c\x07", "", "\x01\x01\x00\x01a\x02\x01\x00\x00\x02\x0c\x01")
	v.SetNull(1)
	schema, rows := column1(v)
	data, _ := writeBytes(schema, rows, WriterOptions{})
	table, seen := must(openBytes(data)), 0
	err := scan(table, requestAll(table, 10), func(b vector.Batch) error {
		for seen < b.Len && vector.Compare(b.Cols[0], seen, v, seen) == 0 {
			seen++
		}
		return nil
	})
	if err != nil || seen != v.Len {
		t.Fatalf("row %d is wrong, or %v", seen, err)
	}
}

// A table format renames a column, deletes rows, and keeps a partition column in the middle.
func TestTableFormat(t *testing.T) {
	schema, rows := column1(vector.Of[int32](nil, types.Int, 10, 11, 12, 13))
	data, _ := writeBytes(schema, rows, WriterOptions{RowGroupRows: 3, Stored: []Stored{{Name: "col-1", ID: 7, HasID: true}}})
	day := types.Field{Name: "day", Type: types.String}
	schema = types.Struct(day, types.Field{Name: "renamed", Type: types.BigInt})
	for _, stored := range []Stored{{Name: "col-1"}, {ID: 7, HasID: true}} {
		listing := listingOf(data)
		listing.Partitions, listing.Files[0].Partition = []types.Field{day}, []*vector.Vector{vector.OfStrings(nil, types.String, "mon")}
		listing.Files[0].Deleted = func(context.Context) ([]int64, error) { return []int64{1, 3}, nil }
		format := must(NewFormat(schema, []Stored{{}, stored}, source.Spec{Settings: config.Default()}))
		table := must(files.NewTable(listing, schema, format, config.Default()))
		if got := strings.Join(must(readRows(table, requestAll(table, 2))), ""); got != "mon\t10\tmon\t12\t" {
			t.Errorf("got %q", got)
		}
	}
}

func benchmarkRows() (*types.Type, vector.Batch) {
	item := types.Struct(types.Field{Name: "sku", Type: types.String, Nullable: true}, types.Field{Name: "qty", Type: types.Int, Nullable: true})
	schema := types.Struct(types.Field{Name: "id", Type: types.BigInt}, types.Field{Name: "items", Type: types.Array(item, true), Nullable: true})
	const rows = 200_000
	m := newMaker(1)
	ids, lists := vector.New(nil, types.BigInt, rows), vector.New(nil, schema.Fields[1].Type, rows)
	items := vector.OfFields(nil, item, 0, vector.New(nil, types.String, 0), vector.New(nil, types.Int, 0))
	lists.Children[0] = items
	for i := range rows {
		n := m.IntN(7)
		vector.Values[int64](ids)[i], lists.Spans()[i] = int64(i), vector.Span{Start: int32(items.Extend(n)), Len: int32(n)}
	}
	for i := range items.Len {
		items.Children[0].SetStr(i, fmt.Sprint("sku-", m.IntN(5000)))
		if vector.Values[int32](items.Children[1])[i] = m.Int32N(10); m.IntN(30) == 0 {
			items.Children[1].SetNull(i)
		}
	}
	return schema, vector.NewBatch(rows, ids, lists)
}

func BenchmarkWrite(b *testing.B) {
	schema, rows := benchmarkRows()
	for b.Loop() {
		writeBytes(schema, rows, WriterOptions{})
	}
}

func BenchmarkRead(b *testing.B) {
	schema, rows := benchmarkRows()
	data, _ := writeBytes(schema, rows, WriterOptions{})
	table := must(openBytes(data))
	for b.Loop() {
		if err := scan(table, requestAll(table, 2048), func(vector.Batch) error { return nil }); err != nil {
			b.Fatal(err)
		}
	}
}
