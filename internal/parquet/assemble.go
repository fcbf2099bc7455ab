package parquet

import (
	"errors"
	"fmt"

	"github.com/nestql/nestql/internal/parquet/column"
	"github.com/nestql/nestql/internal/parquet/layout"
	"github.com/nestql/nestql/internal/parquet/packed"
	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// Levels become vectors by operations on whole words of bits. A leaf's entries are one row of bits. Those
// that begin a row, or an element of the list at some depth, are that depth's slots; a node is valid in
// the slots whose definition level reaches its own; a list's span runs from one of its slots to the next.

// leaf is a column of the file that is being read, and its part of the current batch.
type leaf struct {
	file       *layout.Node
	conversion *column.Conversion
	reader     *column.Reader
	stage      int
	leader     *leaf // has the same repetition levels, and is read first

	bytes  int64 // of the open chunk, uncompressed
	batch  int
	window *window
	run    *column.Run
	slots  []slots // by depth
}

// slots are the entries of a leaf that begin a value at one depth.
type slots struct {
	mask  vector.Bitmap
	count int
}

// node builds the vectors of one value of the table from the leaves below it.
type node struct {
	typ      *types.Type
	file     *layout.Node
	children []*node // nil for one that is not needed, or not in the file
	shape    *leaf   // whose levels tell where the value is NULL, and how long its lists are
	stage    int     // the first that needs it
	// toVariants is set if typ is the struct that stores a variant.
	toVariants func(*vector.Arena, *vector.Vector) (*vector.Vector, error)

	batch    int
	own      *vector.Vector // without children
	elements int
}

// window is the rows that a batch is made of.
type window struct {
	ranges []column.Range
	rows   int
}

// assembler holds what the nodes need while they build one batch.
type assembler struct {
	arena vector.Arena
	batch int
	stage int
}

var errLevels = errors.New("its levels do not agree with each other")

func (as *assembler) load(l *leaf, w *window) (err error) {
	if l.batch == as.batch {
		return nil
	}
	var entries []int
	if l.leader != nil {
		entries = l.leader.run.Entries
	}
	if l.run, err = l.reader.Read(&as.arena, w.ranges, entries); err != nil {
		return l.fault(err)
	}
	l.batch, l.window = as.batch, w
	clear(l.slots)
	return nil
}

func (l *leaf) fault(err error) error {
	var classed *sqlerr.Error
	if errors.As(err, &classed) {
		return err
	}
	return fmt.Errorf("in the column `%s`, %w", sqlerr.Clip(l.file.Name), err)
}

func (l *leaf) slotsAt(a *vector.Arena, depth int) slots {
	if l.leader != nil {
		return l.leader.slotsAt(a, depth)
	}
	s, run, lists := &l.slots[depth], l.run, l.file.Lists
	switch {
	case s.mask != nil:
		return *s
	case len(lists) == 0:
		return slots{count: run.Len}
	case depth == 0:
		s.mask = packed.Below(a, run.Repetitions, 1)
	default:
		if s.mask = packed.AtLeast(a, run.Definitions, lists[depth-1]); depth < len(lists) {
			for w, word := range packed.Below(a, run.Repetitions, byte(depth+1)) {
				s.mask[w] &= word
			}
		}
	}
	s.count = s.mask.Count(run.Len)
	return *s
}

// validity returns in which of the slots the definition level is at least defined, and in how many.
func (l *leaf) validity(a *vector.Arena, in slots, defined byte) (vector.Bitmap, int) {
	if l.run.Present == l.run.Len || defined == 0 {
		return nil, in.count
	}
	valid := packed.AtLeast(a, l.run.Definitions, defined)
	if in.count < l.run.Len {
		valid = packed.Extract(a, valid, in.mask)
	}
	count := valid.Count(in.count)
	if count == in.count {
		return nil, count
	}
	return valid, count
}

// build returns the size values of n within a window, with the parts that are needed up to this stage.
func (as *assembler) build(n *node, w *window, size int) (*vector.Vector, error) {
	if err := as.buildOwn(n, w, size); err != nil || n.children == nil {
		return n.own, err
	}
	v := as.arena.Make(*n.own)
	v.Children = as.arena.Vectors(len(n.children))
	for i, child := range n.children {
		if child != nil && child.stage <= as.stage {
			var err error
			if v.Children[i], err = as.build(child, w, n.elements); err != nil {
				return nil, err
			}
		} else if n.typ.IsList() {
			v.Children[i] = vector.Nulls(&as.arena, n.typ.Fields[i].Type, n.elements)
		}
	}
	if n.toVariants != nil {
		return n.toVariants(&as.arena, v)
	}
	return v, nil
}

// buildOwn makes what n has apart from its children, once for each batch.
func (as *assembler) buildOwn(n *node, w *window, size int) error {
	if n.batch == as.batch {
		return nil
	}
	a, l, depth := &as.arena, n.shape, len(n.file.Lists)
	if err := as.load(l, w); err != nil {
		return err
	}
	own := l.slotsAt(a, depth)
	if own.count != size {
		return l.fault(errLevels)
	}
	valid, count := l.validity(a, own, n.file.Defined)
	switch {
	case n.file.IsLeaf && count != l.run.Present:
		return l.fault(errLevels)
	case n.file.IsLeaf:
		n.own = l.run.Vector(a, valid, size)
	case n.typ.IsList():
		elements := l.slotsAt(a, depth+1)
		vector.CheckLen(elements.count)
		n.own, n.elements = vector.Of(a, n.typ, packed.Spans(a, own.mask, elements.mask, size)...), elements.count
		n.own.Valid = valid
	default:
		n.own, n.elements = a.Make(vector.Vector{Type: n.typ, Len: size, Valid: valid}), size
	}
	n.batch = as.batch
	return nil
}

// buildNarrowed builds a node outside any list for just the rows of narrow, which are the rows kept of whole.
// What the filters had read of it covers whole, and is gathered.
func (as *assembler) buildNarrowed(n *node, whole, narrow *window, kept []int32) (*vector.Vector, error) {
	a := &as.arena
	if n.shape.batch != as.batch || n.shape.window != whole {
		return as.build(n, narrow, narrow.rows)
	}
	if n.typ.Kind != types.KindStruct || n.toVariants != nil {
		v, err := as.build(n, whole, whole.rows)
		if err != nil {
			return nil, err
		}
		return v.Gather(a, kept), nil
	}
	if err := as.buildOwn(n, whole, whole.rows); err != nil {
		return nil, err
	}
	v := vector.New(a, n.typ, narrow.rows)
	v.Valid = n.own.Valid.Gather(a, kept)
	for i, child := range n.children {
		if child != nil {
			var err error
			if v.Children[i], err = as.buildNarrowed(child, whole, narrow, kept); err != nil {
				return nil, err
			}
		}
	}
	return v, nil
}
