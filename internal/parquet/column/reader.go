package column

import (
	"errors"
	"sort"

	"github.com/nestql/nestql/internal/files"
	"github.com/nestql/nestql/internal/parquet/layout"
	"github.com/nestql/nestql/internal/parquet/meta"
	"github.com/nestql/nestql/internal/parquet/packed"
	"github.com/nestql/nestql/internal/vector"
)

// Range is the rows of a row group from Start up to End.
type Range struct{ Start, End int64 }

// Reader is a position in a chunk of one leaf. It keeps its buffers from chunk to chunk.
type Reader struct {
	worker     *Worker
	leaf       *layout.Node
	conversion *Conversion // nil to read only levels

	chunk  meta.Chunk
	rows   int64
	window window
	row    int64 // the next to start
	next   int64 // where the page after the current one lies
	page   page

	pages      []meta.PageLocation
	knowsPages bool
	dictionary *vector.Vector
	shared     *SharedDictionary // nil unless other workers read this chunk too

	buffer, dictionaryBuffer []byte
	pageArena                vector.Arena
	dictionaryArena          *vector.Arena
	run                      Run
}

// NewReader returns a reader of a leaf. With no conversion, it reads only levels.
func (w *Worker) NewReader(leaf *layout.Node, conversion *Conversion) *Reader {
	r := &Reader{worker: w, leaf: leaf, conversion: conversion, dictionaryArena: &vector.Arena{Limit: w.Limit}}
	r.pageArena.Limit = w.Limit
	return r
}

// Open moves to the start of a chunk of so many rows, and reads nothing yet.
func (r *Reader) Open(file *files.Handle, chunk meta.Chunk, rows int64) {
	r.chunk, r.rows, r.pages, r.knowsPages, r.dictionary, r.shared = chunk, rows, nil, false, nil, nil
	r.window.reset(r.worker, file, &chunk)
	r.jump(meta.PageLocation{Offset: chunk.Offset})
}

func (r *Reader) jump(to meta.PageLocation) { r.row, r.next, r.page = to.FirstRow, to.Offset, page{} }

// Pages returns the chunk's data pages, if the file has an index of them.
func (r *Reader) Pages() []meta.PageLocation {
	if !r.knowsPages && r.chunk.OffsetIndex.Length > 0 {
		// The pages can be found without it, so a damaged index is as good as none.
		if data, err := r.chunk.OffsetIndex.Read(r.window.file, r.window.file.Size); err == nil {
			r.pages = meta.DecodeOffsetIndex(data, &r.chunk, r.rows)
		}
	}
	r.knowsPages = true
	return r.pages
}

// Read returns the given rows, which last until the next call and no longer than a's memory. entries,
// unless it is nil, is the Entries that a leaf within the same lists found for them, and spares this one
// its repetition levels.
func (r *Reader) Read(a *vector.Arena, ranges []Range, entries []int) (*Run, error) {
	run := &r.run
	run.begin(a, r, entries == nil)
	for i, rows := range ranges {
		before := run.Len
		err := r.seek(a, rows.Start)
		switch n := int(rows.End - rows.Start); {
		case err != nil:
		case len(r.leaf.Lists) == 0:
			err = r.advanceEntries(a, n, run)
		case entries != nil:
			err = r.advanceEntries(a, entries[i], run)
		default:
			if err = r.advanceRows(a, n, run); err == nil && run.Repetitions[before] != 0 {
				err = errors.New("a row starts within a list")
			}
		}
		if err != nil {
			return nil, err
		}
		r.row, run.Entries = rows.End, append(run.Entries, run.Len-before)
	}
	return run, nil
}

// PageEnd returns the row at which the page of the given row ends, for a leaf outside lists whose reader
// stands at that row. Otherwise it reports false. It ends the life of the last Run.
func (r *Reader) PageEnd(row int64) (int64, bool) {
	r.run.borrowed = false
	if row != r.row || len(r.leaf.Lists) > 0 || r.turnPage(nil) != nil { // Read will meet the same fault
		return 0, false
	}
	return row + int64(r.page.left()), true
}

