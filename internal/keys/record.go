package keys

import (
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// record indexes a struct as the key of its fields.
type record struct {
	t      *types.Type
	fields Index
	// A NULL struct is not one of NULL fields. It takes the next number, and later keys have one more than in fields.
	null int32
}

// leaves counts the values of a key that are not structs.
func leaves(ts []*types.Type) (n int) {
	for _, t := range ts {
		if t.Kind == types.KindStruct {
			n += leaves(t.FieldTypes())
		} else {
			n++
		}
	}
	return n
}

func fieldsOf(a *vector.Arena, v *vector.Vector) []*vector.Vector {
	fields := a.Vectors(len(v.Type.Fields))
	for i := range fields {
		fields[i] = v.Field(a, i)
	}
	return fields
}

func (r *record) Add(a *vector.Arena, cols []*vector.Vector, rows vector.Rows, ids []int32) {
	present := cols[0].Valid.Select(a, rows)
	r.fields.Add(a, fieldsOf(a, cols[0]), present, ids)
	if len(present) < len(rows) && r.null == Absent {
		r.null = int32(r.fields.Len())
	}
	r.renumber(present, cols[0].Valid.Reject(a, rows), ids)
}

func (r *record) Find(a *vector.Arena, cols []*vector.Vector, rows vector.Rows, ids []int32) {
	present := cols[0].Valid.Select(a, rows)
	r.fields.Find(a, fieldsOf(a, cols[0]), present, ids)
	r.renumber(present, cols[0].Valid.Reject(a, rows), ids)
}

func (r *record) renumber(present, nulls vector.Rows, ids []int32) {
	if r.null != Absent {
		for _, i := range present {
			ids[i] -= (r.null - 1 - ids[i]) >> 31
		}
	}
	for _, i := range nulls {
		ids[i] = r.null
	}
}

func (r *record) Keys(a *vector.Arena, ids []int32, cols []*vector.Vector) []*vector.Vector {
	if r.fields.Len() == 0 {
		return append(cols, vector.Nulls(a, r.t, len(ids)))
	}
	v, inner := vector.New(a, r.t, len(ids)), vector.Uninit[int32](a, len(ids))
	for k, id := range ids {
		switch inner[k] = id; {
		case id == r.null:
			inner[k] = 0
			v.SetNull(k)
		case id > r.null && r.null != Absent:
			inner[k]--
		}
	}
	copy(v.Children, r.fields.Keys(a, inner, nil))
	return append(cols, v)
}

func (r *record) Clear() {
	r.fields.Clear()
	r.null = Absent
}

func (r *record) Len() int {
	if r.null == Absent {
		return r.fields.Len()
	}
	return r.fields.Len() + 1
}

func (r *record) Fork() Index { return &record{r.t, r.fields.Fork(), r.null} }
func (r *record) Size() int64 { return r.fields.Size() }
