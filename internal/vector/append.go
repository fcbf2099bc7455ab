package vector

import "github.com/nestql/nestql/internal/types"

// Append adds a copy of the given rows of src to v, under the terms of Set.
func (v *Vector) Append(scratch *Arena, src *Vector, from []int32) {
	v.AppendCoded(scratch, src, from, nil)
}

// AppendCoded is Append, except that text at any level stays codes for as long as c, if not nil, has them.
func (v *Vector) AppendCoded(scratch *Arena, src *Vector, from []int32, c Coder) {
	first, n := v.Len, len(from)
	CheckLen(first + n)
	if src == nil {
		v.Extend(n)
		v.appendValidity(first, NewBitmap(scratch, n, false))
		return
	}
	if n == 0 {
		return
	}
	var valid Bitmap
	run := IsRun(from)
	if run {
		valid = src.Valid.Slice(scratch, int(from[0]), n)
	} else {
		valid = src.Valid.Gather(scratch, from)
	}
	if c != nil && v.Type.IsBytes() && v.appendCodes(scratch, src, from, valid, c) {
		return
	}
	if src.Dict != nil {
		src, from, run = src.Dict, Pick(scratch, src.Codes, from), false
	}
	if v.Type.Kind == types.KindStruct {
		v.appendFields(scratch, src, from, c)
	} else {
		v.appendData(scratch, src, from, run)
	}
	v.Len += n
	v.appendValidity(first, valid)
	if layout := v.Type.Layout(); layout == types.LayoutBytes || layout == types.LayoutList {
		spans := v.Spans()[first:]
		for _, k := range valid.Reject(scratch, AllRows(n)) {
			spans[k] = Span{}
		}
		v.adopt(scratch, spans, src, c)
	}
}

func (v *Vector) appendFields(scratch *Arena, src *Vector, from []int32, c Coder) {
	for i, child := range src.Children {
		if child != nil || v.Children[i] != nil {
			v.Grown(i).AppendCoded(scratch, child, from, coderOf(c, i))
		}
	}
}

func (v *Vector) appendData(scratch *Arena, src *Vector, from []int32, run bool) {
	width, end := v.Type.Width(), len(v.Data)
	v.Data = v.grow(scratch, v.Data, len(from)*width)[:end+len(from)*width]
	if run {
		copy(v.Data[end:], src.Data[int(from[0])*width:])
	} else {
		movers[width].gather(v.Data[end:], src, from)
	}
}

func (v *Vector) grow(scratch *Arena, buffer []byte, n int) []byte {
	if v.arena == nil {
		return GrowAhead(scratch, buffer, n)
	}
	return Grow(v.arena, buffer, n)
}

// appendValidity gives the rows from first on the bits of valid.
func (v *Vector) appendValidity(first int, valid Bitmap) {
	n := v.Len - first
	if v.Valid == nil {
		if valid.Count(n) == n {
			return
		}
		v.Valid = NewBitmap(v.arena, v.Len, true)
	}
	if more := words(v.Len) - len(v.Valid); more > 0 {
		v.Valid = Grow(v.arena, v.Valid, more)[:words(v.Len)]
	}
	if valid == nil || n == 0 {
		v.Valid.SetRange(first, first+n)
		return
	}
	out, shift := v.Valid[first>>6:words(v.Len)], uint(first)&63
	carry := out[0] & (1<<shift - 1)
	for w := range out {
		word := uint64(0)
		if w < len(valid) {
			word = valid[w]
		}
		out[w], carry = carry|word<<shift, word>>(64-shift)
	}
}

// adopt copies what spans point to in src to the end of v's own bytes or children, and repoints them.
func (v *Vector) adopt(scratch *Arena, spans []Span, src *Vector, c Coder) {
	total := 0
	for _, s := range spans {
		total += int(s.Len)
	}
	if v.Type.IsBytes() {
		v.adoptText(scratch, spans, src.Bytes, total)
		return
	}
	base := v.Children[0].Len
	CheckLen(base + total)
	const short = 4 // so many positions are written whatever the length, since a loop's end is a guess
	elements, at := Uninit[int32](scratch, total+short), 0
	for k, s := range spans {
		spans[k].Start = int32(base + at)
		head := (*[short]int32)(elements[at:])
		head[0], head[1], head[2], head[3] = s.Start, s.Start+1, s.Start+2, s.Start+3
		for e := int32(short); e < s.Len; e++ {
			elements[at+int(e)] = s.Start + e
		}
		at += int(s.Len)
	}
	for i, child := range v.Children {
		child.AppendCoded(scratch, src.Children[i], elements[:total], coderOf(c, i))
	}
}

// A copy of shortText bytes is two instructions, whatever the length of the text in them.
const shortText = 16

func (v *Vector) adoptText(scratch *Arena, spans []Span, in []byte, total int) {
	end := len(v.Bytes)
	CheckLen(end + total)
	text := v.grow(scratch, v.Bytes, total+shortText)[:end+total+shortText]
	for k, s := range spans {
		if start := int(s.Start); s.Len <= shortText && start+shortText <= len(in) {
			*(*[shortText]byte)(text[end:]) = [shortText]byte(in[start:])
		} else {
			copy(text[end:], in[start:s.End()])
		}
		spans[k].Start = int32(end)
		end += int(s.Len)
	}
	v.Bytes = text[:end]
}

// Copy returns the given rows of v in memory from a, flat at every level and owing nothing to v.
func (v *Vector) Copy(a, scratch *Arena, from []int32) *Vector {
	out := New(a, v.Type, 0)
	out.Append(scratch, v, from)
	return out
}

// Clone returns a lasting copy of v.
func (v *Vector) Clone() *Vector { return v.Copy(nil, nil, AllRows(v.Len)) }

// Copy returns the rows of b that count, as Vector.Copy does.
func (b Batch) Copy(a, scratch *Arena) Batch {
	cols := a.Vectors(len(b.Cols))
	for i, col := range b.Cols {
		cols[i] = col.Copy(a, scratch, b.Rows)
	}
	return NewBatch(len(b.Rows), cols...)
}

// Size returns the bytes that b's columns keep alive.
func (b Batch) Size() (size int64) {
	for _, col := range b.Cols {
		size += col.Size()
	}
	return size
}

// Gather returns a view whose row k is row from[k] of b.
func (b Batch) Gather(a *Arena, from []int32) Batch {
	cols := a.Vectors(len(b.Cols))
	for i, col := range b.Cols {
		cols[i] = col.Gather(a, from)
	}
	return NewBatch(len(from), cols...)
}

// Slice returns a view of n rows from start, whatever b's selection.
func (b Batch) Slice(a *Arena, start, n int) Batch {
	cols := a.Vectors(len(b.Cols))
	for i, col := range b.Cols {
		cols[i] = col.Slice(a, start, n)
	}
	return NewBatch(n, cols...)
}
