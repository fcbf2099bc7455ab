package vector

import "slices"

// Coder lets a copy hold text as codes of a dictionary that outlasts it.
type Coder interface {
	// Child returns the coder of a struct's field, or of the elements of an array or map.
	Child(field int) Coder
	// Recode rewrites codes of dict as codes of the Lasting dictionary that it returns, or else returns nil.
	// Flat text has a nil dict. Of two dictionaries that one copy is given, the longer starts with the shorter.
	Recode(a *Arena, dict *Vector, codes []int32) *Vector
}

func coderOf(c Coder, field int) Coder {
	if c == nil {
		return nil
	}
	return c.Child(field)
}

// Lasting returns the rows that v has now as a dictionary that copies may share. v is text on the heap, with no
// NULL, and from now on is only appended to.
func (v *Vector) Lasting() *Vector {
	dict := &Vector{Type: v.Type, Len: v.Len, Data: slices.Clip(v.Data), Bytes: slices.Clip(v.Bytes), ID: NewID()}
	dict.lasting = dict
	return dict
}

// KeepLasting is the Coder that keeps the codes of Lasting dictionaries, and has no others.
type KeepLasting struct{}

// Child implements Coder.
func (k KeepLasting) Child(int) Coder { return k }

// Recode implements Coder.
func (KeepLasting) Recode(_ *Arena, dict *Vector, _ []int32) *Vector {
	if dict == nil || dict.lasting != dict {
		return nil
	}
	return dict
}

// Keep returns a copy on the heap of the rows of b that count. It shares only Lasting dictionaries with b.
func (b Batch) Keep(scratch *Arena) Batch {
	cols := make([]*Vector, len(b.Cols))
	for i, col := range b.Cols {
		cols[i] = New(nil, col.Type, 0)
	}
	return NewBatch(0, cols...).AppendCoded(scratch, b, KeepLasting{})
}

// AppendCoded returns b with a copy of the rows of src that count. The children of c, if not nil, are by column.
func (b Batch) AppendCoded(scratch *Arena, src Batch, c Coder) Batch {
	for i, col := range b.Cols {
		col.AppendCoded(scratch, src.Cols[i], src.Rows, coderOf(c, i))
	}
	return NewBatch(b.Len+len(src.Rows), b.Cols...)
}

// appendCodes reports whether it could append rows of text as codes. If not, it leaves v flat.
func (v *Vector) appendCodes(scratch *Arena, src *Vector, from []int32, valid Bitmap, c Coder) bool {
	first, n := v.Len, len(from)
	if first > 0 && v.Dict == nil {
		return false
	}
	if v.Dict != nil && valid.Count(n) == 0 {
		v.Extend(n)
		v.appendValidity(first, valid)
		return true
	}
	var codes []int32
	if src.Dict != nil {
		codes = Pick(scratch, src.Codes, from)
	}
	dict := c.Recode(scratch, src.Dict, codes)
	if dict == nil {
		v.spellOut(scratch)
		return false
	}
	if v.Dict == nil || v.Dict.Len < dict.Len {
		v.Dict = dict
	}
	v.Codes, v.Len = append(Grow(v.arena, v.Codes, n), codes...), first+n
	v.appendValidity(first, valid)
	return true
}

// spellOut replaces the codes that were appended to v, if any, by their text.
func (v *Vector) spellOut(scratch *Arena) {
	if v.Dict != nil {
		coded := *v
		v.Len, v.Valid, v.Dict, v.Codes = 0, nil, nil, nil
		v.Append(scratch, &coded, AllRows(coded.Len))
	}
}
