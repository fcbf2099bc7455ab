package operators

import (
	"math"
	"math/bits"

	"github.com/nestql/nestql/internal/coerce"
	"github.com/nestql/nestql/internal/decimal"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/fn"
	"github.com/nestql/nestql/internal/kernel"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// leastScale is the fraction that a result keeps when it gives up digits to fit.
const leastScale = 6

// decimalOperation is an operator on decimals. An integer operand is read as it is, without a cast.
type decimalOperation struct {
	op                  operator
	left, right, result *types.Type
}

// onDecimals sets b.Result, and returns the kernel.
func (op operator) onDecimals(b *fn.Binding) (expr.Impl, error) {
	left, right := operandTypes(b)
	operands := []*types.Type{left, right}
	for i, t := range operands {
		if t.Kind == types.KindVoid {
			operands[i] = operands[1-i]
		}
		if err := b.CastArg(i, operands[i]); err != nil {
			return expr.Impl{}, err
		}
	}
	d := &decimalOperation{op: op, left: coerce.DecimalFor(operands[0]), right: coerce.DecimalFor(operands[1])}
	roomy := d.chooseResult(b.Settings.Bool("spark.sql.decimalOperations.allowPrecisionLoss", true))
	infallible := roomy && (op < divide || safeDivisor(b))
	var impl expr.Impl
	switch b.Result = d.result; {
	case op == quotient:
		b.Result = types.BigInt
		impl = kernel.FromDecimals(d.aligning(quotients), func(c *expr.Context, i int32) int64 { return d.exact(c, i).Int64() })
	case op == multiply && d.result.IsLongDecimal() && d.result.Scale == d.left.Scale+d.right.Scale:
		impl = d.longProduct(b.Type(0).Layout(), b.Type(1).Layout())
	case op == divide && d.result.IsLongDecimal():
		impl = kernel.FromDecimals(d.longRatios, d.exact)
	case op <= subtract && d.isLongAtResultScale(b.Type(0)) && d.isLongAtResultScale(b.Type(1)):
		impl = kernel.Binary(d.longSums, d.exact)
	default:
		impl = kernel.Decimal(d.result, infallible, d.loop(), d.exact)
	}
	impl.Infallible = infallible
	return impl, nil
}

// chooseResult sets the result's type by Spark's rules, and reports whether it has room for every result.
func (d *decimalOperation) chooseResult(mayLoseDigits bool) bool {
	leftWhole, rightWhole := d.left.Precision-d.left.Scale, d.right.Precision-d.right.Scale
	whole, scale := max(leftWhole, rightWhole)+1, max(d.left.Scale, d.right.Scale)
	switch d.op {
	case multiply:
		whole, scale = leftWhole+rightWhole+1, d.left.Scale+d.right.Scale
	case divide:
		whole, scale = leftWhole+d.right.Scale, max(leastScale, d.left.Scale+d.right.Precision+1)
	case quotient:
		whole, scale = max(leftWhole+d.right.Scale, 1), 0
	case remainder, positiveRemainder:
		whole = min(leftWhole, rightWhole)
	}
	const most = types.MaxPrecision
	switch {
	case whole+scale <= most:
		d.result = types.Decimal(whole+scale, scale)
	case mayLoseDigits:
		d.result = types.Decimal(most, max(most-whole, min(scale, leastScale)))
	case d.op == divide:
		scale = min(scale, most)
		if excess := min(whole, most) + scale - most; excess > 0 {
			scale -= excess/2 + 1
		}
		d.result = types.Decimal(most, scale)
	default:
		d.result = types.Decimal(most, min(scale, most))
	}
	// pmod adds the divisor to a negative remainder, for which Spark's type may be too narrow.
	return whole <= d.result.Precision-d.result.Scale && (d.op != positiveRemainder || rightWhole <= whole)
}

// exact computes one row, whatever the size of its values.
func (d *decimalOperation) exact(c *expr.Context, i int32) decimal.Int128 {
	x, y := c.Args[0].Unscaled(int(i)), c.Args[1].Unscaled(int(i))
	if d.op >= divide && y.IsZero() {
		kernel.Fail(c, i, d.op.byZero)
		return y
	}
	z, fits := exactOperations[d.op](x, d.left.Scale, y, d.right.Scale, d.result.Scale)
	if !fits || !z.Fits(d.result.Precision) {
		kernel.Fail(c, i, d.op.overflow)
	}
	return z
}

var exactOperations = [...]func(x decimal.Int128, xScale int, y decimal.Int128, yScale, scale int) (decimal.Int128, bool){
	add: decimal.Add, subtract: decimal.Sub, multiply: decimal.Mul, divide: decimal.Div,
	quotient: func(x decimal.Int128, xScale int, y decimal.Int128, yScale, _ int) (decimal.Int128, bool) {
		whole, _, fits := decimal.QuoRem(x, xScale, y, yScale)
		return whole, fits
	},
	remainder: func(x decimal.Int128, xScale int, y decimal.Int128, yScale, _ int) (decimal.Int128, bool) {
		_, rest, _ := decimal.QuoRem(x, xScale, y, yScale)
		return rest, true
	},
	positiveRemainder: func(x decimal.Int128, xScale int, y decimal.Int128, yScale, scale int) (decimal.Int128, bool) {
		_, rest, _ := decimal.QuoRem(x, xScale, y, yScale)
		if rest.Sign() < 0 && y.Sign() > 0 {
			return decimal.Add(rest, scale, y, yScale, scale)
		}
		return rest, true
	},
}

// loop returns the operation in 64 bits.
func (d *decimalOperation) loop() kernel.DecimalLoop {
	scale := max(d.left.Scale, d.right.Scale)
	var loop kernel.DecimalLoop
	switch d.op {
	case add, subtract:
		loop = d.sum()
	case multiply:
		loop, scale = checkedProducts[int64], d.left.Scale+d.right.Scale
		if d.left.Precision+d.right.Precision <= types.MaxShortPrecision {
			loop = products[int64]
		}
	case divide:
		return scaledRatios(d.result.Scale - d.left.Scale + d.right.Scale)
	case remainder:
		loop = d.aligning(remainders[int64])
	default:
		loop = d.aligning(positiveRemainders[int64])
	}
	if loop == nil || scale == d.result.Scale {
		return loop
	}
	return func(x, y, out []int64) bool {
		return loop(x, y, out) && kernel.Rescale(out, out, d.result.Scale-scale, decimal.HalfUp)
	}
}

func (d *decimalOperation) sum() kernel.DecimalLoop {
	shift := d.right.Scale - d.left.Scale
	switch {
	case shift == 0 && d.op == add:
		return checkedSums[int64]
	case shift == 0:
		return checkedDifferences[int64]
	case max(shift, -shift) > types.MaxShortPrecision:
		return nil
	}
	xUnit, yUnit := decimal.Pow10Int64(max(shift, 0)), decimal.Pow10Int64(max(-shift, 0))
	xLimit, yLimit, short := 1<<61/xUnit, 1<<61/yUnit, !d.result.IsLongDecimal()
	if d.op == subtract {
		yUnit = -yUnit
	}
	return func(x, y, out []int64) bool {
		x, y = x[:len(out)], y[:len(out)]
		for i := range out {
			out[i] = x[i]*xUnit + y[i]*yUnit
		}
		return short || kernel.Within(x, xLimit) && kernel.Within(y, yLimit)
	}
}

func (d *decimalOperation) isLongAtResultScale(t *types.Type) bool {
	return t.IsLongDecimal() && t.Scale == d.result.Scale
}

// longSums adds or subtracts in 128 bits. A sum that wraps around still has more than 38 digits.
func (d *decimalOperation) longSums(x, y, out []decimal.Int128) bool {
	x, y = x[:len(out)], y[:len(out)]
	limit, negate, large := decimal.Pow10(types.MaxPrecision).Hi, d.op == subtract, uint8(0)
	for i, term := range y {
		if negate {
			term = term.Neg()
		}
		total := x[i].Add(term)
		out[i] = total
		large |= kernel.Bit(total.Hi^total.Hi>>63 >= limit)
	}
	return large == 0
}

// aligning brings the operands of a division to one scale, with the result's room as scratch.
func (d *decimalOperation) aligning(loop kernel.DecimalLoop) kernel.DecimalLoop {
	shift := d.right.Scale - d.left.Scale
	return func(x, y, out []int64) bool {
		if shift >= 0 {
			return kernel.Rescale(x, out, shift, decimal.Down) && loop(out, y, out)
		}
		if d.op == positiveRemainder { // it reads the divisor again after writing
			return false
		}
		return kernel.Rescale(y, out, -shift, decimal.Down) && loop(x, out, out)
	}
}

// scaledRatios returns the loop for x × 10^shift / y, rounded half up.
func scaledRatios(shift int) kernel.DecimalLoop {
	if shift < 0 || shift > types.MaxShortPrecision {
		return nil
	}
	unit := uint64(decimal.Pow10Int64(shift))
	return func(x, y, out []int64) bool {
		x, y = x[:len(out)], y[:len(out)]
		for i := range out {
			hi, lo := bits.Mul64(magnitude(x[i]), unit)
			divisor := magnitude(y[i])
			if hi >= divisor {
				return false
			}
			whole, rest := bits.Div64(hi, lo, divisor)
			if whole >= math.MaxInt64 {
				return false
			}
			sign := (x[i] ^ y[i]) >> 63
			out[i] = (int64(whole) + int64(kernel.Bit(rest >= divisor-rest))) ^ sign - sign
		}
		return true
	}
}

// longRatios divides values of 64 bits straight into 128.
func (d *decimalOperation) longRatios(x, y []int64, out []decimal.Int128) bool {
	return decimal.DivAll(x, y, out, d.result.Scale-d.left.Scale+d.right.Scale, d.result.Precision)
}

// longProduct multiplies straight into 128 bits, which hold any product of two values of 64.
func (d *decimalOperation) longProduct(left, right types.Layout) expr.Impl {
	switch {
	case left == types.LayoutInt32 && right == types.LayoutInt64:
		return kernel.Binary(longProducts[int32, int64], nil)
	case left == types.LayoutInt64 && right == types.LayoutInt32:
		return kernel.Binary(longProducts[int64, int32], nil)
	}
	return kernel.FromDecimals(longProducts[int64, int64], d.exact)
}

func longProducts[A, B vector.Signed](x []A, y []B, out []decimal.Int128) bool {
	x, y = x[:len(out)], y[:len(out)]
	for i := range out {
		out[i] = decimal.Mul64(int64(x[i]), int64(y[i]))
	}
	return true
}
