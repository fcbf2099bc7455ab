package decimal

import (
	"errors"
	"math"
	"strconv"

	"github.com/nestql/nestql/internal/numtext"
)

// The ways in which text is not a decimal.
var (
	ErrSyntax   = errors.New("not a decimal number")
	ErrRange    = errors.New("too many digits for the decimal type")
	ErrTooLarge = errors.New("more than 38 digits before the point")
)

// Append appends x with every digit of its scale, which is not negative, and no exponent.
func Append(dst []byte, x Int128, scale int) []byte {
	if x.IsInt64() && uint(scale) <= 18 {
		var text [ShortTextBytes]byte
		return append(dst, text[PutShort(&text, x.Int64(), scale):]...)
	}
	if x.Hi < 0 {
		dst = append(dst, '-')
	}
	var buffer [40]byte
	digits := appendDigits(buffer[:0], x)
	whole := len(digits) - scale
	switch {
	case scale == 0:
		return append(dst, digits...)
	case whole > 0:
		return append(append(append(dst, digits[:whole]...), '.'), digits[whole:]...)
	}
	for dst = append(dst, "0."...); whole < 0; whole++ {
		dst = append(dst, '0')
	}
	return append(dst, digits...)
}

// ShortTextBytes holds the text of any int64 at a scale of up to 18.
const ShortTextBytes = 24

// PutShort writes what Append does at the end of text, and returns where it starts.
func PutShort(text *[ShortTextBytes]byte, x int64, scale int) (start int) {
	rest, at := uint64(max(x, -x)), len(text)
	if scale > 0 {
		for range scale {
			at--
			text[at], rest = '0'+byte(rest%10), rest/10
		}
		at--
		text[at] = '.'
	}
	for ; rest >= 100; rest /= 100 {
		at -= 2
		pair := uint32(rest % 100)
		text[at], text[at+1] = '0'+byte(pair/10), '0'+byte(pair%10)
	}
	text[at-2], text[at-1] = '0'+byte(rest/10), '0'+byte(rest%10)
	if at--; rest >= 10 {
		at--
	}
	if x < 0 {
		at--
		text[at] = '-'
	}
	return at
}

// AppendScientific is Append, but for an exponent on values below 0.000001, as in Java's
// BigDecimal.toString.
func AppendScientific(dst []byte, x Int128, scale int) []byte {
	if scale > 6 {
		if shown := x.Digits() - 1; shown-scale < -6 {
			return strconv.AppendInt(append(Append(dst, x, shown), 'E'), int64(shown-scale), 10)
		}
	}
	return Append(dst, x, scale)
}

func appendDigits(dst []byte, x Int128) []byte {
	w := magnitude(x)
	if w[1] == 0 {
		return strconv.AppendUint(dst, w[0], 10)
	}
	high, low := w.divWord(1e19)
	dst = append(strconv.AppendUint(dst, high[0], 10), "0000000000000000000"...)
	for i := len(dst) - 1; low > 0; i, low = i-1, low/10 {
		dst[i] += byte(low % 10)
	}
	return dst
}

// number is a decimal as it was written, to as many digits as can matter.
type number struct {
	leading  wide
	negative bool
	digits   int // from the first that is not zero
	scale    int // of all the digits; it may be negative
}

// keptDigits is one more than any decimal holds, which decides the rounding.
const keptDigits = MaxPrecision + 1

func scan(text string) (n number, ok bool) {
	text, n.negative = numtext.CutSign(text)
	point := false
	for i := range len(text) {
		switch c := text[i]; {
		case c-'0' <= 9:
			n.push(uint64(c - '0'))
			if ok = true; point {
				n.scale++
			}
		case c == '.' && !point:
			point = true
		case c|0x20 == 'e':
			exponent, err := strconv.ParseInt(text[i+1:], 10, 32)
			n.scale -= int(exponent)
			return n, ok && err == nil && n.scale == int(int32(n.scale))
		default:
			return n, false
		}
	}
	return n, ok
}

func (n *number) push(digit uint64) {
	switch {
	case n.digits == 0 && digit == 0:
		return
	case n.digits < wordDigits:
		n.leading[0] = n.leading[0]*10 + digit
	case n.digits < keptDigits:
		n.leading, _ = n.leading.mulWord(10)
		n.leading = n.leading.add(wide{digit})
	}
	n.digits++
}

// Parse reads a number such as -1.5 or 2E-3, with no space around it, as a DECIMAL(precision, scale).
// It rounds HalfUp.
func Parse(text string, precision, scale int) (Int128, error) {
	n, ok := scan(text)
	switch {
	case !ok:
		return Int128{}, ErrSyntax
	case max(n.digits, 1)-n.scale > MaxPrecision:
		return Int128{}, ErrTooLarge
	}
	x, fits := n.leading.rescale(scale-n.scale+max(n.digits-keptDigits, 0), HalfUp, n.negative)
	if !fits || !x.Fits(precision) {
		return Int128{}, ErrRange
	}
	return x, nil
}

// ParseExact reads a number as the narrowest decimal that keeps all its digits, as for a literal.
func ParseExact(text string) (x Int128, precision, scale int, err error) {
	n, ok := scan(text)
	if !ok {
		return x, 0, 0, ErrSyntax
	}
	scale = max(n.scale, 0)
	if precision = max(max(n.digits, 1)+scale-n.scale, scale); precision > MaxPrecision {
		return x, precision, scale, ErrRange
	}
	x, _ = n.leading.rescale(scale-n.scale, HalfUp, n.negative)
	return x, precision, scale, nil
}

// FromFloat64 returns the digits that Java prints for x, rounded HalfUp to the given scale. NaN and
// the infinities give false.
func FromFloat64(x float64, scale int) (Int128, bool) {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return Int128{}, false
	}
	d := numtext.DoubleDigits(x)
	return wide{d.Mantissa}.rescale(scale+d.Exponent, HalfUp, x < 0)
}

// ToFloat64 returns the double nearest to x. The scale may be negative.
func ToFloat64(x Int128, scale int) float64 {
	if n := x.Int64(); x.IsInt64() && uint64(n+1<<53) <= 1<<54 && uint(scale) <= 22 {
		return float64(n) / math.Pow10(scale) // both are exact, so there is one rounding
	}
	return nearest(x, scale, 64)
}

// ToFloat32 is ToFloat64 for a FLOAT.
func ToFloat32(x Int128, scale int) float32 {
	if n := x.Int64(); x.IsInt64() && uint64(n+1<<24) <= 1<<25 && uint(scale) <= 10 {
		return float32(n) / float32(math.Pow10(scale))
	}
	return float32(nearest(x, scale, 32))
}

func nearest(x Int128, scale, bitSize int) float64 {
	var buffer [64]byte
	text := strconv.AppendInt(append(Append(buffer[:0], x, 0), 'e'), int64(-scale), 10)
	f, _ := strconv.ParseFloat(string(text), bitSize) // out of range, it is an infinity
	return f
}
