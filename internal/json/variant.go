package json

import (
	"errors"

	"github.com/nestql/nestql/internal/decimal"
	"github.com/nestql/nestql/internal/json/scan"
	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/variant"
	"github.com/nestql/nestql/internal/vector"
)

// ErrRepeatedKey is why valid JSON may have no variant.
var ErrRepeatedKey = errors.New("an object has a key twice")

// VariantReader turns JSON values into variants. It serves one goroutine.
type VariantReader struct {
	scanner *scan.Scanner
	builder variant.Builder
	repeats bool
	hashes  []uint64 // of the keys of the objects that ReadPart is within
}

// Read returns the variant of the value at p, which lies within depth objects and arrays, and the position
// after it. The variant lasts until the next Read, and is nil for bad syntax or ErrRepeatedKey.
func (r *VariantReader) Read(s *scan.Scanner, p, depth int) (encoded []byte, end int) {
	return r.read(s, p, depth, nil)
}

func (r *VariantReader) read(s *scan.Scanner, p, depth int, wanted *Wanted) (encoded []byte, end int) {
	r.scanner, r.repeats, r.hashes = s, false, r.hashes[:0]
	r.builder.Reset()
	if end = r.value(p, depth, wanted); end == scan.Failed || r.repeats {
		return nil, end
	}
	return r.builder.Finish(), end
}

func (r *VariantReader) value(p, depth int, wanted *Wanted) int {
	s, b := r.scanner, &r.builder
	switch first := s.At(p); {
	case s.IsString(p):
		text, end := s.String(p)
		b.String(text)
		return end
	case first == '{' && wanted != nil && wanted.each == nil:
		c := b.Open()
		p = r.members(p, depth, wanted.members)
		b.CloseObject(c) // members has looked for repeats
		return p
	case (first == '{' || first == '[') && wanted != nil:
		return r.container(p, depth, wanted.each)
	case first == '{' || first == '[':
		return r.container(p, depth, nil)
	case first == 't' || first == 'f':
		b.Bool(first == 't')
		return s.Literal(p)
	case first == 'n':
		b.Null()
		return s.Literal(p)
	}
	return r.number(p)
}

func (r *VariantReader) container(p, depth int, each *Wanted) int {
	s, b := r.scanner, &r.builder
	closer, c := s.At(p)+']'-'[', b.Open()
	p, more := s.Open(p, depth)
	for ; more; p, more = s.Next(p, closer) {
		if closer == '}' {
			var key []byte
			key, p = s.Key(p)
			b.Key(vector.AsString(key))
		} else {
			b.Element()
		}
		p = r.value(p, depth+1, each)
	}
	if closer == ']' {
		b.CloseArray(c)
	} else if _, ok := b.CloseObject(c); !ok {
		r.repeats = true
	}
	return p
}

// number keeps every digit, unless the number has an exponent or too many of them.
func (r *VariantReader) number(p int) int {
	s, b := r.scanner, &r.builder
	x, end, fits := s.Int(p)
	if fits || end == scan.Failed {
		b.Int(x)
		return end
	}
	if text := s.Text()[p:end]; isPlainNumber(text) {
		if unscaled, _, scale, err := decimal.ParseExact(vector.AsString(text)); err == nil {
			b.Decimal(unscaled, scale)
			return end
		}
	}
	rounded, _ := s.Float(p, 64)
	b.Double(rounded)
	return end
}

func isPlainNumber(text []byte) bool {
	for _, c := range text {
		if c > '9' {
			return false
		}
	}
	return true
}

func (d *Decoder) variant(c *column, row, p, depth int) (end int, fits bool) {
	encoded, end := d.variants.Read(&d.Scanner, p, depth)
	if encoded != nil {
		c.putText(d.arena, row, encoded)
	}
	return end, d.note(c, encoded != nil)
}

// wholeRecord reads a record into the field that the option singleVariantColumn names.
func (d *Decoder) wholeRecord(row, p int) int {
	d.root.valid.Set(row)
	c := d.root.children[d.root.t.FieldIndex(d.options.SingleVariant)]
	if c == nil {
		return d.Scanner.Skip(p, 0)
	}
	end, _ := d.variant(c, row, p, 0)
	return end
}

// SingleVariantSchema returns the schema that the option singleVariantColumn stands for.
func (o *Options) SingleVariantSchema() *types.Type {
	return types.Struct(types.Field{Name: o.SingleVariant, Type: types.Variant, Nullable: true})
}

// CheckSchema returns an error if t does not suit the option singleVariantColumn.
func (o *Options) CheckSchema(t *types.Type) error {
	if o.SingleVariant == "" || t.Kind != types.KindStruct {
		return nil
	}
	at, others := t.FieldIndex(o.SingleVariant), len(t.Fields)-1
	if t.FieldIndex(o.CorruptColumn) >= 0 {
		others--
	}
	if at < 0 || others > 0 || t.Fields[at].Type.Kind != types.KindVariant {
		return sqlerr.Class("INVALID_SINGLE_VARIANT_COLUMN").New(
			"With the option singleVariantColumn the schema must be `%s` VARIANT, and at most a corrupt-record column.", sqlerr.Clip(o.SingleVariant))
	}
	return nil
}