func (r *Reader) seek(a *vector.Arena, row int64) error {
	if row == r.row {
		return nil
	}
	r.run.detach(a)
	if row < r.row {
		r.jump(meta.PageLocation{Offset: r.chunk.Offset})
	}
	if pages := r.Pages(); pages != nil {
		target := sort.Search(len(pages), func(i int) bool { return pages[i].FirstRow > row }) - 1
		if pages[target].Offset >= r.next {
			passed := sort.Search(target, func(i int) bool { return pages[i].Offset >= r.next })
			r.worker.Counters.Pages.Total.Add(int64(target - passed))
			r.jump(pages[target])
		}
	}
	if len(r.leaf.Lists) == 0 {
		return r.advanceEntries(a, int(row-r.row), nil)
	}
	return r.advanceRows(a, int(row-r.row), nil)
}

// advanceEntries moves over n entries, and adds them to run unless it is nil.
func (r *Reader) advanceEntries(a *vector.Arena, n int, run *Run) error {
	for n > 0 {
		if err := r.turnPage(a); err != nil {
			return err
		}
		step := min(n, r.page.left())
		if err := r.take(a, step, run); err != nil {
			return err
		}
		n -= step
	}
	return nil
}

// advanceRows moves over n rows of a leaf within a list, and adds them to run unless it is nil.
func (r *Reader) advanceRows(a *vector.Arena, n int, run *Run) error {
	var keep *[]byte
	if run != nil {
		keep = &run.Repetitions
	}
	// The last row may go on in the next page, but not in a file with a page index.
	for n > 0 || r.page.left() == 0 && r.pages == nil && r.next < r.window.end {
		if err := r.turnPage(a); n == 0 && errors.Is(err, errNoMorePages) {
			return nil
		} else if err != nil {
			return err
		}
		if err := r.openLevels(); err != nil {
			return err
		}
		entries, started, err := r.page.findRows(a, n, keep)
		if err != nil {
			return err
		}
		if err := r.take(a, entries, run); err != nil {
			return err
		}
		n -= started
	}
	return nil
}

// turnPage makes sure that the current page has entries left.
func (r *Reader) turnPage(a *vector.Arena) error {
	if r.page.left() > 0 {
		return nil
	}
	r.run.detach(a)
	return r.nextPage()
}

// take moves over n entries of the current page, and adds them to run unless it is nil.
func (r *Reader) take(a *vector.Arena, n int, run *Run) (err error) {
	p := &r.page
	if run == nil || n == 0 {
		p.at += n
		return nil
	}
	if err := r.openLevels(); err != nil {
		return err
	}
	present := n
	if r.leaf.Defined == 0 {
		p.valuesBehind, p.definitionAt = p.valuesBehind+p.at-p.definitionAt, p.at+n
	} else {
		run.Definitions = extend(a, run.Definitions, n)
		if present, err = p.readDefinitions(a, run.Definitions[run.Len:], r.leaf.Defined); err != nil {
			return err
		}
	}
	p.at, run.Len, run.Present = p.at+n, run.Len+n, run.Present+present
	if r.conversion == nil || present == 0 {
		return nil
	}
	return r.takeValues(a, present, run)
}

func (r *Reader) takeValues(a *vector.Arena, n int, run *Run) error {
	if err := r.openValues(); err != nil {
		return err
	}
	p := &r.page
	behind := p.valuesBehind
	if p.valuesBehind = 0; meta.HoldsCodes(p.Encoding) {
		run.codes = extend(a, run.codes, n)
		codes := run.codes[len(run.codes)-n:]
		if err := errors.Join(p.codes.Skip(behind), p.codes.Codes(codes)); err != nil {
			return err
		}
		if int(packed.Max(codes)) >= r.dictionary.Len {
			return errors.New("a code lies outside its dictionary")
		}
		return nil
	}
	if err := p.plain.skip(behind); err != nil {
		return err
	}
	v, err := p.plain.next(a, n)
	if err != nil {
		return err
	}
	if v, err = r.conversion.apply(a, v); err == nil {
		run.resolveCodes(a)
		run.add(a, v)
	}
	return err
}
