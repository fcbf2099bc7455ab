package vector_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
	"github.com/nestql/nestql/internal/vector/vectortest"
)

func wantRows(t *testing.T, what string, got *vector.Vector, first int, src *vector.Vector, from []int32) {
	t.Helper()
	for k, i := range from {
		if vector.Compare(got, first+k, src, int(i)) != 0 || vector.Hash(got, first+k) != vector.Hash(src, int(i)) {
			t.Fatalf("%s of %s: row %d is not row %d", what, src.Type, first+k, i)
		}
	}
}

func TestMovingRowsKeepsTheirValues(t *testing.T) {
	a := &vector.Arena{}
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		typ := vectortest.Type(r, 3)
		all := vector.New(nil, typ, 0)
		for range 4 {
			a.Reset()
			v := vectortest.Vector(r, typ, 1+r.IntN(150))
			rows, start := vectortest.Rows(r, v.Len), r.IntN(v.Len)
			wantRows(t, "Flat", v.Flat(a), 0, v, vector.AllRows(v.Len))
			wantRows(t, "Select", v.Select(a, rows), 0, v, rows)
			wantRows(t, "Slice", v.Slice(a, start, v.Len-start), 0, v, vector.AllRows(v.Len)[start:])

			scattered := vector.Nulls(a, typ, v.Len)
			scattered.Set(a, rows, v, rows)
			wantRows(t, "Set", scattered.Select(a, rows), 0, v, rows)

			first := all.Len
			all.Append(a, v, rows)
			wantRows(t, "Append", all, first, v, rows)
		}
	}
}

func TestElementsLieEndToEnd(t *testing.T) {
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 1))
		v := vectortest.Vector(r, types.Array(vectortest.Type(r, 1), true), 1+r.IntN(80)).Flat(nil)
		if seed%2 == 0 {
			v = v.Clone()
		}
		rows := vectortest.Rows(r, v.Len)
		e := v.Elements(nil, rows)
		rebuilt := vector.OfSpans(nil, v.Type, e.Spans, e.Children...).Masked(nil, v.Valid)
		wantRows(t, "Elements", rebuilt.Select(nil, rows), 0, v, rows)
		for k, parent := range e.Parents {
			if s := e.Spans[parent]; int32(k) < s.Start || int32(k) >= s.End() {
				t.Fatalf("element %d is not in its parent %d", k, parent)
			}
		}
	}
}

func TestAPrunedFieldReadsAsNull(t *testing.T) {
	typ := types.Struct(types.Field{Name: "a", Type: types.Int, Nullable: true})
	all := vector.New(nil, typ, 0)
	all.Append(nil, vector.OfFields(nil, typ, 1), []int32{0})
	all.Append(nil, vector.OfFields(nil, typ, 1, vector.Of[int32](nil, types.Int, 7)), []int32{0})
	all.Append(nil, vector.OfFields(nil, typ, 1), []int32{0})
	if a := all.Field(nil, 0); !a.IsNull(0) || a.Int(1) != 7 || !a.IsNull(2) {
		t.Errorf("got validity %b and the value %d, want NULL, 7, NULL", a.Valid, a.Int(1))
	}
}

func TestAWarmArenaAllocatesNothing(t *testing.T) {
	a, v := &vector.Arena{}, vectortest.Vector(rand.New(rand.NewPCG(1, 2)), types.Array(types.String, true), 500)
	work := func() {
		a.Reset()
		v.Copy(a, a, vector.AllRows(v.Len))
	}
	work()
	if allocations := testing.AllocsPerRun(5, work); allocations != 0 {
		t.Errorf("got %v allocations", allocations)
	}
}

func TestAnArenasLoansNeverOverlap(t *testing.T) {
	a, random := &vector.Arena{}, rand.New(rand.NewPCG(3, 4))
	for batch := range 60 {
		a.Reset()
		loans, bytes := make([][]byte, random.IntN(30)), int64(0)
		for k := range loans {
			loans[k] = vector.Uninit[byte](a, 8*random.IntN(1<<random.IntN(21)))
			bytes += int64(len(loans[k]))
			for i := 0; i < len(loans[k]); i += 8 {
				loans[k][i] = byte(k)
			}
		}
		for k, loan := range loans {
			for i := 0; i < len(loan); i += 8 {
				if loan[i] != byte(k) {
					t.Fatalf("batch %d: loan %d was overwritten by loan %d", batch, k, loan[i])
				}
			}
		}
		if a.Lent() != bytes {
			t.Fatalf("batch %d: lent %d bytes, want %d", batch, a.Lent(), bytes)
		}
	}
}

func TestAnArenaRefusesToPassItsLimit(t *testing.T) {
	err := func() (err error) {
		defer sqlerr.Recover(&err)
		vector.New(&vector.Arena{Limit: 1 << 20}, types.String, 1).Reserve(0, 2<<20)
		return nil
	}()
	if !sqlerr.OutOfMemory.Is(err) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyAGenerousLimitLetsABufferGrowAhead(t *testing.T) {
	const n = 1 << 16
	for limit, want := range map[int64]int{0: 2 * n, 64 << 20: 2 * n, 4 << 30: 4 * n} {
		values := slices.Clip(slices.Clone(vector.AllRows(n)))
		grown := vector.GrowAhead(&vector.Arena{Limit: limit}, values, 1)
		if cap(grown) != want || !slices.Equal(grown, values) {
			t.Errorf("under a limit of %d, room for %d values, want %d and the same values", limit, cap(grown), want)
		}
	}
}
