package order

import (
	"math"
	"math/bits"
	"slices"

	"github.com/nestql/nestql/internal/decimal"
	"github.com/nestql/nestql/internal/keys"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// code reduces words to unsigned numbers that sort as a key does, in as few bits as their range needs.
type code struct {
	words        []int64
	flip, origin int64
	mask         uint64 // 0 for a code that only tells NULL from the rest
	valid        vector.Bitmap
	shift, null  uint64 // what is added to a value's number, and the number of NULL
	bits         int
}

func (c *code) at(i uint64) uint64 {
	number := uint64((c.words[i]^c.flip)-c.origin)&c.mask + c.shift
	if c.valid != nil {
		isValue := -c.valid.Bit(int32(i))
		number = number&isValue | c.null&^isValue
	}
	return number
}

// encode returns the codes of a term, most significant first.
func (t term) encode(a *vector.Arena) []code {
	var parts [][]int64
	v, key := t.values, t.Key
	switch layout := v.Type.Layout(); {
	case layout == types.LayoutStruct:
		if v.Valid != nil {
			parts = append(parts, vector.Alloc[int64](a, v.Len))
		}
	case keys.FitsWord(v.Type):
		parts = append(parts, orderedWords(a, v))
	case layout == types.LayoutInt128:
		parts = halves(a, vector.Values[decimal.Int128](v))
	default:
		parts = append(parts, ranks(a, v))
	}
	var codes []code
	for _, part := range parts {
		codes = append(codes, narrow(part, v.Valid, key)...)
	}
	return codes
}

// orderedWords returns words that sort as a flat vector of integers or floats does.
func orderedWords(a *vector.Arena, v *vector.Vector) []int64 {
	words := keys.Words(a, v)
	if v.Type.IsFloating() {
		for i, word := range words {
			words[i] = word ^ int64(uint64(word>>63)>>1)
		}
	}
	return words
}

// HasRoughWords reports whether RoughWords serves a type.
func HasRoughWords(t *types.Type) bool { return t.Layout() <= types.LayoutInt128 || t.IsFloating() }

// RoughWords returns words that sort as a flat vector does, except that long decimals past a word's range tie at its ends.
func RoughWords(a *vector.Arena, v *vector.Vector) []int64 {
	if v.Type.Layout() != types.LayoutInt128 {
		return orderedWords(a, v)
	}
	words := vector.Uninit[int64](a, v.Len)
	for i, x := range vector.Values[decimal.Int128](v) {
		if words[i] = x.Int64(); !x.IsInt64() {
			words[i] = math.MaxInt64 ^ x.Hi>>63
		}
	}
	return words
}

// narrow measures words from the first in the key's direction, and gives NULL a number at one end.
func narrow(words []int64, valid vector.Bitmap, key Key) []code {
	low, high := bounds(words, valid)
	if low > high {
		return nil
	}
	c, span := code{words: words, origin: low, mask: math.MaxUint64, valid: valid}, uint64(high-low)
	if key.Descending {
		c.origin, c.flip = ^high, -1
	}
	c.bits = bits.Len64(span)
	switch {
	case valid.Count(len(words)) == len(words):
		c.valid = nil
		return []code{c}
	case span == math.MaxUint64: // which leaves no number for NULL
		return []code{code{words: words, valid: valid}.withNull(0, key), c}
	}
	return []code{c.withNull(span, key)}
}

func (c code) withNull(span uint64, key Key) code {
	if c.bits = bits.Len64(span + 1); key.NullsFirst {
		c.shift = 1
	} else {
		c.null = span + 1
	}
	return c
}

func bounds(words []int64, valid vector.Bitmap) (low, high int64) {
	low, high = math.MaxInt64, math.MinInt64
	for start := 0; start < len(words); start += 64 {
		block := words[start:min(start+64, len(words))]
		if valid == nil || valid[start>>6] == math.MaxUint64 {
			for _, word := range block {
				low, high = min(low, word), max(high, word)
			}
			continue
		}
		for rest := valid[start>>6] & (math.MaxUint64 >> (64 - len(block))); rest != 0; rest &= rest - 1 {
			word := block[bits.TrailingZeros64(rest)]
			low, high = min(low, word), max(high, word)
		}
	}
	return low, high
}

// halves splits 128-bit values into signed words, of which there is one if all fit it.
func halves(a *vector.Arena, values []decimal.Int128) [][]int64 {
	high, low, wide := vector.Uninit[int64](a, len(values)), vector.Uninit[int64](a, len(values)), int64(0)
	for i, x := range values {
		high[i], low[i] = x.Hi, int64(x.Lo)
		wide |= x.Hi ^ int64(x.Lo)>>63
	}
	if wide == 0 {
		return [][]int64{low}
	}
	for i := range low {
		low[i] ^= math.MinInt64
	}
	return [][]int64{high, low}
}

// ranks returns the place of each row's value among the distinct ones, which are all that get compared.
func ranks(a *vector.Arena, v *vector.Vector) []int64 {
	if v.Dict != nil && v.Dict.Len < v.Len {
		return vector.Values[int64](vector.Of(a, types.BigInt, ranks(a, v.Dict)...).Gather(a, v.Codes))
	}
	if v.Type.Kind == types.KindArray {
		if texts := arraysAsBytes(a, v); texts != nil {
			v = texts
		}
	}
	const step = 4096
	index, ids, scratch := keys.New([]*types.Type{v.Type}), vector.Uninit[int32](a, v.Len), &vector.Arena{}
	for start := 0; start < v.Len; start += step {
		scratch.Reset()
		n := min(step, v.Len-start)
		index.Add(scratch, []*vector.Vector{v.Slice(scratch, start, n)}, vector.AllRows(n), ids[start:start+n])
	}
	sorted := append(vector.Uninit[int32](a, index.Len())[:0], vector.AllRows(index.Len())...)
	distinct := index.Keys(a, vector.AllRows(index.Len()), nil)[0].Flat(a)
	if keys.IsPlainText(v.Type) {
		sortTexts(a, distinct, sorted)
	} else {
		slices.SortFunc(sorted, func(i, j int32) int { return vector.Compare(distinct, int(i), distinct, int(j)) })
	}
	rankOf, words := vector.Uninit[int32](a, len(sorted)), vector.Uninit[int64](a, v.Len)
	for rank, id := range sorted {
		rankOf[id] = int32(rank)
	}
	for i, id := range ids {
		words[i] = int64(rankOf[id])
	}
	return words
}
