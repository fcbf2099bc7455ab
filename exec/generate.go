package exec

import (
	"slices"

	"github.com/nestql/nestql/exec/internal/pipe"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/plan"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

func (b *builder) generate(n *plan.Generate, needed expr.ColumnSet) relation {
	passed, _ := neededOf(n.Input.Output(), needed)
	made, positions := neededOf(n.Columns, needed)
	env, in := b.env(n), b.project(n.Input, n, append(expr.Exprs(passed), n.Generator.Input))
	return relation{columns: slices.Concat(passed, made), stream: func(p *pipe.Pipeline, next pipe.Next) error {
		return in(p, func(w *pipe.Worker) pipe.Consumer {
			g := &generator{Generator: n.Generator, made: positions, worker: w, next: next(w), input: env.Arena(), output: env.Arena()}
			g.room = 2 * env.BatchRows
			return g.push
		})
	}}
}

// generator spreads the last column of its batches. It copies no element: its output is views, through
// the row and the element that each new row stands for.
type generator struct {
	*expr.Generator
	made          []int // the generator's columns that are needed
	room          int   // the most rows in an output batch
	worker        *pipe.Worker
	next          pipe.Consumer
	input, output *vector.Arena

	parents, elements []int32 // an element of -1 is the row that an outer generator adds
	distinct, codes   []int32 // parents, each once, and the place of each among those
}

func (g *generator) push(b vector.Batch) error {
	g.input.Reset()
	last := len(b.Cols) - 1
	if b.Cols[last].Type.Kind == types.KindStruct {
		cols := append(g.input.Vectors(last + len(g.made))[:0], b.Cols[:last]...)
		for _, field := range g.made {
			cols = append(cols, b.Cols[last].Field(g.input, field))
		}
		b.Cols = cols
		return g.next(b)
	}
	list, rows := b.Cols[last].Flat(g.input), b.Rows
	spans := list.Spans()
	if g.Outer {
		spans = g.withPlaceholders(list, rows)
	} else {
		rows = list.Valid.Select(g.input, rows)
	}
	for done := int32(0); len(rows) > 0; {
		g.output.Reset()
		if rows, done = g.fill(spans, rows, done); len(g.parents) == 0 {
			continue
		}
		if err := g.worker.Check(); err != nil {
			return err
		}
		if err := g.next(g.batch(b.Cols[:last], list)); err != nil {
			return err
		}
	}
	return nil
}

// withPlaceholders returns the spans of rows, with the element -1 for a list that is NULL or empty.
func (g *generator) withPlaceholders(list *vector.Vector, rows vector.Rows) []vector.Span {
	in, out := list.Spans(), vector.Uninit[vector.Span](g.input, list.Len)
	for _, i := range rows {
		if out[i] = in[i]; in[i].Len == 0 || list.IsNull(int(i)) {
			out[i] = vector.Span{Start: -1, Len: 1}
		}
	}
	return out
}

// fill lists the next output rows, given that done elements of the first of rows are behind. It returns
// what is left in the same terms.
func (g *generator) fill(spans []vector.Span, rows vector.Rows, done int32) (vector.Rows, int32) {
	if first := spans[rows[0]]; int(first.Len) > g.room {
		part := vector.Span{Start: first.Start + done, Len: min(first.Len-done, int32(g.room))}
		g.parents, g.elements, _ = vector.Unnest(g.output, []vector.Span{part}, vector.AllRows(1), g.room)
		for k := range g.parents {
			g.parents[k] = rows[0]
		}
		if done += part.Len; done < first.Len {
			return rows, done
		}
		return rows[1:], 0
	}
	g.parents, g.elements, rows = vector.Unnest(g.output, spans, rows, g.room)
	return rows, 0
}

func (g *generator) batch(passed []*vector.Vector, list *vector.Vector) vector.Batch {
	a := g.output
	cols := a.Vectors(len(passed) + len(g.made))[:0]
	g.distinct = nil
	for _, col := range passed {
		cols = append(cols, g.repeated(col))
	}
	for _, column := range g.made {
		if g.Position {
			column--
		}
		switch {
		case column < 0:
			cols = append(cols, g.positions(list))
		case g.Inline:
			cols = append(cols, g.fieldOf(list.Children[0], column))
		default:
			cols = append(cols, g.elementsOf(list.Children[column]))
		}
	}
	return vector.NewBatch(len(g.parents), cols...)
}

// repeated returns a column's value for each output row. Text and lists become a dictionary of the input's rows, so that
// what is above works on each once.
func (g *generator) repeated(col *vector.Vector) *vector.Vector {
	a := g.output
	switch {
	case col == nil || col.Dict != nil || !col.Type.VariesInSize():
		return col.Gather(a, g.parents)
	case col.Type.Kind == types.KindStruct:
		fields := a.Vectors(len(col.Children))
		for i, field := range col.Children {
			fields[i] = g.repeated(field)
		}
		return a.Make(vector.Vector{Type: col.Type, Len: len(g.parents), Valid: col.Valid.Gather(a, g.parents), Children: fields})
	case g.distinct == nil:
		g.numberParents()
	}
	if 2*len(g.distinct) > len(g.parents) {
		return col.Gather(a, g.parents)
	}
	return vector.Encoded(a, col.Gather(a, g.distinct), g.codes)
}

func (g *generator) numberParents() {
	distinct, codes := vector.Uninit[int32](g.output, len(g.parents)), vector.Uninit[int32](g.output, len(g.parents))
	code, last := int32(0), g.parents[0]
	for k, parent := range g.parents {
		code += int32(uint32(last-parent) >> 31) // they ascend
		distinct[code], codes[k], last = parent, code, parent
	}
	g.distinct, g.codes = distinct[:code+1], codes
}

func (g *generator) elementsOf(child *vector.Vector) *vector.Vector {
	switch {
	case vector.IsRun(g.elements):
		return child.Slice(g.output, int(g.elements[0]), len(g.elements))
	case g.Outer:
		return child.GatherOrNull(g.output, g.elements)
	}
	return child.Gather(g.output, g.elements)
}

// fieldOf moves only one field of the elements.
func (g *generator) fieldOf(structs *vector.Vector, field int) *vector.Vector {
	if structs.Dict == nil {
		narrowed := g.output.Make(*structs)
		narrowed.Children = g.output.Vectors(len(structs.Children))
		narrowed.Children[field], structs = structs.Children[field], narrowed
	}
	return g.elementsOf(structs).Field(g.output, field)
}

func (g *generator) positions(list *vector.Vector) *vector.Vector {
	v, spans := vector.New(g.output, types.Int, len(g.parents)), list.Spans()
	positions := vector.Values[int32](v)
	for k, element := range g.elements {
		if positions[k] = element - spans[g.parents[k]].Start; element < 0 {
			v.SetNull(k)
		}
	}
	return v
}
