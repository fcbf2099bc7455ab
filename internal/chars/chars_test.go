package chars

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/nestql/nestql/internal/types"
)

func randomText(random *rand.Rand, alphabet string, most int) string {
	from, text := []rune(alphabet), make([]rune, random.IntN(most+1))
	for i := range text {
		text[i] = from[random.IntN(len(from))]
	}
	return string(text)
}

func TestCountAndOffsetAgreeWithRunes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		s := randomText(random, "ab", 50) + randomText(random, "aaaaaaé語😀", 30)
		runes, n := []rune(s), random.IntN(90)
		if got := Count(s); got != len(runes) {
			t.Fatalf("Count(%q) = %d", s, got)
		}
		if got, want := s[:Offset(s, n)], string(runes[:min(n, len(runes))]); got != want {
			t.Fatalf("the first %d of %q are %q", n, s, got)
		}
	}
}

func TestFlipCaseAgreesWithStrings(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 5000 {
		s := randomText(random, "@AMZ[`amz{\x00\x7f", 30)
		upper, lower := make([]byte, len(s)), make([]byte, len(s))
		if !FlipCase(upper, s, 'a') || !FlipCase(lower, s, 'A') || string(upper) != strings.ToUpper(s) || string(lower) != strings.ToLower(s) {
			t.Fatalf("%q became %q and %q", s, upper, lower)
		}
		if FlipCase(make([]byte, len(s)+2), s+"é", 'a') {
			t.Fatalf("%q is not ASCII", s+"é")
		}
	}
}

func TestNeedleAgreesWithStrings(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 20000 {
		s, needle := randomText(random, "ab=é", 80), NewNeedle(randomText(random, "ab=é", 5))
		if got, want := needle.Index(s), strings.Index(s, needle.Text); got != want {
			t.Fatalf("%q in %q is at %d, not %d", needle.Text, s, want, got)
		}
	}
}

const sample = "https://shop.example/kitchen/laptop-48217?source=mail&campaign=spring-2024"

func BenchmarkCount(b *testing.B) {
	for b.Loop() {
		Count(sample)
	}
}

func BenchmarkFlipCase(b *testing.B) {
	dst := make([]byte, len(sample))
	for b.Loop() {
		FlipCase(dst, sample, 'a')
	}
}

func BenchmarkNeedle(b *testing.B) {
	needle := NewNeedle("source=")
	for b.Loop() {
		needle.Index(sample)
	}
}

func TestExactLastIndexAgreesWithTheGeneralSearch(t *testing.T) {
	const s = "aab.ab..aaab"
	exact, folding := Search(types.UTF8Binary), Search(types.UTF8LCase)
	for _, sub := range []string{"", "a", "aa", "ab", "..", "z", s} {
		for limit := range len(s) + 2 {
			start, end := exact.LastIndex(s, sub, limit)
			if wantStart, wantEnd := folding.LastIndex(s, sub, limit); start != wantStart || end != wantEnd {
				t.Errorf("%q before %d: got %d to %d, want %d to %d", sub, limit, start, end, wantStart, wantEnd)
			}
		}
	}
}
