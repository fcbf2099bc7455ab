package parquet

import (
	"bytes"
	"testing"

	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

func TestManyThreadsWriteTheSameBytes(t *testing.T) {
	for seed := range 12 {
		m := newMaker(seed)
		schema, rows := m.table(leastShared * (1 + m.IntN(6)))
		options := WriterOptions{RowGroupRows: leastShared + m.IntN(2000), PageRows: leastShared + m.IntN(500)}
		want, _ := writeBytes(schema, rows, options)
		var got bytes.Buffer
		w := must(NewWriter(&got, schema, options))
		w.UseThreads(2 + seed%3)
		if err := w.Write(rows); err != nil {
			t.Fatal(err)
		}
		if must(w.Close()); !bytes.Equal(got.Bytes(), want) {
			t.Errorf("seed %d: the files differ", seed)
		}
	}
}

func TestPagesCompressedElsewhereEndRowGroupsAtTheSameRows(t *testing.T) {
	m, v := newMaker(0), vector.New(nil, types.BigInt, 300_000)
	for i := range v.Len {
		vector.Values[int64](v)[i] = m.Int64N(1 << 30)
	}
	schema, rows := column1(v)
	options := WriterOptions{RowGroupBytes: 600 << 10, PageRows: 6000}
	want, _ := writeBytes(schema, rows, options)
	var got bytes.Buffer
	w := must(NewWriter(&got, schema, options))
	w.UseThreads(3)
	if err := w.Write(rows); err != nil {
		t.Fatal(err)
	}
	if must(w.Close()); len(w.groups) < 3 || !bytes.Equal(got.Bytes(), want) {
		t.Errorf("%d row groups, and %d bytes against %d", len(w.groups), got.Len(), len(want))
	}
}
