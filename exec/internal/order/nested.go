package order

import (
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// term is a column of a key that is encoded on its own. Of a struct, only whether it is NULL counts.
type term struct {
	values *vector.Vector
	Key    // whose Column is the key's place in the order
}

// appendTerms appends what orders v: a struct sorts as its fields do, with NULL as the least value of each.
func appendTerms(a *vector.Arena, terms []term, v *vector.Vector, key Key) []term {
	if !v.Type.IsBytes() {
		v = v.Flat(a)
	}
	terms = append(terms, term{v, key})
	if v.Type.Kind == types.KindStruct {
		key.NullsFirst = !key.Descending
		for field := range v.Type.Fields {
			terms = appendTerms(a, terms, v.Field(a, field), key)
		}
	}
	return terms
}

// arraysAsBytes returns binary values that sort as a flat vector of arrays does: each element is its codes,
// in a fixed width. It returns nil for long arrays, most of whose elements a comparison never reaches.
func arraysAsBytes(a *vector.Arena, v *vector.Vector) *vector.Vector {
	const meanLength = 16
	total := 0
	for _, i := range v.Valid.Select(a, vector.AllRows(v.Len)) {
		total += int(v.Span(int(i)).Len)
	}
	if total == 0 || total > meanLength*v.Len || v.Children[0] == nil {
		return nil
	}
	e := v.Elements(a, vector.AllRows(v.Len))
	var codes []code
	for _, t := range appendTerms(a, nil, e.Children[0], Key{NullsFirst: true}) {
		codes = append(codes, t.encode(a)...)
	}
	width := 0
	for _, c := range codes {
		width += (c.bits + 7) / 8
	}
	if width = max(width, 1); total > vector.MaxLen/width { // equal elements still count toward the length
		return nil
	}
	texts, at := vector.Of(a, types.Binary, e.Spans...), 0
	texts.Bytes = vector.Alloc[byte](a, total*width)
	for _, c := range codes {
		for shift := (c.bits+7)&^7 - 8; shift >= 0; shift, at = shift-8, at+1 {
			for i := range total {
				texts.Bytes[i*width+at] = byte(c.at(uint64(i)) >> shift)
			}
		}
	}
	for i, s := range e.Spans {
		e.Spans[i] = vector.Span{Start: s.Start * int32(width), Len: s.Len * int32(width)}
	}
	return texts
}
