package store

import (
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// Empty returns a batch with no rows, to Append to.
func Empty(a *vector.Arena, ts []*types.Type) vector.Batch {
	cols := a.Vectors(len(ts))
	for i, t := range ts {
		cols[i] = vector.New(a, t, 0)
	}
	return vector.NewBatch(0, cols...)
}

// Append returns all with a copy of the rows of b that count.
func Append(scratch *vector.Arena, all, b vector.Batch) vector.Batch {
	return all.AppendCoded(scratch, b, nil)
}

// Cleared empties a batch that Append filled, and keeps its memory.
func Cleared(all vector.Batch) vector.Batch {
	for _, col := range all.Cols {
		col.Clear()
	}
	return vector.NewBatch(0, all.Cols...)
}

// Payload returns the bytes in use by vectors that were filled by copying.
func Payload(cols ...*vector.Vector) (bytes int64) {
	for _, v := range cols {
		bytes += v.Payload()
	}
	return bytes
}
