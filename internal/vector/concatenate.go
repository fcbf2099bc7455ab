package vector

import (
	"slices"

	"github.com/nestql/nestql/internal/types"
)

// The parts in this file are vectors of one type that were filled by appending. A nil one is a pruned field.

// Children returns one child of each part.
func Children(parts []*Vector, field int) []*Vector {
	children := make([]*Vector, len(parts))
	for k, part := range parts {
		if part != nil {
			children[k] = part.Children[field]
		}
	}
	return children
}

func isPruned(parts []*Vector) bool {
	return !slices.ContainsFunc(parts, func(part *Vector) bool { return part != nil })
}

// MakeRoom readies an empty vector for about a share of the rows of parts, so that it seldom has to grow.
func (v *Vector) MakeRoom(parts []*Vector, share float64) {
	const spare = 1.05
	v.makeOwnRoom(parts, min(share*spare, 1))
	for i := range v.Children {
		if children := Children(parts, i); !isPruned(children) {
			v.Grown(i).MakeRoom(children, share)
		}
	}
}

func (v *Vector) makeOwnRoom(parts []*Vector, share float64) {
	var rows, codes, text int
	for _, part := range parts {
		if part != nil {
			rows, codes, text = rows+part.Len, codes+len(part.Codes), text+len(part.Bytes)
		}
	}
	of := func(n int) int { return min(int(share*float64(n)), MaxLen) }
	if codes == rows {
		v.Codes = Grow(v.arena, v.Codes, of(rows))
		return
	}
	if v.Data = Grow(v.arena, v.Data, of(rows)*v.Type.Width()); text > 0 {
		v.Bytes = Grow(v.arena, v.Bytes, of(text)+shortText)
	}
}

// Concatenate returns the vector that has all the rows of parts, once the steps that it adds have run. Those may
// run at once, and each frees what it has copied, so the parts are then worthless.
func Concatenate(t *types.Type, parts []*Vector, steps []func(scratch *Arena)) (*Vector, []func(scratch *Arena)) {
	v := New(nil, t, 0)
	if t.Kind == types.KindStruct {
		for i, field := range t.Fields {
			if children := Children(parts, i); !isPruned(children) {
				for k, part := range parts {
					children[k] = part.Grown(i)
				}
				v.Children[i], steps = Concatenate(field.Type, children, steps)
			}
		}
	} else if t.IsList() {
		for i, field := range t.Fields {
			v.Children[i], steps = Concatenate(field.Type, Children(parts, i), steps)
		}
	}
	return v, append(steps, func(scratch *Arena) { v.concatenateOwn(scratch, parts) })
}

// concatenateOwn leaves the children to their own steps.
func (v *Vector) concatenateOwn(scratch *Arena, parts []*Vector) {
	v.makeOwnRoom(parts, 1)
	elements := 0
	for _, part := range parts {
		if scratch.Reset(); part.Dict != nil || v.Dict != nil {
			v.AppendCoded(scratch, part, AllRows(part.Len), KeepLasting{})
		} else {
			first, shift := v.Len, len(v.Bytes)
			if v.Type.IsList() {
				shift, elements = elements, elements+part.Children[0].Len
			}
			CheckLen(max(first+part.Len, len(v.Bytes)+len(part.Bytes), elements))
			v.Len, v.Data = first+part.Len, append(v.Data, part.Data...)
			v.Bytes = append(Grow(nil, v.Bytes, len(part.Bytes)), part.Bytes...)
			v.appendValidity(first, part.Valid)
			if shift > 0 {
				spans := v.Spans()[first:]
				for k := range spans {
					spans[k].Start += int32(shift)
				}
			}
		}
		part.Data, part.Bytes, part.Codes = nil, nil, nil
	}
}
