package parquet

import (
	"slices"
	"strings"

	"github.com/nestql/nestql/internal/files"
	"github.com/nestql/nestql/internal/parquet/column"
	"github.com/nestql/nestql/internal/parquet/layout"
	"github.com/nestql/nestql/internal/parquet/meta"
	"github.com/nestql/nestql/internal/skip"
	"github.com/nestql/nestql/internal/vector"
)

// witness is what a file can tell of the values at one path.
type witness struct {
	path       skip.Path
	absent     bool // the file lacks it, so it is always NULL
	leaf       *layout.Node
	conversion *column.Conversion // nil if the file can tell nothing
	reader     *column.Reader
	shared     bool // the scan reads the leaf too, with this reader

	// Of one row group.
	file   *files.Opened
	group  int
	chunk  meta.Chunk
	bounds skip.Bounds
}

// findWitness follows a path through the file's schema.
func (b *binder) findWitness(path skip.Path) *witness {
	w := &witness{path: path, leaf: b.footer.root}
	t, stored := b.format.schema, b.format.stored
	for _, i := range path {
		if i >= len(t.Fields) || w.leaf.IsLeaf || w.leaf.Nesting != t.Kind {
			return w
		}
		child, err := b.child(w.leaf, t, i, stored.child(i))
		if child == nil {
			w.absent = err == nil
			return w
		}
		w.leaf, t, stored = child, t.Fields[i].Type, stored.child(i)
	}
	if w.leaf.IsLeaf {
		w.conversion = column.NewConversion(w.leaf.Element, t, b.footer.calendar)
	}
	return w
}

func (w *witness) boundsOf(footer *footer, s *meta.Statistics, onlyNulls bool) skip.Bounds {
	if onlyNulls {
		return skip.Bounds{NoValues: true}
	}
	bounds := skip.Bounds{NoNulls: s.Nulls == 0, NoNaNs: s.NaNs == 0 || !w.conversion.Type.IsFloating()}
	// parquet-go's bounds leave out numbers that lie near a NaN.
	if bounds.NoNaNs || !strings.Contains(footer.CreatedBy, "parquet-go") {
		bounds.Range = w.conversion.Range(s, footer.order(w.leaf))
	}
	return bounds
}

// inGroup returns a row group's chunk, and what its statistics say.
func (w *witness) inGroup(footer *footer, group int) (meta.Chunk, skip.Bounds) {
	if w.conversion == nil {
		return meta.Chunk{}, skip.Bounds{NoValues: w.absent}
	}
	chunk, err := footer.Chunk(group, w.leaf.Leaf)
	if err != nil {
		return meta.Chunk{}, skip.Bounds{}
	}
	return chunk, w.boundsOf(footer, &chunk.Statistics, chunk.Statistics.Nulls == chunk.Values)
}

// evidence is the skip.Zone of the row group that a decoder has open, or of one page of it.
type evidence struct {
	decoder   *decoder
	witnesses []*witness

	page       *witness // nil for the whole row group
	pageBounds skip.Bounds
}

func (e *evidence) witness(path skip.Path) *witness {
	d := e.decoder
	i := slices.IndexFunc(e.witnesses, func(w *witness) bool { return slices.Equal(w.path, path) })
	if i < 0 {
		i, e.witnesses = len(e.witnesses), append(e.witnesses, d.newWitness(path))
	}
	w := e.witnesses[i]
	if w.file != d.file || w.group != d.group {
		w.file, w.group = d.file, d.group
		if w.chunk, w.bounds = w.inGroup(d.footer, d.group); w.reader != nil && !w.shared {
			w.reader.Open(d.file.Handle, w.chunk, d.footer.RowGroups[d.group].Rows)
		}
	}
	return w
}

// newWitness gives a witness the scan's own reader if it can, so that a dictionary is decoded just once.
func (d *decoder) newWitness(path skip.Path) *witness {
	w := d.findWitness(path)
	if w.conversion == nil {
		return w
	}
	if i := slices.IndexFunc(d.leaves, func(l *leaf) bool { return l.file.Leaf == w.leaf.Leaf && l.conversion != nil }); i >= 0 {
		w.reader, w.shared = d.leaves[i].reader, true
	} else {
		w.reader = d.binder.worker.NewReader(w.leaf, w.conversion)
	}
	return w
}

