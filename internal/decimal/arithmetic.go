package decimal

import "math/bits"

// Rounding says what becomes of the digits that a smaller scale has no room for.
type Rounding uint8

// The ways to round.
const (
	HalfUp   Rounding = iota // to the nearest; a tie goes away from zero
	HalfEven                 // to the nearest; a tie goes to the even neighbour
	Down                     // toward zero
	Floor
	Ceiling
)

// goesAway reports whether a number is rounded away from zero. rest is its leading dropped digits, and
// beyond tells that those after them are not all zeros.
func (mode Rounding) goesAway(rest, half uint64, beyond, odd, negative bool) bool {
	switch mode {
	case HalfUp:
		return rest >= half
	case HalfEven:
		return rest > half || rest == half && (beyond || odd)
	case Down:
		return false
	}
	return (rest != 0 || beyond) && negative == (mode == Floor)
}

// Rescale returns x, which has the scale from, at the scale to. It rounds HalfUp.
func Rescale(x Int128, from, to int) (Int128, bool) { return Round(x, from, to, HalfUp) }

// Round is Rescale with any rounding. Either scale may be negative.
func Round(x Int128, from, to int, mode Rounding) (Int128, bool) {
	if n := from - to; n > 0 && n < wordDigits && x.IsInt64() {
		return From64(DropDigits(x.Int64(), n, mode)), true
	}
	return magnitude(x).rescale(to-from, mode, x.Hi < 0)
}

// DropDigits returns x / 10^n, for n from 1 to 18.
func DropDigits(x int64, n int, mode Rounding) int64 {
	unit := Pow10Int64(n)
	quotient, rest := x/unit, x%unit
	if mode.goesAway(uint64(max(rest, -rest)), uint64(unit/2), false, quotient&1 == 1, x < 0) {
		quotient += x>>63 | 1
	}
	return quotient
}

// DropDigitsOfAll is DropDigits for each of in, with no branch on a value where the mode allows.
func DropDigitsOfAll(in, out []int64, n int, mode Rounding) {
	unit, out := uint64(Pow10Int64(n)), out[:len(in)]
	var added [2]uint64 // to the magnitude of a value that is not negative, and of one that is
	switch mode {
	case HalfEven:
		for i, x := range in {
			out[i] = DropDigits(x, n, mode)
		}
		return
	case HalfUp:
		added = [2]uint64{unit / 2, unit / 2}
	case Floor:
		added[1] = unit - 1
	case Ceiling:
		added[0] = unit - 1
	}
	for i, x := range in {
		sign := x >> 63
		out[i] = int64((uint64(x^sign-sign)+added[sign&1])/unit) ^ sign - sign
	}
}

// aligned returns the magnitudes of x and y at the greater of their scales.
func aligned(x Int128, xScale int, y Int128, yScale int) (_, _ wide) {
	a, _ := magnitude(x).scaleUp(yScale - xScale)
	b, _ := magnitude(y).scaleUp(xScale - yScale)
	return a, b
}

// Add returns x + y at the given scale, rounded HalfUp.
func Add(x Int128, xScale int, y Int128, yScale, scale int) (Int128, bool) {
	a, b := aligned(x, xScale, y, yScale)
	total, negative := a.add(b), x.Hi < 0
	if negative != (y.Hi < 0) {
		var borrowed bool
		if total, borrowed = a.sub(b); borrowed {
			total, _ = b.sub(a)
			negative = !negative
		}
	}
	return total.rescale(scale-max(xScale, yScale), HalfUp, negative)
}

// Sub returns x - y at the given scale, rounded HalfUp.
func Sub(x Int128, xScale int, y Int128, yScale, scale int) (Int128, bool) {
	return Add(x, xScale, y.Neg(), yScale, scale)
}

// Mul returns x × y at the given scale, rounded HalfUp.
func Mul(x Int128, xScale int, y Int128, yScale, scale int) (Int128, bool) {
	return magnitude(x).mul(magnitude(y)).rescale(scale-xScale-yScale, HalfUp, x.Hi^y.Hi < 0)
}

// Div returns x / y at the given scale, rounded HalfUp. y is not zero.
func Div(x Int128, xScale int, y Int128, yScale, scale int) (Int128, bool) {
	shift, negative := scale-xScale+yScale, x.Hi^y.Hi < 0
	var short [1]Int128
	if x.IsInt64() && y.IsInt64() && DivAll([]int64{x.Int64()}, []int64{y.Int64()}, short[:], shift, MaxPrecision) {
		return short[0], true
	}
	divisor := magnitude(y)
	dividend, inRange := magnitude(x).scaleUp(shift)
	quotient, rest := dividend.div(divisor)
	if shift < 0 {
		return quotient.rescale(shift, HalfUp, negative)
	}
	if _, belowHalf := rest.add(rest).sub(divisor); !belowHalf {
		quotient = quotient.add(wide{1})
	}
	z, fits := quotient.signed(negative)
	return z, inRange && fits
}

// DivAll sets out to x × 10^shift / y, rounded HalfUp. It reports false for a divisor of zero, and for a
// quotient that may have more than the given digits, which are more than a word holds.
func DivAll(x, y []int64, out []Int128, shift, digits int) bool {
	if shift < 0 || shift > MaxPrecision {
		return false
	}
	x, y = x[:len(out)], y[:len(out)]
	unit, limit := powers[shift], uint64(powers[digits].Hi)
	for i := range out {
		xSign, ySign := x[i]>>63, y[i]>>63
		dividend, divisor := uint64(x[i]^xSign-xSign), uint64(y[i]^ySign-ySign)
		middle, low := bits.Mul64(dividend, unit.Lo)
		top, more := bits.Mul64(dividend, uint64(unit.Hi))
		middle, carry := bits.Add64(middle, more, 0)
		if top += carry; top >= divisor {
			return false
		}
		high, rest := bits.Div64(top, middle, divisor)
		if high >= limit {
			return false
		}
		low, rest = bits.Div64(rest, low, divisor)
		// Rounding and the sign take no branch, which would be a guess.
		_, belowHalf := bits.Sub64(rest, divisor-rest, 0)
		low, carry = bits.Add64(low, 1-belowHalf, 0)
		sign := uint64(xSign ^ ySign)
		low, borrow := bits.Sub64(low^sign, sign, 0)
		out[i] = Int128{Lo: low, Hi: int64((high + carry) ^ sign - sign - borrow)}
	}
	return true
}

// QuoRem returns x / y without its fraction, which wraps around at 128 bits unless it fits, and what is
// left of x, at the greater of the two scales. y is not zero.
func QuoRem(x Int128, xScale int, y Int128, yScale int) (quotient, rest Int128, fits bool) {
	a, b := aligned(x, xScale, y, yScale)
	q, r := wide{}, a
	if _, smaller := a.sub(b); !smaller { // so b has at most 38 digits
		q, r = a.div(b)
	}
	quotient, fits = q.signed(x.Hi^y.Hi < 0)
	rest, _ = r.signed(x.Hi < 0)
	return quotient, rest, fits
}
