package javamath

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestQuickSineAgreesWithTheSeries(t *testing.T) {
	const draws = 200_000
	r, doubts := rand.New(rand.NewPCG(1, 2)), 0
	for range draws {
		x := math.Ldexp(r.Float64()*2-1, r.IntN(24)-8)
		if r.IntN(8) == 0 { // where a result is near zero, or a quadrant ends
			x = float64(r.IntN(4000)-2000)*(math.Pi/4) + math.Ldexp(r.Float64(), -r.IntN(30))
		}
		sin, cos := sinCos(x)
		for quarters, want := range []pair{sin, cos} {
			if got, sure := quickSine(x, quarters); !sure {
				doubts++
			} else if got != want.high {
				t.Fatalf("%v and %d quarter turns: got %v, want %v", x, quarters, got, want.high)
			}
		}
	}
	if doubts > draws/10 {
		t.Errorf("%d of %d results are in doubt", doubts, 2*draws)
	}
}

func BenchmarkSin(b *testing.B) {
	for x := 0.0; b.Loop(); x = math.Mod(x+0.37, 7) {
		Sin(x)
	}
}
