package types

import "slices"

// IsIntegral reports whether t is one of the four integer types.
func (t *Type) IsIntegral() bool { return t.Kind >= KindTinyInt && t.Kind <= KindBigInt }

// IsFloating reports whether t is FLOAT or DOUBLE.
func (t *Type) IsFloating() bool { return t.Kind == KindFloat || t.Kind == KindDouble }

// IsNumeric reports whether t is an integer, decimal or floating type.
func (t *Type) IsNumeric() bool { return t.Kind >= KindTinyInt && t.Kind <= KindDouble }

// IsLongDecimal reports whether t is a decimal held in 128 bits.
func (t *Type) IsLongDecimal() bool { return t.Kind == KindDecimal && t.Precision > MaxShortPrecision }

// IsDatetime reports whether t is DATE or one of the timestamps.
func (t *Type) IsDatetime() bool { return t.Kind >= KindDate && t.Kind <= KindTimestamp }

// IsANSIInterval reports whether t is a year-month or day-time interval.
func (t *Type) IsANSIInterval() bool { return t.Kind == KindYearMonth || t.Kind == KindDayTime }

// IsNested reports whether t is an array, map or struct.
func (t *Type) IsNested() bool { return t.Kind >= KindArray }

// VariesInSize reports whether a value of t may take more than its Width: it is text, or has parts.
func (t *Type) VariesInSize() bool { return t.IsBytes() || t.IsNested() }

// IsList reports whether t is an array or a map, whose values are runs of child rows.
func (t *Type) IsList() bool { return t.Kind == KindArray || t.Kind == KindMap }

// IsBytes reports whether t's values are runs of bytes.
func (t *Type) IsBytes() bool {
	return t.Kind == KindString || t.Kind == KindBinary || t.Kind == KindVariant
}

// Contains reports whether t or any type within it matches.
func (t *Type) Contains(matches func(*Type) bool) bool {
	return matches(t) || slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Type.Contains(matches) })
}

// Holds reports whether t or any type within it is of the given kind.
func (t *Type) Holds(kind Kind) bool {
	return t.Contains(func(t *Type) bool { return t.Kind == kind })
}

// Orderable reports whether Spark sorts and compares values of t.
func (t *Type) Orderable() bool {
	return !t.Contains(func(t *Type) bool {
		return t.Kind == KindMap || t.Kind == KindVariant || t.Kind == KindCalendarInterval
	})
}

// HoldsCollated reports whether t is or holds a string that can equal one with other bytes.
func (t *Type) HoldsCollated() bool {
	return t.Contains(func(t *Type) bool { return t.Collation != UTF8Binary })
}

// FieldTypes returns the types of t's Fields.
func (t *Type) FieldTypes() []*Type {
	ts := make([]*Type, len(t.Fields))
	for i, field := range t.Fields {
		ts[i] = field.Type
	}
	return ts
}

// Layout is the Go type that a vector holds for each row.
type Layout uint8

// The layouts.
const (
	LayoutBool Layout = iota
	LayoutInt8
	LayoutInt16
	LayoutInt32
	LayoutInt64
	LayoutInt128
	LayoutFloat32
	LayoutFloat64
	LayoutInterval
	LayoutBytes
	LayoutList
	LayoutStruct
)

var layouts = [...]Layout{
	KindVoid: LayoutBool, KindBoolean: LayoutBool, KindTinyInt: LayoutInt8, KindSmallInt: LayoutInt16,
	KindInt: LayoutInt32, KindBigInt: LayoutInt64, KindDecimal: LayoutInt64, KindFloat: LayoutFloat32,
	KindDouble: LayoutFloat64, KindString: LayoutBytes, KindBinary: LayoutBytes, KindDate: LayoutInt32,
	KindTimestampNTZ: LayoutInt64, KindTimestamp: LayoutInt64, KindTime: LayoutInt64, KindYearMonth: LayoutInt32,
	KindDayTime: LayoutInt64, KindCalendarInterval: LayoutInterval, KindVariant: LayoutBytes,
	KindArray: LayoutList, KindMap: LayoutList, KindStruct: LayoutStruct,
}

var widths = [...]int{
	LayoutBool: 1, LayoutInt8: 1, LayoutInt16: 2, LayoutInt32: 4, LayoutInt64: 8, LayoutInt128: 16,
	LayoutFloat32: 4, LayoutFloat64: 8, LayoutInterval: 16, LayoutBytes: 8, LayoutList: 8, LayoutStruct: 0,
}

// Layout returns how a vector holds values of t.
func (t *Type) Layout() Layout {
	if t.IsLongDecimal() {
		return LayoutInt128
	}
	return layouts[t.Kind]
}

// Width returns the bytes that a flat vector of t holds for each row, without children or text.
func (t *Type) Width() int { return widths[t.Layout()] }

// Equal reports whether t and u are the same but for nullability and comments.
func (t *Type) Equal(u *Type) bool {
	return t == u || t.sameParameters(u) && slices.EqualFunc(t.Fields, u.Fields, func(a, b Field) bool {
		return a.Name == b.Name && a.Type.Equal(b.Type)
	})
}

// Identical reports whether t and u are the same, nullability included.
func (t *Type) Identical(u *Type) bool {
	return t == u || t.sameParameters(u) && slices.EqualFunc(t.Fields, u.Fields, func(a, b Field) bool {
		return a.Name == b.Name && a.Nullable == b.Nullable && a.Type.Identical(b.Type)
	})
}

// SameShape reports whether t and u are the same but for field names and nullability.
func (t *Type) SameShape(u *Type) bool {
	return t == u || t.sameParameters(u) && slices.EqualFunc(t.Fields, u.Fields, func(a, b Field) bool {
		return a.Type.SameShape(b.Type)
	})
}

func (t *Type) sameParameters(u *Type) bool {
	return t.Kind == u.Kind && t.Precision == u.Precision && t.Scale == u.Scale && t.Length == u.Length &&
		t.Padded == u.Padded && t.Collation == u.Collation && t.From == u.From && t.To == u.To
}
