package radix

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSortAgreesWithTheLibrary(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		words, mask := make([]uint64, r.IntN(1<<r.IntN(14))), r.Uint64()>>r.IntN(65)<<r.IntN(64) // few bits make many ties
		for i := range words {
			words[i] = r.Uint64() & mask
		}
		want := slices.Sorted(slices.Values(words))
		if Sort(words, make([]uint64, len(words))); !slices.Equal(words, want) {
			t.Fatalf("seed %d: the words are out of order", seed)
		}
	}
}
