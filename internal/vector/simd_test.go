package vector

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/nestql/nestql/internal/types"
)

// bothWays runs a test with the assembly, if this machine has it, and without. It gives n random bits,
// and a selection of them.
func bothWays(t *testing.T, test func(r *rand.Rand, n int, b Bitmap, rows Rows)) {
	t.Helper()
	defer func(was bool) { accelerated = was }(accelerated)
	for _, accelerated = range []bool{accelerated, false} {
		r := rand.New(rand.NewPCG(3, 4))
		for range 300 {
			n, odds := 1+r.IntN(1<<r.IntN(13)), 1+r.IntN(1<<r.IntN(7))
			b := NewBitmap(nil, n, false)
			for w := range b {
				b[w] = r.Uint64()
			}
			test(r, n, b, slices.DeleteFunc(slices.Clone(AllRows(n)), func(int32) bool { return r.IntN(odds) > 0 }))
		}
	}
}

func TestSelectAndGatherBits(t *testing.T) {
	bothWays(t, func(r *rand.Rand, n int, b Bitmap, rows Rows) {
		if want := slices.DeleteFunc(slices.Clone(rows), func(i int32) bool { return !b.Get(int(i)) }); !slices.Equal(b.Select(nil, rows), want) {
			t.Fatalf("Select differs for %d of %d rows", len(rows), n)
		}
		for _, some := range []Rows{rows, AllRows(n)} {
			if want := slices.DeleteFunc(slices.Clone(some), func(i int32) bool { return b.Get(int(i)) }); !slices.Equal(b.Reject(nil, some), want) {
				t.Fatalf("Reject differs for %d of %d rows", len(some), n)
			}
		}
		if r.IntN(2) == 0 {
			r.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		}
		got := b.Gather(nil, rows)
		for k, i := range rows {
			if got.Get(k) != b.Get(int(i)) {
				t.Fatalf("Gather differs at %d of %d", k, len(rows))
			}
		}
	})
}

func TestTrueRows(t *testing.T) {
	bothWays(t, func(r *rand.Rand, n int, b Bitmap, rows Rows) {
		entries, codes := New(nil, types.Boolean, 1+r.IntN(1<<r.IntN(11))), make([]int32, n)
		for i := range entries.Data {
			entries.Data[i] = byte(r.IntN(2))
		}
		for i := range codes {
			codes[i] = r.Int32N(int32(entries.Len))
		}
		v := Encoded(nil, entries, codes).Masked(nil, b)
		want := slices.DeleteFunc(slices.Clone(rows), func(i int32) bool { return v.IsNull(int(i)) || !At[bool](v, int(i)) })
		if !slices.Equal(TrueRows(nil, v, rows), want) || !slices.Equal(TrueRows(nil, v.Flat(nil), rows), want) {
			t.Fatalf("differs for %d of %d rows", len(rows), n)
		}
	})
}

func TestUnnest(t *testing.T) {
	bothWays(t, func(r *rand.Rand, n int, _ Bitmap, rows Rows) {
		spans, room := make([]Span, n), r.IntN(3*n)
		for i := range spans {
			spans[i] = Span{r.Int32N(100), r.Int32N(1 << r.IntN(6))}
		}
		parents, positions, rest := Unnest(nil, spans, rows, room)
		var wantParents, wantPositions []int32
		for ; len(rows) > 0 && len(wantParents)+int(spans[rows[0]].Len) <= room; rows = rows[1:] {
			for e := spans[rows[0]].Start; e < spans[rows[0]].End(); e++ {
				wantParents, wantPositions = append(wantParents, rows[0]), append(wantPositions, e)
			}
		}
		if !slices.Equal(parents, wantParents) || !slices.Equal(positions, wantPositions) || len(rest) != len(rows) {
			t.Fatalf("differs for %d rows", n)
		}
	})
}

func BenchmarkSelections(b *testing.B) {
	const n = 4096
	r, a, bits, spans, end := rand.New(rand.NewPCG(1, 1)), &Arena{}, NewBitmap(nil, n, false), make([]Span, n), int32(0)
	for w := range bits {
		bits[w] = r.Uint64() & r.Uint64()
	}
	for i := range spans {
		spans[i] = Span{end, r.Int32N(7)}
		end = spans[i].End()
	}
	for _, kernel := range []struct {
		name string
		run  func()
	}{
		{"Select", func() { bits.Select(a, AllRows(n)) }},
		{"Reject", func() { bits.Reject(a, AllRows(n)) }},
		{"Unnest", func() { Unnest(a, spans, AllRows(n), int(end)) }},
	} {
		b.Run(kernel.name, func(b *testing.B) {
			for b.Loop() {
				a.Reset()
				kernel.run()
			}
		})
	}
}
