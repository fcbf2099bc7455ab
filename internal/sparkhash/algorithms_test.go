package sparkhash

import (
	"testing"

	"github.com/cespare/xxhash/v2"
)

func TestShortBytesHashAsTheLibraryDoes(t *testing.T) {
	text := []byte("наборы 0123456789 abcdefghijklmnopqrstuvwxyz")
	for n := range len(text) {
		seed := uint64(n) * prime1
		digest := xxhash.NewWithSeed(seed)
		_, _ = digest.Write(text[:n]) // it never fails
		if got, want := xxhash64.bytes(text[:n], seed), digest.Sum64(); got != want {
			t.Errorf("%d bytes: got %x, want %x", n, got, want)
		}
	}
}
