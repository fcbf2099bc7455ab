package numtext

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestTextReadsBackAsTheSameValue(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		x := math.Ldexp(r.Float64()-0.5, r.IntN(160)-80)
		if text := string(AppendDouble(nil, x)); !readsAs(text, 64, x) {
			t.Fatalf("the double %g is written %s", x, text)
		}
		if text := string(AppendFloat(nil, float32(x))); !readsAs(text, 32, float64(float32(x))) {
			t.Fatalf("the float %g is written %s", float32(x), text)
		}
	}
}

func TestShortNumbersReadAsTheLibraryReadsThem(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		text := make([]byte, r.IntN(19))
		for i := range text {
			text[i] = "00123456789999."[r.IntN(15)]
		}
		signed := []string{"", "-", "+"}[r.IntN(3)] + string(text)
		want, err := strconv.ParseFloat(signed, 64)
		if got, ok := ParseFloat(signed, 64); ok != (err == nil) || ok && math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%q reads as %g (%t), want %g (%v)", signed, got, ok, want, err)
		}
	}
}

func readsAs(text string, bitSize int, want float64) bool {
	got, ok := ParseFloat(text, bitSize)
	return ok && got == want
}

func BenchmarkAppendDouble(b *testing.B) {
	buffer, x := make([]byte, 0, 32), 0.0
	for b.Loop() {
		x += 1.37
		AppendDouble(buffer, x)
	}
}

func BenchmarkParseDouble(b *testing.B) {
	for b.Loop() {
		ParseJavaFloat("-1234.56", 64)
	}
}
