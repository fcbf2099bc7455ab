package store

import (
	"math/rand/v2"
	"testing"

	"github.com/nestql/nestql/exec/internal/pipe"
	"github.com/nestql/nestql/internal/job"
	"github.com/nestql/nestql/internal/memory"
	"github.com/nestql/nestql/internal/plan"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
	"github.com/nestql/nestql/internal/vector/vectortest"
)

const batchRows = 60

var tagged = types.Array(types.Struct(types.Field{Name: "tag", Type: types.String, Nullable: true}), true)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fill stores each vector as a morsel, after a column that numbers the rows of them all.
func fill(t *testing.T, limit int64, keys int, morsels []*vector.Vector) *Store {
	options := job.Options{Threads: 3, BatchRows: 7, Memory: memory.NewBudget(limit), TempDir: t.TempDir()}
	s := New(&pipe.Env{Options: options, Context: t.Context(), Metrics: &plan.Metrics{}}, []*types.Type{types.Int, morsels[0].Type}, keys)
	t.Cleanup(s.Close)
	check(t, s.Fill(func(p *pipe.Pipeline, next pipe.Next) error {
		return p.Generate(len(morsels), next, func(_ *pipe.Worker, i int, emit pipe.Consumer) error {
			ids := vector.Of(nil, types.Int, vector.AllRows((i + 1) * batchRows)[i*batchRows:]...)
			return emit(vector.NewBatch(batchRows, ids, morsels[i]))
		})
	}))
	return s
}

func wantRows(t *testing.T, got vector.Batch, morsels []*vector.Vector) int {
	t.Helper()
	for i := range got.Len {
		if id := int(got.Cols[0].Int(i)); vector.Compare(got.Cols[1], i, morsels[id/batchRows], id%batchRows) != 0 {
			t.Fatalf("row %d of %s has changed", id, got.Cols[1].Type)
		}
	}
	return got.Len
}

// reshape makes text codes with the given odds, and now and then prunes a field.
func reshape(r *rand.Rand, v *vector.Vector, coded float64) *vector.Vector {
	if v = v.Flat(nil); v.Type.IsBytes() && r.Float64() < coded {
		v.ID = vector.NewID()
		return vector.Encoded(nil, v, vector.AllRows(v.Len))
	}
	for i, child := range v.Children {
		if child != nil {
			v.Children[i] = reshape(r, child, coded)
		}
		if v.Type.Kind == types.KindStruct && coded < 1 && r.IntN(8) == 0 {
			v.Children[i] = nil
		}
	}
	return v
}

func TestRowsComeBackHoweverTheirTextArrives(t *testing.T) {
	for seed := range uint64(120) {
		r := rand.New(rand.NewPCG(seed, 0))
		typ := types.Struct(types.Field{Name: "any", Type: vectortest.Type(r, 3)}, types.Field{Name: "tags", Type: tagged})
		morsels := make([]*vector.Vector, 1+r.IntN(6))
		for i := range morsels {
			morsels[i] = reshape(r, vectortest.Vector(r, typ, batchRows), []float64{1, 0.8, 0}[seed%3])
		}
		s, rows := fill(t, []int64{1 << 30, 200 << 10}[seed%2], 1, morsels), 0
		for _, part := range []Part{s.Part(0, 20), s.Part(20, Partitions)} {
			loaded, err := part.Load(&vector.Arena{})
			check(t, err)
			rows += wantRows(t, loaded, morsels)
		}
		all, err := fill(t, 1<<30, 0, morsels).Gather()
		check(t, err)
		if want := len(morsels) * batchRows; rows != want || wantRows(t, all, morsels) != want {
			t.Fatalf("seed %d: %d rows were loaded and %d gathered, want %d", seed, rows, all.Len, want)
		}
	}
}

func TestNestedTextStaysCodesOrIsCountedInFull(t *testing.T) {
	const long = 1000
	tags := func(first byte, coded bool) *vector.Vector {
		text := vector.OfStrings(nil, types.String, string(append([]byte{first}, make([]byte, long-1)...)))
		text.ID = vector.NewID()
		tag := vector.Repeat(nil, text, 0, batchRows)
		spans := make([]vector.Span, batchRows)
		for i := range spans {
			spans[i] = vector.Span{Start: int32(i), Len: 1}
		}
		if !coded {
			tag = tag.Flat(nil)
		}
		return vector.OfSpans(nil, tagged, spans, vector.OfFields(nil, tagged.Elem(), batchRows, tag))
	}
	s := fill(t, 1<<30, 0, []*vector.Vector{tags('a', true), tags('b', true), tags('a', true)})
	bytes := s.All().Bytes
	all, err := s.Gather()
	check(t, err)
	if tag := all.Cols[1].Children[0].Children[0]; tag.Entries().Len != 2 || bytes > batchRows*long {
		t.Errorf("two tags took %d entries and %d bytes", tag.Entries().Len, bytes)
	}
	if bytes := fill(t, 1<<30, 0, []*vector.Vector{tags('a', true), tags('b', false)}).All().Bytes; bytes < 2*batchRows*long {
		t.Errorf("rows that will be spelled out count as %d bytes", bytes)
	}
}
