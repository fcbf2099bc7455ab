package keys

import (
	"math/rand/v2"
	"testing"

	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

func TestPairAgreesWithAMapWhenOneColumnStopsDeciding(t *testing.T) {
	const batch, batches = 500, 24
	for seed := range uint64(12) {
		r, a, id := rand.New(rand.NewPCG(seed, 0)), &vector.Arena{}, int(seed%2)
		index, want, firstStray := New([]*types.Type{types.BigInt, types.BigInt}), map[[2]int64]int32{}, r.IntN(batch*batches)
		for round := range batches {
			a.Reset()
			words, rows := [2][]int64{make([]int64, batch), make([]int64, batch)}, vector.AllRows(batch)
			for i := range batch {
				words[id][i] = r.Int64N(batch * batches)
				if words[1-id][i] = words[id][i] % 37; round*batch+i >= firstStray && r.IntN(10) == 0 {
					words[1-id][i] = r.Int64N(40)
				}
			}
			cols := []*vector.Vector{vector.Of(a, types.BigInt, words[0]...), vector.Of(a, types.BigInt, words[1]...)}
			found, ids, known := make([]int32, batch), make([]int32, batch), int32(len(want))
			index.Fork().Find(a, cols, rows, found)
			index.Add(a, cols, rows, ids)
			for i := range batch {
				key := [2]int64{words[0][i], words[1][i]}
				if _, seen := want[key]; !seen {
					want[key] = int32(len(want))
				}
				if n := want[key]; ids[i] != n || n < known && found[i] != n || n >= known && found[i] != Absent {
					t.Fatalf("seed %d, key %v: Find gave %d and Add %d, want %d with %d keys known", seed, key, found[i], ids[i], n, known)
				}
			}
			if (round+1)*batch <= firstStray && index.(*pair).decisive == bothSides {
				t.Fatalf("seed %d: the pairs are hashed, though one column decides", seed)
			}
		}
	}
}
