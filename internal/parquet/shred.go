package parquet

import (
	"cmp"

	"github.com/nestql/nestql/internal/parquet/chunk"
	"github.com/nestql/nestql/internal/parquet/layout"
	"github.com/nestql/nestql/internal/parquet/packed"
	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// entries are the levels of some rows on the way down to the leaves. They are never edited, so the fields
// of a struct share them.
type entries struct {
	repetitions, definitions []byte
	// For each entry that has reached this far: its position, and its row in the vector at hand.
	positions, rows []int32
}

// shredder splits some rows into the levels and values of each leaf.
type shredder struct {
	*chunk.Scratch
	builders []*chunk.Builder
	threads  int
	rows     int
	crew     *crew // nil to encode the leaves on this thread
}

// leastShared is how many rows are worth waking other threads for.
const leastShared = 512

func (s *shredder) shredRows(root *layout.Node, schema *types.Type, cols []*vector.Vector, rows []int32) (err error) {
	s.Arena.Reset()
	if s.rows, s.crew = len(rows), nil; s.threads > 1 && len(s.builders) > 1 && len(rows) >= leastShared {
		s.crew = newCrew(s.threads, len(s.builders))
		defer func() { err = cmp.Or(err, s.crew.finish()) }()
	}
	e := entries{definitions: vector.Uninit[byte](&s.Arena, len(rows)), positions: vector.AllRows(len(rows)), rows: rows}
	packed.Fill(e.definitions, chunk.Reached)
	return s.shredFields(root, schema, cols, e, 0)
}

// shredFields is given the definition level of the fields' parent.
func (s *shredder) shredFields(n *layout.Node, t *types.Type, fields []*vector.Vector, e entries, level byte) error {
	for i, child := range n.Children {
		var v *vector.Vector
		if fields != nil && t.Fields[i].Type.Kind != types.KindVoid {
			v = fields[i]
		}
		present := s.withoutNulls(e, v, level)
		if child.Defined == level && len(present.rows) < len(e.rows) {
			return sqlerr.NullMapKey.New("A map to be written has a NULL key.")
		}
		if err := s.shred(child, t.Fields[i].Type, v, present); err != nil {
			return err
		}
	}
	return nil
}

// shred takes a vector with no NULL among the entries' rows. It may be nil if there are none.
func (s *shredder) shred(n *layout.Node, t *types.Type, v *vector.Vector, e entries) (err error) {
	if n.IsLeaf {
		return s.addToLeaf(s.builders[n.Leaf], v, e)
	}
	if len(e.rows) == 0 {
		v = vector.New(&s.Arena, t, 0)
	}
	if v = v.Flat(&s.Arena); t.Kind == types.KindVariant {
		if v, err = splitVariants(&s.Arena, v, e.rows); err != nil {
			return err
		}
		t = storedVariant
	}
	if t.IsList() {
		return s.shredFields(n, t, v.Children, s.elements(e, v.Spans(), n), n.Defined+1)
	}
	return s.shredFields(n, t, v.Children, e, n.Defined)
}

func (s *shredder) addToLeaf(builder *chunk.Builder, v *vector.Vector, e entries) error {
	if s.crew == nil {
		return builder.Add(s.Scratch, s.rows, e.repetitions, e.definitions, v, e.rows)
	}
	rows, repetitions, definitions, from := s.rows, e.repetitions, e.definitions, e.rows
	s.crew.tasks <- func(scratch *chunk.Scratch) error {
		return builder.Add(scratch, rows, repetitions, definitions, v, from)
	}
	return nil
}

// withoutNulls ends the entries that are NULL in v, at the given level.
func (s *shredder) withoutNulls(e entries, v *vector.Vector, level byte) entries {
	if len(e.rows) == 0 || v != nil && v.Valid == nil {
		return e
	}
	a := &s.Arena
	out := entries{repetitions: e.repetitions, definitions: append(vector.Uninit[byte](a, len(e.definitions))[:0], e.definitions...)}
	if v == nil {
		for _, position := range e.positions {
			out.definitions[position] = level
		}
		return out
	}
	positions, rows, n := vector.Uninit[int32](a, len(e.rows)), vector.Uninit[int32](a, len(e.rows)), uint64(0)
	for k, row := range e.rows {
		position, bit := e.positions[k], v.Valid.Bit(row)
		out.definitions[position] = level | -byte(bit)
		positions[n], rows[n] = position, row
		n += bit
	}
	out.positions, out.rows = positions[:n], rows[:n]
	return out
}

// elements replaces each entry that has reached a list by one for each element.
func (s *shredder) elements(e entries, spans []vector.Span, list *layout.Node) entries {
	a, total, elements := &s.Arena, len(e.definitions), 0
	for _, row := range e.rows {
		total, elements = total+int(max(spans[row].Len, 1))-1, elements+int(spans[row].Len)
	}
	vector.CheckLen(total)
	out := entries{vector.Uninit[byte](a, total), vector.Uninit[byte](a, total), vector.Uninit[int32](a, elements), vector.Uninit[int32](a, elements)}
	packed.Fill(out.repetitions, byte(len(list.Lists)+1))
	packed.Fill(out.definitions, chunk.Reached)
	at, element, next := 0, 0, 0
	for i, level := range e.definitions {
		if out.repetitions[at] = 0; e.repetitions != nil {
			out.repetitions[at] = e.repetitions[i]
		}
		var span vector.Span
		if level == chunk.Reached {
			span, level, next = spans[e.rows[next]], list.Defined, next+1
		}
		if span.Len == 0 {
			out.definitions[at] = level
			at++
		}
		for row := span.Start; row < span.End(); row++ {
			out.positions[element], out.rows[element] = int32(at), row
			at, element = at+1, element+1
		}
	}
	return out
}
