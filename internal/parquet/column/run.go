package column

import (
	"github.com/nestql/nestql/internal/parquet/packed"
	"github.com/nestql/nestql/internal/vector"
)

// Run is some rows of a leaf: an entry for each value, and for each NULL or empty list on the way to one.
type Run struct {
	Len                      int    // entries
	Entries                  []int  // for each range of rows, how many it has
	Repetitions, Definitions []byte // empty where the leaf has none, or they were not read
	Present                  int    // entries that have a value

	reader *Reader
	// The values are those of plain, and then those of codes.
	plain    values
	borrowed bool // plain lies in the current page
	codes    []int32
}

func (run *Run) begin(a *vector.Arena, r *Reader, withRepetitions bool) {
	// Batches are much alike, so the last one tells how much room to take.
	last := *run
	*run = Run{Entries: last.Entries[:0], reader: r, Definitions: roomLike(a, last.Definitions), codes: roomLike(a, last.codes)}
	if withRepetitions {
		run.Repetitions = roomLike(a, last.Repetitions)
	}
}

func roomLike[T any](a *vector.Arena, last []T) []T {
	if len(last) == 0 || len(last) > 1<<20 {
		return nil
	}
	return packed.Buffer[T](a, len(last)+len(last)/8)[:0]
}

// detach copies values that lie in the page, before it is replaced.
func (run *Run) detach(a *vector.Arena) {
	if run.borrowed {
		v := run.plain
		run.plain, run.borrowed = values{}, false
		run.append(a, v)
	}
}

// add borrows the first values that it is given, since they are usually the only ones.
func (run *Run) add(a *vector.Arena, v values) {
	if run.plain.n == 0 {
		run.plain, run.borrowed = v, true
		return
	}
	run.detach(a)
	run.append(a, v)
}

func (run *Run) append(a *vector.Arena, v values) {
	to := &run.plain
	shift := int32(len(to.text))
	vector.CheckLen(len(to.text) + len(v.text))
	to.n += v.n
	to.data = append(vector.Grow(a, to.data, len(v.data)+packed.Slack), v.data...)
	to.text = append(vector.Grow(a, to.text, len(v.text)), v.text...)
	if shift > 0 {
		spans := as[vector.Span](*to)[to.n-v.n:]
		for i := range spans {
			spans[i].Start += shift
		}
	}
}

// resolveCodes turns codes into plain values, where a writer gave up on its dictionary.
func (run *Run) resolveCodes(a *vector.Arena) {
	if len(run.codes) > 0 {
		v := run.reader.dictionary.Gather(a, run.codes)
		if vector.NewBatch(v.Len, v).Weight() < int64(len(v.Bytes)) { // or all of the dictionary's text is copied
			v = v.Copy(a, a, vector.AllRows(v.Len))
		}
		run.codes = run.codes[:0]
		run.add(a, values{v.Len, v.Data, v.Bytes})
	}
}

// Vector returns n rows: the run's values where valid is set, and NULL elsewhere. Text in a dictionary stays there.
func (run *Run) Vector(a *vector.Arena, valid vector.Bitmap, n int) *vector.Vector {
	conversion := run.reader.conversion
	if run.Present == 0 {
		return vector.Nulls(a, conversion.Type, n)
	}
	var v *vector.Vector
	if run.plain.n > 0 {
		run.resolveCodes(a)
		v = conversion.vector(a, run.plain)
		if valid != nil {
			v.Len, v.Data = n, spreaders[conversion.Type.Width()](a, run.plain, valid, n)
		}
	} else {
		v = a.Make(vector.Vector{Type: conversion.Type, Len: n, Dict: run.reader.dictionary, Codes: run.codes})
		if valid != nil {
			v.Codes = packed.Spread(a, run.codes, valid, n)
		}
		if !conversion.Type.IsBytes() {
			v = v.Flat(a)
		}
	}
	v.Valid = valid
	return v
}

// spreaders has a function for each width of value.
var spreaders = [...]func(*vector.Arena, values, vector.Bitmap, int) []byte{
	1: spread[uint8], 2: spread[uint16], 4: spread[uint32], 8: spread[uint64], 16: spread[[2]uint64],
}

func spread[T any](a *vector.Arena, dense values, valid vector.Bitmap, n int) []byte {
	return valuesOf(packed.Spread(a, as[T](dense), valid, n), nil).data
}
