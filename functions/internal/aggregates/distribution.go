package aggregates

import (
	"math"
	"unsafe"

	"github.com/nestql/nestql/internal/cast"
	"github.com/nestql/nestql/internal/decimal"
	"github.com/nestql/nestql/internal/fn"
	"github.com/nestql/nestql/internal/kernel"
	"github.com/nestql/nestql/internal/radix"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// The aggregates of a distribution work on doubles, whatever the type of their values, as Spark's do.

// measurable lists the types whose values are points on a line.
const measurable = "NUMERIC|DATE|TIMESTAMP|TIMESTAMP_NTZ|YEAR_MONTH|DAY_TIME"

// doubles is present for a vector of any measurable type.
func doubles(a *vector.Arena, v *vector.Vector, rows vector.Rows) ([]float64, vector.Rows) {
	if v.Type.Kind == types.KindDouble {
		return present[float64](a, v, rows)
	}
	values, rows := vector.Uninit[float64](a, v.Len), v.Valid.Select(a, rows)
	for _, i := range rows {
		switch v.Type.Kind {
		case types.KindFloat:
			values[i] = float64(vector.At[float32](v, int(i)))
		case types.KindDecimal:
			values[i] = decimal.ToFloat64(v.Unscaled(int(i)), v.Type.Scale)
		default:
			values[i] = float64(v.Int(int(i)))
		}
	}
	return values, rows
}

// fromDoubles returns a vector of a measurable type. Whole numbers lose their fractions.
func fromDoubles(a *vector.Arena, t *types.Type, values []float64) *vector.Vector {
	if t.Kind == types.KindDouble {
		return vector.Of(a, t, values...)
	}
	out := vector.New(a, t, len(values))
	for i, x := range values {
		switch t.Kind {
		case types.KindFloat:
			vector.Values[float32](out)[i] = float32(x)
		case types.KindDecimal:
			unscaled, _ := decimal.FromFloat64(x, t.Scale)
			if out.SetUnscaled(i, unscaled); !unscaled.Fits(t.Precision) {
				out.SetUnscaled(i, decimal.Pow10(t.Precision).Sub(decimal.From64(1)).Mul(decimal.From64(int64(unscaled.Sign()))))
			}
		default:
			kernel.SetInt(out, i, cast.Saturate(x))
		}
	}
	return out
}

// orderedBits returns an integer that sorts as x does, with NaN last. fromOrderedBits undoes it.
func orderedBits(x float64) int64 {
	if math.IsNaN(x) {
		x = math.NaN()
	}
	return sortable(int64(math.Float64bits(x)))
}

func fromOrderedBits(word int64) float64 { return math.Float64frombits(uint64(sortable(word))) }

// sortBits sorts values that orderedBits gave.
func sortBits(a *vector.Arena, values []int64) {
	const sign = 1 << 63
	words := vector.Uninit[uint64](a, len(values))
	for i, x := range values {
		words[i] = uint64(x) ^ sign
	}
	radix.Sort(words, vector.Uninit[uint64](a, len(values)))
	for i, word := range words {
		values[i] = int64(word ^ sign)
	}
}

// lists is a growing list for each group. It gives an accumulator Grow and Size.
type lists[T any] struct {
	of       [][]T
	capacity int64 // of all the lists
}

func (l *lists[T]) Grow(n int) { l.of = append(l.of, make([][]T, n-len(l.of))...) }

func (l *lists[T]) Size() int64 {
	var zero T
	return int64(cap(l.of))*int64(unsafe.Sizeof(l.of)) + l.capacity*int64(unsafe.Sizeof(zero))
}

// set replaces a group's list.
func (l *lists[T]) set(group int32, list []T) {
	l.capacity += int64(cap(list) - cap(l.of[group]))
	l.of[group] = list
}

// add appends to a group's list. A long one doubles, where append would copy it four times as often.
func (l *lists[T]) add(group int32, item T) {
	if list := l.of[group]; len(list) == cap(list) && len(list) >= 256 {
		l.set(group, vector.Grow(nil, list, 1))
	}
	l.set(group, append(l.of[group], item))
}

// fractions are the places in a distribution that a call asks for.
type fractions struct {
	at     []float64
	result *types.Type // a measurable type, or an array of one
}

// bindFractions reads an argument that is a constant from 0 to 1, or an array of them, and sets the result's type.
func bindFractions(b *fn.Binding, arg int, value *types.Type) (fractions, error) {
	f, wanted := fractions{result: value}, types.Double
	if t := b.Type(arg); t.Kind == types.KindArray {
		if !t.Elem().IsNumeric() && t.Elem().Kind != types.KindVoid {
			return f, b.WrongType(arg, "DOUBLE or ARRAY<DOUBLE>")
		}
		f.result, wanted = types.Array(value, false), types.Array(types.Double, true)
	}
	if err := b.CastArg(arg, wanted); err != nil {
		return f, err
	}
	v, rows := b.Constant(arg), vector.Span{Len: 1}
	if !v.IsNull(0) && wanted.IsList() {
		v, rows = v.Children[0], v.Span(0)
	}
	for i := int(rows.Start); i < int(rows.End()); i++ {
		if v.IsNull(i) {
			return f, b.Mismatch("UNEXPECTED_NULL", "a percentage cannot be NULL")
		}
		if f.at = append(f.at, vector.At[float64](v, i)); !(f.at[len(f.at)-1] >= 0 && f.at[len(f.at)-1] <= 1) {
			return f, b.Mismatch("VALUE_OUT_OF_RANGE", "a percentage must be from 0 to 1, not %v", f.at[len(f.at)-1])
		}
	}
	b.Result = f.result
	return f, nil
}

// results returns the values of n groups. find writes those of the kth, or reports that it has none.
func (f fractions) results(a *vector.Arena, n int, find func(k int, values []float64) bool) *vector.Vector {
	width := len(f.at)
	vector.CheckLen(n * width)
	values, spans, valid := vector.Alloc[float64](a, n*width), vector.Uninit[vector.Span](a, n), vector.NewBitmap(a, n, true)
	for k := range n {
		spans[k] = vector.Span{Start: int32(k * width), Len: int32(width)}
		if width == 0 || !find(k, values[k*width:][:width]) {
			valid.Clear(k)
		}
	}
	if f.result.IsList() {
		return vector.OfSpans(a, f.result, spans, fromDoubles(a, f.result.Elem(), values)).Masked(a, valid)
	}
	return fromDoubles(a, f.result, values).Masked(a, valid)
}

// boundedConstant returns an argument that is a constant integer from least to 2^31 - 1.
func boundedConstant(b *fn.Binding, arg int, name string, least int64) (int, error) {
	v := b.Constant(arg)
	if v.IsNull(0) {
		return 0, b.Mismatch("UNEXPECTED_NULL", "`%s` cannot be NULL", name)
	}
	if n := v.Int(0); n < least || n > math.MaxInt32 {
		return 0, b.Mismatch("VALUE_OUT_OF_RANGE", "`%s` must be from %d to %d, not %d", name, least, math.MaxInt32, n)
	}
	return int(v.Int(0)), nil
}
