package csv

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/nestql/nestql/internal/datetime"
	"github.com/nestql/nestql/internal/decimal"
	"github.com/nestql/nestql/internal/numtext"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// Converter writes a field into a row of a flat vector, and reports whether it is a value of that type.
type Converter func(v *vector.Vector, row int, text string) bool

// Parsing makes a Converter of a function whose result is the Go type of the vector's layout.
func Parsing[T any](parse func(string) (T, bool)) Converter {
	return func(v *vector.Vector, row int, text string) (ok bool) {
		vector.Values[T](v)[row], ok = parse(text)
		return ok
	}
}

// Converter returns Spark's converter to a type, or nil if CSV cannot hold it.
func (o *Options) Converter(t *types.Type) Converter {
	switch t.Kind {
	case types.KindString:
		return putString
	case types.KindBinary:
		return putBytes
	case types.KindBoolean:
		return Parsing(ParseBoolean)
	case types.KindTinyInt:
		return putInteger[int8]
	case types.KindSmallInt:
		return putInteger[int16]
	case types.KindInt:
		return putInteger[int32]
	case types.KindBigInt:
		return putInteger[int64]
	case types.KindFloat:
		return Parsing(func(text string) (float32, bool) {
			x, ok := o.parseFloat(text, 32)
			return float32(x), ok
		})
	case types.KindDouble:
		return Parsing(func(text string) (float64, bool) { return o.parseFloat(text, 64) })
	case types.KindDecimal:
		return putDecimal
	case types.KindDate:
		return Parsing(o.Times.ParseDate)
	case types.KindTimestamp:
		return Parsing(o.Times.ParseTimestamp)
	case types.KindTimestampNTZ:
		return Parsing(o.Times.ParseTimestampNTZ)
	case types.KindTime:
		return Parsing(datetime.ParseTime)
	case types.KindYearMonth:
		return putInterval[int32]
	case types.KindDayTime:
		return putInterval[int64]
	}
	return nil
}

func putBytes(v *vector.Vector, row int, text string) bool {
	v.SetStr(row, text)
	return true
}

func putString(v *vector.Vector, row int, text string) bool { return putBytes(v, row, Mend(text)) }

// Mend replaces what is not UTF-8 by U+FFFD.
func Mend(text string) string {
	if !utf8.ValidString(text) {
		text, _ = unicode.UTF8.NewDecoder().String(text) // it replaces, and does not fail
	}
	return text
}

// ParseBoolean reads true or false, in any letter case.
func ParseBoolean(text string) (value, ok bool) {
	if text == "true" || text == "false" {
		return text == "true", true
	}
	value = strings.EqualFold(text, "true")
	return value, value || strings.EqualFold(text, "false")
}

func putInteger[T vector.Signed](v *vector.Vector, row int, text string) bool {
	x, ok := parseInteger(text)
	vector.Values[T](v)[row] = T(x)
	return ok && int64(T(x)) == x
}

// parseInteger reads a sign and digits. Unlike strconv, it allocates nothing for text that is no number.
func parseInteger(text string) (x int64, ok bool) {
	digits, negative := numtext.CutSign(text)
	for i := range len(digits) {
		digit := digits[i] - '0'
		if digit > 9 {
			return 0, false
		}
		x = x*10 + int64(digit)
	}
	if len(digits) > types.MaxShortPrecision {
		x, err := strconv.ParseInt(text, 10, 64)
		return x, err == nil
	}
	if negative {
		x = -x
	}
	return x, digits != ""
}

func (o *Options) parseFloat(text string, bitSize int) (float64, bool) {
	switch text {
	case o.nan:
		text = "NaN"
	case o.positiveInf:
		text = "Infinity"
	case o.negativeInf:
		text = "-Infinity"
	}
	return numtext.ParseJavaFloat(text, bitSize)
}

func putDecimal(v *vector.Vector, row int, text string) bool {
	x, err := decimal.Parse(strings.ReplaceAll(text, ",", ""), v.Type.Precision, v.Type.Scale)
	v.SetUnscaled(row, x)
	return err == nil
}

func putInterval[T int32 | int64](v *vector.Vector, row int, text string) bool {
	x, err := datetime.ParseInterval(text, v.Type)
	vector.Values[T](v)[row] = T(x)
	return err == nil
}
