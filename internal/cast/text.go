package cast

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/nestql/nestql/internal/decimal"
	"github.com/nestql/nestql/internal/display"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/kernel"
	"github.com/nestql/nestql/internal/keys"
	"github.com/nestql/nestql/internal/numtext"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

func toString(o Options) expr.Impl {
	printer := display.In(o.Zone)
	printer.Scientific = o.Mode == Legacy
	return expr.Impl{Kernel: func(c *expr.Context) *vector.Vector {
		if t := c.Args[0].Type; t.IsIntegral() || t.Kind == types.KindDecimal && !t.IsLongDecimal() && (t.Scale <= 6 || !printer.Scientific) {
			return shortsToString(c, keys.Words(c.Arena, c.Args[0].Flat(c.Arena)), t.Scale)
		}
		out, buffer := c.New(), expr.State[[]byte](c)
		for _, i := range c.Rows {
			*buffer = printer.AppendCast((*buffer)[:0], c.Args[0], int(i))
			out.SetRaw(int(i), *buffer)
		}
		return out
	}}.Safe()
}

// shortsToString writes each number at the end of a slot of its own.
func shortsToString(c *expr.Context, unscaled []int64, scale int) *vector.Vector {
	out := c.New()
	vector.CheckLen(len(c.Rows) * decimal.ShortTextBytes)
	out.Bytes = vector.Uninit[byte](c.Arena, len(c.Rows)*decimal.ShortTextBytes)
	spans := out.Spans()
	for k, i := range c.Rows {
		slot := k * decimal.ShortTextBytes
		start := decimal.PutShort((*[decimal.ShortTextBytes]byte)(out.Bytes[slot:]), unscaled[i], scale)
		spans[i] = vector.Span{Start: int32(slot + start), Len: int32(decimal.ShortTextBytes - start)}
	}
	return out
}

// toBoundedString stores a CHAR or VARCHAR, from which only trailing spaces may be cut.
func toBoundedString(from, to *types.Type, o Options) (conversion, error) {
	text, err := convert(from, withoutLength(to), o)
	return conversion{to: to, Impl: expr.Impl{AddsNoNulls: text.AddsNoNulls, Kernel: func(c *expr.Context) *vector.Vector {
		in := text.Kernel(c)
		if c.Err() != nil {
			return nil
		}
		in, out := in.Flat(c.Arena), c.New()
		out.Valid = in.Valid
		for _, i := range in.Valid.Select(c.Arena, c.Rows) {
			s := in.Str(int(i))
			room := to.Length - utf8.RuneCountInString(s)
			switch {
			case len(strings.TrimRight(s, " ")) > len(s)+room:
				return c.Abort(exceedsLength.New("The string '%s' is too long for %s.", quoted(c, int(i)), to.SQL()))
			case room > 0 && !to.Padded:
				room = 0
			}
			stored := out.Reserve(int(i), len(s)+room)
			for k := copy(stored, s); k < len(stored); k++ {
				stored[k] = ' '
			}
		}
		return out
	}}}, err
}

func fromString(to *types.Type, o Options) expr.Impl {
	switch to.Kind {
	case types.KindBoolean:
		return parsing(ParseBoolean, invalidInput)
	case types.KindTinyInt:
		return parsingInteger[int8](o)
	case types.KindSmallInt:
		return parsingInteger[int16](o)
	case types.KindInt:
		return parsingInteger[int32](o)
	case types.KindBigInt:
		return parsingInteger[int64](o)
	case types.KindFloat:
		return parsingFloat[float32](32)
	case types.KindDouble:
		return parsingFloat[float64](64)
	}
	return parsingDecimal(to, o)
}

// parsing makes a kernel of a function that reads a string. describe makes the error where it cannot.
func parsing[R any](parse func(string) (R, bool), describe func(*expr.Context, int) error) expr.Impl {
	return expr.Impl{AddsNoNulls: true, Kernel: func(c *expr.Context) *vector.Vector {
		in, out := c.Args[0], c.New()
		values := vector.Values[R](out)
		for _, i := range c.Rows {
			var ok bool
			if values[i], ok = parse(in.Str(int(i))); !ok {
				kernel.Fail(c, i, describe)
			}
		}
		return out
	}}
}

// ParseBoolean reads the words that a cast to BOOLEAN does.
func ParseBoolean(s string) (value, ok bool) {
	s = numtext.TrimAll(s)
	for i, word := range [...]string{"true", "false", "t", "f", "yes", "no", "y", "n", "1", "0"} {
		if len(s) == len(word) && strings.EqualFold(s, word) {
			return i%2 == 0, true
		}
	}
	return false, false
}

func parsingInteger[R vector.Signed](o Options) expr.Impl {
	return parsing(func(s string) (R, bool) {
		n, ok := numtext.ParseInt(s, o.Mode == Legacy)
		return R(n), ok && int64(R(n)) == n
	}, invalidInput)
}

func parsingFloat[R vector.Floating](bitSize int) expr.Impl {
	return parsing(func(s string) (R, bool) {
		x, ok := numtext.ParseFloat(s, bitSize)
		return R(x), ok
	}, invalidInput)
}

func parsingDecimal(to *types.Type, o Options) expr.Impl {
	parse := func(s string) (decimal.Int128, error) { return decimal.Parse(numtext.Trim(s), to.Precision, to.Scale) }
	describe := func(c *expr.Context, i int) error {
		switch _, err := parse(c.Args[0].Str(i)); {
		case errors.Is(err, decimal.ErrSyntax):
			return invalidInput(c, i)
		case errors.Is(err, decimal.ErrTooLarge):
			return outOfSupportedRange.New("The number %s has %w.", quoted(c, i), err).WithHint(tryHint)
		}
		return o.overflow(c, i)
	}
	if to.IsLongDecimal() {
		return parsing(func(s string) (decimal.Int128, bool) {
			x, err := parse(s)
			return x, err == nil
		}, describe)
	}
	return parsing(func(s string) (int64, bool) {
		x, err := parse(s)
		return x.Int64(), err == nil
	}, describe)
}
