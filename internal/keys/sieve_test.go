package keys

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// indexOfTexts has n keys from first on, most of them long, and NULL. Each of its columns holds the same.
func indexOfTexts(columns, first, n int) Index {
	texts := vector.New(nil, types.String, n+1)
	for i := range n {
		texts.SetStr(i, "a key that is long "[(first+i)%5/4*19:]+strconv.Itoa(first+i))
	}
	texts.SetNull(n)
	ts, cols := make([]*types.Type, columns), make([]*vector.Vector, columns)
	for i := range cols {
		ts[i], cols[i] = types.String, texts
	}
	index := New(ts)
	index.Add(&vector.Arena{}, cols, vector.AllRows(n+1), make([]int32, n+1))
	return index
}

func TestSieveKeepsEverySharedKeyAndFewOthers(t *testing.T) {
	for seed := range uint64(20) {
		r, a, columns := rand.New(rand.NewPCG(seed, 0)), &vector.Arena{}, []int{1, 2 * maxPaired}[seed%2]
		n := 1000 + r.IntN(2*siftedSlots)
		index, other := indexOfTexts(columns, 0, n), indexOfTexts(columns, n-r.IntN(n/4), 300+r.IntN(2*siftedSlots))
		sieve := NewSieve(index, other)
		if sieve == nil {
			t.Fatalf("seed %d: no sieve, though few keys are shared", seed)
		}
		for part := range sieve.Parts() {
			sieve.Sift(part)
		}
		first := r.IntN(n / 2)
		ids := vector.AllRows(index.Len())[first:]
		found, suspects := make([]int32, len(ids)), sieve.Suspects(a, first, len(ids))
		other.Find(a, index.Keys(a, ids, nil), vector.AllRows(len(ids)), found)
		for _, k := range suspects {
			found[k] = Absent
		}
		for k, id := range found {
			if id != Absent {
				t.Fatalf("seed %d: key %d is shared, but was ruled out", seed, first+k)
			}
		}
		if len(suspects) > 3*len(ids)/4 {
			t.Errorf("seed %d: %d of %d keys are suspects", seed, len(suspects), len(ids))
		}
	}
}

func TestNoSieveWhereMostKeysAreShared(t *testing.T) {
	if NewSieve(indexOfTexts(1, 0, 5000), indexOfTexts(1, 1000, 5000)) != nil {
		t.Error("got a sieve")
	}
}
