package keys

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
	"github.com/nestql/nestql/internal/vector/vectortest"
)

func TestEachDistinctKeyHasOneNumber(t *testing.T) {
	a := &vector.Arena{}
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		ts := make([]*types.Type, 1+r.IntN(maxPaired+1))
		for i := range ts {
			ts[i] = vectortest.Type(r, 2)
		}
		index := New(ts)
		for range 8 {
			if a.Reset(); r.IntN(4) == 0 {
				index.Clear()
			} else if r.IntN(8) == 0 {
				index = asTuples(index, ts)
			}
			n, cols := 1+r.IntN(200), make([]*vector.Vector, len(ts))
			for i, typ := range ts {
				cols[i] = vectortest.Vector(r, typ, n)
			}
			rows, found, ids, known := vectortest.Rows(r, n), make([]int32, n), make([]int32, n), int32(index.Len())
			index.Fork().Find(a, cols, rows, found)
			if index.Add(a, cols, rows, ids); known == 0 && seed%2 == 0 {
				Expect(index, len(rows), 50*len(rows))
			}
			for _, i := range rows {
				if !sameRow(index.Keys(a, ids[i:i+1], nil), 0, cols, int(i)) {
					t.Fatalf("seed %d: row %d has the number of another key", seed, i)
				}
				if want := ids[i]; want < known && found[i] != want || want >= known && found[i] != Absent {
					t.Fatalf("seed %d: Find gave %d and Add %d, with %d keys known", seed, found[i], want, known)
				}
			}
		}
		all, seen := index.Keys(a, vector.AllRows(index.Len()), nil), map[uint64][]int{}
		for id, hash := range Hashes(a, all, vector.AllRows(index.Len())) {
			for _, other := range seen[hash] {
				if sameRow(all, id, all, other) {
					t.Fatalf("seed %d: one key has the numbers %d and %d", seed, other, id)
				}
			}
			seen[hash] = append(seen[hash], id)
		}
	}
}

func TestWideKeysKeepTheirNumbersAsTuples(t *testing.T) {
	const batch = 500
	a, ts := &vector.Arena{}, slices.Repeat([]*types.Type{types.Int}, 2*maxPaired)
	index, ids := New(ts).(*wide), make([]int32, batch)
	for start := 0; start < 10*batch; start += batch / 2 {
		want := vector.AllRows(start + batch)[start:]
		index.Add(a, slices.Repeat([]*vector.Vector{vector.Of(a, types.Int, want...)}, len(ts)), vector.AllRows(batch), ids)
		if !slices.Equal(ids, want) {
			t.Fatalf("the keys from %d on have the numbers %v", start, ids)
		}
	}
	if _, moved := index.Index.(*tuples); !moved {
		t.Error("unique columns are still indexed by pairs")
	}
}

func TestDifferencesAgreeWithCompare(t *testing.T) {
	const n = 100
	for seed := range uint64(300) {
		r, a := rand.New(rand.NewPCG(seed, 0)), &vector.Arena{}
		v := vectortest.Vector(r, vectortest.Type(r, 2), n)
		others, differs := make([]int32, n), make([]bool, n)
		for i := range others {
			others[i] = []int32{int32(i), r.Int32N(n)}[r.IntN(2)]
		}
		markDifferences(a, v, v.Gather(a, others), differs)
		for i, j := range others {
			if want := vector.Compare(v, i, v, int(j)) != 0; differs[i] != want {
				t.Fatalf("seed %d: rows %d and %d differ: got %t, want %t", seed, i, j, differs[i], want)
			}
		}
	}
}

func TestLargeIndexAgreesWithAMap(t *testing.T) {
	for _, stride := range []int64{1, -3, 1 << 40} { // direct, growing downward, and hashed
		r, a := rand.New(rand.NewPCG(1, 0)), &vector.Arena{}
		index, want := New([]*types.Type{types.BigInt}), map[int64]int32{}
		for batch := range 30 {
			a.Reset()
			words, rows := make([]int64, 1000), vector.AllRows(1000)
			for i := range words {
				words[i] = stride * r.Int64N(int64(1000*batch+1))
			}
			cols, found, ids := []*vector.Vector{vector.Of(a, types.BigInt, words...)}, make([]int32, 1000), make([]int32, 1000)
			known := int32(len(want))
			index.Find(a, cols, rows, found)
			index.Add(a, cols, rows, ids)
			for i, word := range words {
				if _, seen := want[word]; !seen {
					want[word] = int32(len(want))
				}
				if id := want[word]; ids[i] != id || id < known && found[i] != id || id >= known && found[i] != Absent {
					t.Fatalf("key %d: Find gave %d and Add %d, want %d with %d keys known", word, found[i], ids[i], id, known)
				}
			}
		}
	}
}

func TestLargeIndexOfStringsAgreesWithAMap(t *testing.T) {
	defer func(was bool) { accelerated = was }(accelerated)
	for _, accelerated = range []bool{accelerated, false} {
		checkManyStrings(t, func(n int) string { return strings.Repeat(strconv.Itoa(n), n%6) })
		checkManyStrings(t, func(n int) string { return "abcdefg"[:n%8] + strconv.Itoa(n) })
	}
}

