package keys

import (
	"math"

	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// values numbers the values of a flat vector. Its rows may come in any order, and none is NULL.
type values interface {
	lookUp(a *vector.Arena, v *vector.Vector, rows, ids []int32, add bool)
	addNull() int32
	view(a *vector.Arena, ids []int32) *vector.Vector
	clear()
	len() int
	size() int64
}

// column indexes one column. It deals with NULLs and dictionaries.
type column struct {
	values values
	null   int32

	dictionary uint64  // the ID of the last one
	entryIDs   []int32 // its entries' numbers, or unknown
}

const (
	unknown = math.MinInt32
	asked   = Absent - 1
)

// FitsWord reports whether Words serves a type.
func FitsWord(t *types.Type) bool { return t.Layout() <= types.LayoutInt64 || t.IsFloating() }

// IsPlainText reports whether values of a type are equal, and sort, as their bytes do.
func IsPlainText(t *types.Type) bool { return t.IsBytes() && t.Collation == types.UTF8Binary }

func newColumn(t *types.Type) Index {
	switch {
	case IsPlainText(t):
		return &column{values: newTexts(t), null: Absent}
	case FitsWord(t):
		return &column{values: &numbers{t: t}, null: Absent}
	case t.Kind == types.KindStruct:
		return &record{t: t, fields: paired(t.FieldTypes()), null: Absent}
	}
	return newTuples([]*types.Type{t})
}

func (c *column) Add(a *vector.Arena, cols []*vector.Vector, rows vector.Rows, ids []int32) {
	c.lookUp(a, cols[0], rows, ids, true)
}

func (c *column) Find(a *vector.Arena, cols []*vector.Vector, rows vector.Rows, ids []int32) {
	c.lookUp(a, cols[0], rows, ids, false)
}

func (c *column) lookUp(a *vector.Arena, v *vector.Vector, rows vector.Rows, ids []int32, add bool) {
	if v.Dict != nil && (v.Dict.ID != 0 && v.Type.IsBytes() || v.Dict.Len <= len(rows)) {
		c.lookUpCodes(a, v, rows, ids, add)
	} else {
		c.values.lookUp(a, v.Flat(a), v.Valid.Select(a, rows), ids, add)
	}
	nulls := v.Valid.Reject(a, rows)
	if add && len(nulls) > 0 && c.null == Absent {
		c.null = c.values.addNull()
	}
	for _, i := range nulls {
		ids[i] = c.null
	}
}

// lookUpCodes looks each entry of a dictionary up once, when a row first uses it.
func (c *column) lookUpCodes(a *vector.Arena, v *vector.Vector, rows vector.Rows, ids []int32, add bool) {
	if id := v.Dict.ID; id == 0 || id != c.dictionary {
		c.dictionary, c.entryIDs = id, vector.Grow(nil, c.entryIDs[:0], v.Dict.Len)[:v.Dict.Len]
		vector.Fill(c.entryIDs, unknown)
	}
	known, codes := c.entryIDs, v.Codes
	if translate(ids, known, codes, rows) != unknown {
		return
	}
	missed := v.Valid.Select(a, rowsWith(a, ids, rows, unknown))
	entries := vector.Uninit[int32](a, len(missed))[:0]
	for _, i := range missed {
		if code := codes[i]; known[code] == unknown {
			known[code], entries = asked, append(entries, code)
		}
	}
	// A first batch that uses an eighth of a dictionary is a sign that the next few will bring the rest.
	if t, isText := c.values.(*texts); isText && add && t.len() == 0 && 8*len(entries) >= v.Dict.Len {
		t.makeRoomFor(v.Dict)
	}
	c.values.lookUp(a, v.Dict, entries, known, add)
	translate(ids, known, codes, missed)
}

// translate sets the rows' numbers from their codes, and returns the least. Inlined, it runs out of registers.
//
//go:noinline
func translate(ids, known, codes []int32, rows vector.Rows) (least int32) {
	for _, i := range rows {
		id := known[codes[i]]
		ids[i], least = id, min(least, id)
	}
	return least
}

// rowsWith returns the rows that have a given number.
func rowsWith(a *vector.Arena, ids []int32, rows vector.Rows, id int32) vector.Rows {
	with, n := vector.Uninit[int32](a, len(rows)), 0
	for _, i := range rows {
		if with[n] = i; ids[i] == id {
			n++
		}
	}
	return with[:n]
}

func (c *column) Keys(a *vector.Arena, ids []int32, cols []*vector.Vector) []*vector.Vector {
	v := c.values.view(a, ids)
	if c.null != Absent {
		for k, id := range ids {
			if id == c.null {
				v.SetNull(k)
			}
		}
	}
	return append(cols, v)
}

func (c *column) Clear() {
	c.values.clear()
	c.null, c.dictionary = Absent, 0
}

func (c *column) Fork() Index { return &column{values: c.values, null: c.null} }
func (c *column) Len() int    { return c.values.len() }
func (c *column) Size() int64 { return c.values.size() + int64(cap(c.entryIDs)*4) }

// numbers numbers the values that fit a word.
type numbers struct {
	t     *types.Type
	words wordTable
}

func (n *numbers) lookUp(a *vector.Arena, v *vector.Vector, rows, ids []int32, add bool) {
	if words := Words(a, v); add {
		n.words.add(a, words, rows, ids)
	} else {
		n.words.find(a, words, rows, ids)
	}
}

// Words returns a word for each row of a flat vector of integers of up to 64 bits, or of floats. Equal
// values have equal words, and an integer is its own.
func Words(a *vector.Arena, v *vector.Vector) []int64 {
	switch v.Type.Layout() {
	case types.LayoutBool, types.LayoutInt8:
		return convert[int8, int64](a, vector.Values[int8](v))
	case types.LayoutInt16:
		return convert[int16, int64](a, vector.Values[int16](v))
	case types.LayoutInt32:
		return convert[int32, int64](a, vector.Values[int32](v))
	case types.LayoutFloat32:
		return floatWords(a, vector.Values[float32](v))
	case types.LayoutFloat64:
		return floatWords(a, vector.Values[float64](v))
	}
	return vector.Values[int64](v)
}

func convert[From, To vector.Number](a *vector.Arena, in []From) []To {
	out := vector.Uninit[To](a, len(in))
	for i, x := range in {
		out[i] = To(x)
	}
	return out
}

func floatWords[T vector.Floating](a *vector.Arena, in []T) []int64 {
	words := vector.Uninit[int64](a, len(in))
	for i, x := range in {
		words[i] = int64(vector.FloatBits(float64(x)))
	}
	return words
}

func (n *numbers) view(a *vector.Arena, ids []int32) *vector.Vector {
	words := vector.Of(a, types.BigInt, n.words.keys...).Gather(a, ids)
	switch ints := vector.Values[int64](words); n.t.Layout() {
	case types.LayoutBool, types.LayoutInt8:
		return vector.Of(a, n.t, convert[int64, int8](a, ints)...)
	case types.LayoutInt16:
		return vector.Of(a, n.t, convert[int64, int16](a, ints)...)
	case types.LayoutInt32:
		return vector.Of(a, n.t, convert[int64, int32](a, ints)...)
	case types.LayoutFloat32:
		return vector.Of(a, n.t, convert[float64, float32](a, vector.Values[float64](words))...)
	}
	words.Type = n.t
	return words
}

func (n *numbers) addNull() int32 { return n.words.addHole() }
func (n *numbers) clear()         { n.words.clear() }
func (n *numbers) len() int       { return len(n.words.keys) }
func (n *numbers) size() int64    { return n.words.size() }
