package order

import (
	"encoding/binary"
	"math"

	"github.com/nestql/nestql/internal/keys"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// The most rows of a group that a Cutoff is for, and the most words that it keeps.
const (
	MaxCutoff    = 128
	cutoffMemory = 1 << 17
)

// Cutoff drops rows that cannot be among the first n of their group, because n earlier ones sort before
// them by the first key alone. It serves one worker, and gives up once the groups are too many to pay.
type Cutoff struct {
	n, groupKeys int
	key          Key
	groups       keys.Index
	best         []int64 // for each group, its n least words so far, in order
}

// NewCutoff returns a Cutoff for batches of ts, whose first groupKeys columns are a row's group.
func NewCutoff(ts []*types.Type, groupKeys int, key Key, n int) *Cutoff {
	return &Cutoff{n: n, groupKeys: groupKeys, key: key, groups: keys.New(ts[:groupKeys])}
}

// Apply is a pipe.Step.
func (c *Cutoff) Apply(a *vector.Arena, b vector.Batch) (vector.Batch, error) {
	if len(c.best) > cutoffMemory {
		return b, nil
	}
	groups := vector.Uninit[int32](a, b.Len)
	c.groups.Add(a, b.Cols[:c.groupKeys], b.Rows, groups)
	for len(c.best) < c.groups.Len()*c.n {
		c.best = append(c.best, math.MaxInt64)
	}
	words, kept := leadingWords(a, b.Cols[c.key.Column].Flat(a), b.Rows, c.key), vector.Uninit[int32](a, len(b.Rows))[:0]
	for _, i := range b.Rows {
		word, best, at := words[i], c.best[int(groups[i])*c.n:][:c.n], c.n-1
		if word > best[at] {
			continue
		}
		for ; at > 0 && best[at-1] > word; at-- {
			best[at] = best[at-1]
		}
		best[at], kept = word, append(kept, i)
	}
	return b.WithRows(kept), nil
}

// leadingWords returns a word for each of rows, such that a row with a lesser word sorts first. Equal words tell nothing.
func leadingWords(a *vector.Arena, v *vector.Vector, rows vector.Rows, key Key) []int64 {
	words := vector.Alloc[int64](a, v.Len)
	switch {
	case HasRoughWords(v.Type):
		copy(words, RoughWords(a, v))
	case keys.IsPlainText(v.Type):
		for _, i := range v.Valid.Select(a, rows) {
			var start [8]byte
			copy(start[:], v.Raw(int(i)))
			words[i] = int64(binary.BigEndian.Uint64(start[:])) ^ math.MinInt64
		}
	}
	if key.Descending {
		for _, i := range rows {
			words[i] = ^words[i]
		}
	}
	null := int64(math.MaxInt64)
	if key.NullsFirst {
		null = math.MinInt64
	}
	for _, i := range v.Valid.Reject(a, rows) {
		words[i] = null
	}
	return words
}
