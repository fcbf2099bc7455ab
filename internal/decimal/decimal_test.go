package decimal

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

// draw returns a decimal of any length, often with the runs of digits that carries and ties need.
func draw(r *rand.Rand) (Int128, int, *big.Rat) {
	digits := make([]byte, 1+r.IntN(MaxPrecision))
	alphabet := []string{"0123456789", "09", "005", "9"}[r.IntN(4)]
	for i := range digits {
		digits[i] = alphabet[r.IntN(len(alphabet))]
	}
	z, _ := new(big.Int).SetString([]string{"", "-"}[r.IntN(2)]+string(digits), 10)
	x, _ := fromBig(z)
	scale := r.IntN(MaxPrecision + 1)
	return x, scale, new(big.Rat).SetFrac(z, Pow10(scale).Big())
}

// check compares a result with the exact one, which FloatString rounds half up.
func check(t *testing.T, what string, got Int128, fits bool, exact *big.Rat, scale int) {
	t.Helper()
	want, _ := new(big.Int).SetString(strings.Replace(exact.FloatString(scale), ".", "", 1), 10)
	if _, wantFits := fromBig(want); fits != wantFits || fits && got.Big().Cmp(want) != 0 {
		t.Fatalf("%s at scale %d: got %v (fits: %t), want %v", what, scale, got.Big(), fits, want)
	}
}

func TestArithmeticAgreesWithRationals(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 10000 {
		x, xScale, a := draw(r)
		y, yScale, b := draw(r)
		scale := r.IntN(MaxPrecision + 1)
		z, fits := Rescale(x, xScale, scale)
		check(t, "Rescale", z, fits, a, scale)
		z, fits = Sub(x, xScale, y, yScale, scale)
		check(t, "Sub", z, fits, new(big.Rat).Sub(a, b), scale)
		z, fits = Mul(x, xScale, y, yScale, scale)
		check(t, "Mul", z, fits, new(big.Rat).Mul(a, b), scale)
		if y.IsZero() {
			continue
		}
		ratio := new(big.Rat).Quo(a, b)
		z, fits = Div(x, xScale, y, yScale, scale)
		check(t, "Div", z, fits, ratio, scale)
		whole := new(big.Rat).SetInt(new(big.Int).Quo(ratio.Num(), ratio.Denom()))
		z, rest, fits := QuoRem(x, xScale, y, yScale)
		check(t, "QuoRem's quotient", z, fits, whole, 0)
		check(t, "QuoRem's remainder", rest, true, whole.Sub(a, whole.Mul(whole, b)), max(xScale, yScale))
	}
}

func TestDividingWordsAgreesWithRationals(t *testing.T) {
	r, settled := rand.New(rand.NewPCG(7, 8)), 0
	word := func() int64 {
		return []int64{int64(r.Uint64()) >> r.IntN(64), r.Int64N(9) - 4, math.MinInt64, 1 << r.IntN(63)}[r.IntN(4)]
	}
	for range 20000 {
		x, y, shift, digits, out := word(), word(), r.IntN(MaxPrecision+1), 19+r.IntN(20), make([]Int128, 1)
		if !DivAll([]int64{x}, []int64{y}, out, shift, digits) {
			continue
		}
		settled++
		check(t, "DivAll", out[0], out[0].Fits(digits), new(big.Rat).SetFrac(big.NewInt(x), big.NewInt(y)), shift)
	}
	if settled < 10000 {
		t.Errorf("it settled only %d quotients", settled)
	}
}

func TestTextAndFloatsAgreeWithRationals(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		x, scale, exact := draw(r)
		if text := string(Append(nil, x, scale)); text != exact.FloatString(scale) {
			t.Fatalf("Append gave %s for %s", text, exact.FloatString(scale))
		}
		if want, _ := exact.Float64(); ToFloat64(x, scale) != want {
			t.Fatalf("ToFloat64 gave %g for %g", ToFloat64(x, scale), want)
		}
		other := r.IntN(MaxPrecision + 1)
		z, err := Parse(string(AppendScientific(nil, x, scale)), MaxPrecision, other)
		check(t, "Parse", z, err == nil, exact, other)
	}
}

func TestDroppingDigitsOfManyAgreesWithEach(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	in := []int64{0, math.MaxInt64, math.MinInt64}
	for range 500 {
		x, _, _ := draw(r)
		in = append(in, x.Int64())
	}
	out := make([]int64, len(in))
	for n := 1; n <= 18; n++ {
		for mode := HalfUp; mode <= Ceiling; mode++ {
			DropDigitsOfAll(in, out, n, mode)
			for i, x := range in {
				if want := DropDigits(x, n, mode); out[i] != want {
					t.Fatalf("%d without %d digits in mode %d is %d, want %d", x, n, mode, out[i], want)
				}
			}
		}
	}
}

// fromBig returns z, and whether it has at most 38 digits.
func fromBig(z *big.Int) (Int128, bool) {
	hi := new(big.Int).Rsh(z, 64)
	x := Int128{Lo: new(big.Int).Sub(z, new(big.Int).Lsh(hi, 64)).Uint64(), Hi: hi.Int64()}
	return x, hi.IsInt64() && x.Fits(MaxPrecision)
}

func BenchmarkDropDigitsOfAll(b *testing.B) {
	r, in, out := rand.New(rand.NewPCG(1, 1)), make([]int64, 4096), make([]int64, 4096)
	for i := range in {
		in[i] = r.Int64N(1e9) - 5e8
	}
	for b.Loop() {
		DropDigitsOfAll(in, out, 2, HalfUp)
	}
}