func checkManyStrings(t *testing.T, textOf func(n int) string) {
	r, a := rand.New(rand.NewPCG(1, 0)), &vector.Arena{}
	index, want := New([]*types.Type{types.String}), map[string]int32{}
	for range 60 {
		a.Reset()
		texts, rows := vector.New(a, types.String, 1000), vector.AllRows(1000)
		for i := range texts.Len {
			texts.SetStr(i, textOf(r.IntN(6*cachedKeys))+strings.Repeat("\x00", r.IntN(3)))
		}
		found, ids, known := make([]int32, 1000), make([]int32, 1000), int32(len(want))
		index.Find(a, []*vector.Vector{texts}, rows, found)
		index.Add(a, []*vector.Vector{texts}, rows, ids)
		for i := range texts.Len {
			text := strings.Clone(texts.Str(i))
			if _, seen := want[text]; !seen {
				want[text] = int32(len(want))
			}
			if id := want[text]; ids[i] != id || id < known && found[i] != id || id >= known && found[i] != Absent {
				t.Fatalf("key %q: Find gave %d and Add %d, want %d with %d keys known", text, found[i], ids[i], id, known)
			}
		}
	}
}

func TestFewStringsAgreeWithAMap(t *testing.T) {
	r, a := rand.New(rand.NewPCG(1, 0)), &vector.Arena{}
	for range 500 {
		a.Reset()
		index, words := New([]*types.Type{types.String}), make([]string, 40)
		for i := range words {
			words[i] = strconv.Itoa(r.IntN(30))
		}
		cols, added, ids := []*vector.Vector{vector.OfStrings(a, types.String, words...)}, r.IntN(6), make([]int32, len(words))
		index.Add(a, cols, vector.AllRows(added), ids)
		numbers := slices.Clone(ids[:added])
		index.Find(a, cols, vector.AllRows(len(words)), ids)
		for i, word := range words {
			if at := slices.Index(words[:added], word); at < 0 && ids[i] != Absent || at >= 0 && ids[i] != numbers[at] {
				t.Fatalf("among %q, %q has the number %d", words[:added], word, ids[i])
			}
		}
	}
}

func BenchmarkAdd(b *testing.B) {
	const batch, batches = 4096, 256
	for _, c := range []struct {
		name             string
		distinct, stride int64
	}{{"small range", 1000, 1}, {"hashed, few", 1000, 1 << 40}, {"hashed, many", 1 << 20, 1 << 40}} {
		r, words := rand.New(rand.NewPCG(1, 0)), make([]int64, batch*batches)
		for i := range words {
			words[i] = c.stride * r.Int64N(c.distinct)
		}
		b.Run(c.name, func(b *testing.B) {
			a, rows, ids := &vector.Arena{}, vector.AllRows(batch), make([]int32, batch)
			b.SetBytes(int64(8 * len(words)))
			for b.Loop() {
				index := New([]*types.Type{types.BigInt})
				for part := range slices.Chunk(words, batch) {
					a.Reset()
					index.Add(a, []*vector.Vector{vector.Of(a, types.BigInt, part...)}, rows, ids)
				}
			}
		})
	}
}

func BenchmarkAddWide(b *testing.B) {
	const batch, batches = 4096, 64
	for _, distinct := range []int64{5, 1 << 40} {
		r, ts := rand.New(rand.NewPCG(1, 0)), slices.Repeat([]*types.Type{types.BigInt}, 6)
		words := make([]int64, batch*(batches+len(ts)))
		for i := range words {
			words[i] = r.Int64N(distinct)
		}
		b.Run("columns of "+strconv.FormatInt(distinct, 10)+" values", func(b *testing.B) {
			a, cols, ids := &vector.Arena{}, make([]*vector.Vector, len(ts)), make([]int32, batch)
			for b.Loop() {
				index := New(ts)
				for start := 0; start < batch*batches; start += batch {
					a.Reset()
					for c := range cols {
						cols[c] = vector.Of(a, types.BigInt, words[start+c*(batch-1):][:batch]...)
					}
					index.Add(a, cols, vector.AllRows(batch), ids)
				}
			}
		})
	}
}

func BenchmarkAddTexts(b *testing.B) {
	const batch, batches = 4096, 256
	for _, c := range []struct {
		name, prefix string
		distinct     int
	}{{"short, few", "id-", 1000}, {"short, many", "id-", 1 << 18}, {"long, few", "https://example.com/", 1000}, {"long, many", "https://example.com/", 1 << 18}} {
		r, texts := rand.New(rand.NewPCG(1, 0)), vector.New(nil, types.String, batch*batches)
		for i := range texts.Len {
			texts.SetStr(i, c.prefix+strconv.Itoa(r.IntN(c.distinct)))
		}
		b.Run(c.name, func(b *testing.B) {
			a, rows, ids := &vector.Arena{}, vector.AllRows(batch), make([]int32, batch)
			for b.Loop() {
				index := New([]*types.Type{types.String})
				for start := 0; start < texts.Len; start += batch {
					a.Reset()
					index.Add(a, []*vector.Vector{texts.Slice(a, start, batch)}, rows, ids)
				}
			}
		})
	}
}
