package kernel

import (
	"math"

	"github.com/nestql/nestql/internal/decimal"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// Most decimals fit 64 bits, whatever their type allows. The kernels here run their loops on int64, and
// leave to a Rescue the rows in which an argument or the result needs more. Their arguments are decimals
// or integers of any width.

// DecimalLoop computes unscaled values. For a call of one argument, y is x.
type DecimalLoop func(x, y, out []int64) bool

// Decimal makes a kernel with a result of the decimal type t. The loop need not check the precision,
// and may be nil. exact must, unless the call is infallible.
func Decimal(t *types.Type, infallible bool, loop DecimalLoop, exact Rescue[decimal.Int128]) (k expr.Impl) {
	if loop == nil {
		loop = func(_, _, _ []int64) bool { return false }
	}
	if t.IsLongDecimal() {
		k = impl(exact, func(c *expr.Context) *vector.Vector {
			args, short := operandsOf(c), vector.Uninit[int64](c.Arena, c.Len)
			return Run(c, exact, func(out []decimal.Int128, from int) bool {
				x, y, ok := args.slice(from, len(out))
				return ok && loop(x, y, short[:len(out)]) && widen(short, out)
			})
		})
	} else {
		limit := decimal.Pow10Int64(t.Precision) - 1
		k = FromDecimals(
			func(x, y, out []int64) bool { return loop(x, y, out) && (infallible || Within(out, limit)) },
			func(c *expr.Context, i int32) int64 { return exact(c, i).Int64() })
	}
	k.Infallible = infallible
	return k
}

// FromDecimals makes a kernel of two arguments with a result of any type.
func FromDecimals[R any](loop func(x, y []int64, out []R) bool, exact Rescue[R]) expr.Impl {
	return impl(exact, func(c *expr.Context) *vector.Vector {
		args := operandsOf(c)
		return Run(c, exact, func(out []R, from int) bool {
			x, y, ok := args.slice(from, len(out))
			return ok && loop(x, y, out)
		})
	})
}

// FromDecimal is FromDecimals for one argument.
func FromDecimal[R any](loop func(in []int64, out []R) bool, exact Rescue[R]) expr.Impl {
	return FromDecimals(func(in, _ []int64, out []R) bool { return loop(in, out) }, exact)
}

// operand is an argument, and room for it as int64.
type operand struct {
	v     *vector.Vector
	short []int64
}

type operands struct{ x, y operand }

func operandsOf(c *expr.Context) operands {
	args := operands{x: operandOf(c.Arena, c.Args[0])}
	if len(c.Args) > 1 {
		args.y = operandOf(c.Arena, c.Args[1])
	}
	return args
}

func operandOf(a *vector.Arena, v *vector.Vector) operand {
	if v.Type.Width() == 8 {
		return operand{v, vector.Values[int64](v)}
	}
	return operand{v, vector.Uninit[int64](a, v.Len)}
}

func (o *operands) slice(from, n int) (x, y []int64, ok bool) {
	if x, ok = o.x.slice(from, from+n); !ok || o.y.v == nil {
		return x, x, ok
	}
	y, ok = o.y.slice(from, from+n)
	return x, y, ok
}

func (o *operand) slice(from, to int) ([]int64, bool) {
	short := o.short[from:to]
	switch o.v.Type.Width() {
	case 1:
		extend(vector.Values[int8](o.v)[from:to], short)
	case 2:
		extend(vector.Values[int16](o.v)[from:to], short)
	case 4:
		extend(vector.Values[int32](o.v)[from:to], short)
	case 16:
		return short, narrow(vector.Values[decimal.Int128](o.v)[from:to], short)
	}
	return short, true
}

func extend[A vector.Signed](in []A, out []int64) {
	out = out[:len(in)]
	for i, x := range in {
		out[i] = int64(x)
	}
}

func narrow(in []decimal.Int128, out []int64) bool {
	out = out[:len(in)]
	lost := int64(0)
	for i, x := range in {
		out[i] = x.Int64()
		lost |= x.Hi ^ x.Int64()>>63
	}
	return lost == 0
}

func widen(in []int64, out []decimal.Int128) bool {
	in = in[:len(out)]
	for i, x := range in {
		out[i] = decimal.From64(x)
	}
	return true
}

// Within reports whether every value is from -limit to limit.
func Within(values []int64, limit int64) bool {
	outside := uint8(0)
	for _, x := range values {
		outside |= Bit(uint64(x+limit) > 2*uint64(limit))
	}
	return outside == 0
}

// Digits returns the most digits in an unscaled value of a decimal, integer or boolean type.
func Digits(t *types.Type) int {
	if t.Kind == types.KindDecimal {
		return t.Precision
	}
	return [...]int{types.KindBoolean: 1, types.KindTinyInt: 3, types.KindSmallInt: 5, types.KindInt: 10, types.KindBigInt: 19}[t.Kind]
}

// Unscaled is v.Unscaled that also reads a boolean, as 0 or 1.
func Unscaled(v *vector.Vector, i int) decimal.Int128 {
	if v.Type.Kind == types.KindBoolean {
		return decimal.From64(int64(vector.At[int8](v, i)))
	}
	return v.Unscaled(i)
}

// Rescale writes each value times 10^shift, rounded, and reports whether all fit 64 bits. out may be in.
func Rescale(in, out []int64, shift int, mode decimal.Rounding) bool {
	digits := max(shift, -shift)
	if digits > types.MaxShortPrecision {
		return false
	}
	out = out[:len(in)]
	if shift < 0 {
		decimal.DropDigitsOfAll(in, out, digits, mode)
		return true
	}
	unit := decimal.Pow10Int64(shift)
	fits := Within(in, math.MaxInt64/unit)
	for i, x := range in {
		out[i] = x * unit
	}
	return fits
}
