package parquet

import (
	"bytes"
	"testing"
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