func (e *evidence) Bounds(path skip.Path) skip.Bounds {
	if w := e.witness(path); w != e.page {
		return w.bounds
	}
	return e.pageBounds
}

// Distinct gives a dictionary only where testing its entries costs much less than testing the rows.
func (e *evidence) Distinct(path skip.Path) *vector.Vector {
	const fewEntries = 2048
	w := e.witness(path)
	if e.page != nil || !w.chunk.OnlyCodes {
		return nil
	}
	if header, ok := w.reader.DictionaryHeader(); !ok || int64(header.Entries) > max(fewEntries, w.chunk.Values/8) {
		return nil
	}
	dictionary, _ := w.reader.Dictionary() // a fault will show if the rows are read
	return dictionary
}

func (e *evidence) Lacks(path skip.Path, values *vector.Vector) bool {
	w := e.witness(path)
	return e.page == nil && w.reader != nil && w.reader.Lacks(values)
}

// rowsThatMayMatch returns the rows of a piece that neither its row group's evidence nor the page index rules out.
func (d *decoder) rowsThatMayMatch(piece files.Piece) []column.Range {
	rows := []column.Range{{Start: piece.Start, End: piece.End}}
	conditions, counters := d.request.Skip(), d.request.Counters
	d.evidence.decoder, d.evidence.page = d, nil
	zone := d.file.Zone(&d.evidence)
	if reason := skip.Excludes(conditions, zone); reason != "" {
		if piece.Start == 0 {
			counters.RuledOut("row groups by "+reason, 1)
		}
		return nil
	}
	if piece.Start == 0 {
		counters.RowGroups.Read.Add(1)
	}
	for _, path := range skip.Paths(conditions) {
		if slices.ContainsFunc(d.evidence.witnesses, func(w *witness) bool { return slices.Equal(w.path, path) }) {
			rows = without(rows, d.excludedPages(d.evidence.witness(path), piece, conditions, zone))
		}
	}
	return rows
}

// excludedPages returns the rows of a piece whose pages of one leaf cannot meet the conditions.
func (d *decoder) excludedPages(w *witness, piece files.Piece, conditions []*skip.Condition, zone skip.Zone) (excluded []column.Range) {
	if w.chunk.ColumnIndex.Length == 0 || len(w.reader.Pages()) < 2 {
		return nil
	}
	data, err := w.chunk.ColumnIndex.Read(d.file, d.file.Size)
	if err != nil {
		return nil
	}
	pages := w.reader.Pages()
	for i, statistics := range meta.DecodeColumnIndex(data, len(pages)) {
		rows := column.Range{Start: pages[i].FirstRow, End: d.footer.RowGroups[d.group].Rows}
		if i+1 < len(pages) {
			rows.End = pages[i+1].FirstRow
		}
		if rows.End <= piece.Start || rows.Start >= piece.End {
			continue
		}
		d.evidence.page, d.evidence.pageBounds = w, w.boundsOf(d.footer, &statistics.Statistics, statistics.OnlyNulls)
		if reason := skip.Excludes(conditions, zone); reason != "" {
			d.request.Counters.RuledOut("pages by "+reason, 1)
			excluded = append(excluded, rows)
		}
	}
	return excluded
}

// without returns the parts of rows that are not in excluded. Both are in order.
func without(rows, excluded []column.Range) (rest []column.Range) {
	for _, r := range rows {
		for ; len(excluded) > 0 && excluded[0].Start < r.End; excluded = excluded[1:] {
			if excluded[0].Start > r.Start {
				rest = append(rest, column.Range{Start: r.Start, End: excluded[0].Start})
			}
			if r.Start = max(r.Start, excluded[0].End); r.Start > r.End {
				break
			}
		}
		if r.Start < r.End {
			rest = append(rest, r)
		}
	}
	return rest
}
