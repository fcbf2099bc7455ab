package order

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
	"github.com/nestql/nestql/internal/vector/vectortest"
)

func TestPermuteAgreesWithAStableComparisonSort(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		n := 1 + r.IntN(1500)
		if seed%100 == 0 {
			n += parallelRows
		}
		b, keys := vector.NewBatch(n), make([]Key, 1+r.IntN(3))
		for k := range keys {
			b.Cols = append(b.Cols, vectortest.Vector(r, vectortest.Type(r, 1+int(seed%3)), n))
			keys[k] = Key{k, r.IntN(2) == 0, r.IntN(2) == 0}
		}
		compare := func(i, j int32) int { return CompareRows(keys, b.Cols, int(i), b.Cols, int(j)) }
		want := slices.Clone(b.Rows)
		slices.SortStableFunc(want, compare)
		got, err := Permute(nil, b, keys, OneThread)
		if err != nil || !slices.Equal(got.Rows, want) {
			t.Fatalf("seed %d: the orders differ (%v)", seed, err)
		}
		wantRuns := []int32{0}
		for k := 1; k <= n; k++ {
			if k == n || compare(want[k-1], want[k]) != 0 {
				wantRuns = append(wantRuns, int32(k))
			}
		}
		if !slices.Equal(got.Runs(nil, len(keys)), wantRuns) {
			t.Fatalf("seed %d: the runs differ", seed)
		}
	}
}

func BenchmarkPermute(b *testing.B) {
	r, values := rand.New(rand.NewPCG(1, 1)), make([]int64, 1<<20)
	for i := range values {
		values[i] = r.Int64N(1 << 30)
	}
	a, rows := &vector.Arena{}, vector.NewBatch(len(values), vector.Of(nil, types.BigInt, values...))
	for b.Loop() {
		a.Reset()
		if _, err := Permute(a, rows, []Key{{}}, OneThread); err != nil {
			b.Fatal(err)
		}
	}
}
