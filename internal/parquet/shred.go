package parquet

import (
	"cmp"

	"github.com/nestql/nestql/internal/parquet/chunk"
	"github.com/nestql/nestql/internal/parquet/layout"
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
	vector.Fill(e.definitions, chunk.Reached)
	return s.shredFields(root, schema, cols, e, 0)
}

// shredFields is given the definition level of the fields' parent.
func (s *shredder) shredFields(n *layout.Node, t *types.Type, fields []*vector.Vector, e entries, level byte) error {
	for i, child := range n.Children {
		var v *vector.Vector
		if fields != nil && t.Fields[i].Type.Kind != types.KindVoid {
			v = fields[i]
		}
		present := s.withoutNulls(e, v, level, child.IsLeaf)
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

// withoutNulls ends the entries that are NULL in v, at the given level. Those of a leaf get no positions.
func (s *shredder) withoutNulls(e entries, v *vector.Vector, level byte, isLeaf bool) entries {
	a, all := &s.Arena, vector.AllRows(len(e.rows))
	var kept vector.Rows
	nulls := all
	if v != nil {
		valid := v.Valid.Gather(a, e.rows)
		if nulls = valid.Reject(a, all); len(nulls) > 0 {
			kept = valid.Select(a, all)
		}
	}
	if len(nulls) == 0 {
		return e
	}
	out := entries{repetitions: e.repetitions, definitions: copyOf(a, e.definitions), rows: vector.Pick(a, e.rows, kept)}
	for _, k := range nulls {
		out.definitions[e.positions[k]] = level
	}
	if !isLeaf {
		out.positions = vector.Pick(a, e.positions, kept)
	}
	return out
}

func copyOf(a *vector.Arena, levels []byte) []byte {
	return append(vector.Uninit[byte](a, len(levels))[:0], levels...)
}

// elements replaces each entry that has reached a list by one for each element. Its loops have no branch on
// the lengths of short lists, which would be a guess.
func (s *shredder) elements(e entries, spans []vector.Span, list *layout.Node) entries {
	const short = 4
	a, total, elements := &s.Arena, len(e.definitions), 0
	levels, starts := copyOf(a, e.definitions), vector.Alloc[int32](a, len(e.definitions))
	for k, row := range e.rows {
		length, position := spans[row].Len, e.positions[k]
		more := max(length, 1) - 1
		levels[position], starts[position] = list.Defined|byte(-length>>31), more // Reached unless it is empty
		total, elements = total+int(more), elements+int(length)
	}
	vector.CheckLen(total)
	out := entries{repetitions: vector.Uninit[byte](a, total), definitions: vector.Uninit[byte](a, total)}
	vector.Fill(out.repetitions, byte(len(list.Lists)+1))
	vector.Fill(out.definitions, chunk.Reached)
	repetitions, at := e.repetitions, int32(0)
	if repetitions == nil {
		repetitions = vector.Alloc[byte](a, len(levels))
	}
	for i, level := range levels {
		out.repetitions[at], out.definitions[at] = repetitions[i], level
		starts[i], at = at, at+1+starts[i]
	}
	positions, rows, n := vector.Uninit[int32](a, elements+short), vector.Uninit[int32](a, elements+short), 0
	for k, row := range e.rows {
		span, start := spans[row], starts[e.positions[k]]
		p, r := (*[short]int32)(positions[n:]), (*[short]int32)(rows[n:])
		p[0], p[1], p[2], p[3] = start, start+1, start+2, start+3
		r[0], r[1], r[2], r[3] = span.Start, span.Start+1, span.Start+2, span.Start+3
		for i := int32(short); i < span.Len; i++ {
			positions[n+int(i)], rows[n+int(i)] = start+i, span.Start+i
		}
		n += int(span.Len)
	}
	out.positions, out.rows = positions[:n], rows[:n]
	return out
}
