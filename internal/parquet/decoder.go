package parquet

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/files"
	"github.com/nestql/nestql/internal/parquet/column"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

const (
	// batchBytes is about the most that the decoded values of one batch take.
	batchBytes = 4 << 20
	// longValue is the bytes in a row from which copying a leaf costs more than a shorter batch.
	longValue = 48
)

// decoder is one worker's state. It stays bound from file to file while their schemas are the same.
type decoder struct {
	assembler
	format  *Format
	request *files.Request
	worker  column.Worker
	needs   []demands // for each of request.Data

	binder
	columns  []*node // for each of request.Data; nil if the file lacks it
	evidence evidence

	file      *files.Opened
	group     int
	batchRows int
	bulkiest  *leaf // of the leaves with long values, the largest of those that are read first; or nil

	whole, narrow window
}

// NewDecoder implements files.Format.
func (f *Format) NewDecoder(request *files.Request) files.Decoder {
	d := &decoder{format: f, request: request, worker: column.Worker{Counters: request.Counters, Limit: math.MaxInt64}}
	if request.Memory != nil {
		d.worker.Limit, d.arena.Limit = request.Memory.Limit(), request.Memory.Limit()
	}
	d.needs = make([]demands, len(request.Data))
	for _, filter := range request.Filters {
		needed := expr.Demands{}
		needed.Add(filter, types.Whole)
		for i, c := range request.Data {
			d.needs[i] = append(d.needs[i], needed[c.ID])
		}
	}
	for i, c := range request.Data {
		d.needs[i] = append(d.needs[i], c.Demand)
	}
	return d
}

// Decode implements files.Decoder.
func (d *decoder) Decode(_ context.Context, file *files.Opened, piece files.Piece, out *files.Output) error {
	if err := d.open(file, piece.Index); err != nil {
		return err
	}
	if shared := file.State.(*splitFile).shared[piece.Index]; shared != nil {
		piece = shared.join(d, piece)
	}
	for _, rows := range d.rowsThatMayMatch(piece) {
		for rows.Start < rows.End {
			batch := column.Range{Start: rows.Start, End: min(d.batchEnd(rows.Start), rows.End)}
			if err := d.decodeBatch(batch, out); err != nil {
				d.file = nil // the readers may have stopped anywhere
				return err
			}
			rows.Start = batch.End
		}
	}
	return nil
}

// batchEnd ends a batch with a page of the bulkiest leaf, whose values can then be used where they lie.
func (d *decoder) batchEnd(start int64) int64 {
	end := start + int64(d.batchRows)
	// A leaf behind a filter may not be read at all, and PageEnd can tell that only past the first row.
	if d.bulkiest != nil && (d.bulkiest.stage == 0 || start > 0) {
		if pageEnd, ok := d.bulkiest.reader.PageEnd(start); ok {
			return min(end, pageEnd)
		}
	}
	return end
}

func (d *decoder) bind(footer *footer) (err error) {
	if old := d.footer; old != nil && old.calendar == footer.calendar && (old == footer || slices.Equal(old.Schema, footer.Schema)) {
		d.footer = footer
		return nil
	}
	d.binder, d.evidence = binder{format: d.format, footer: footer, worker: &d.worker}, evidence{}
	d.columns = make([]*node, len(d.request.Data))
	for i, c := range d.request.Data {
		if d.columns[i], err = d.bindField(footer.root, d.format.schema, c.Index, d.format.stored, d.needs[i]); err != nil {
			d.footer = nil
			return err
		}
	}
	d.request.Counters.Leaves.Read.Store(int64(len(d.leaves)))
	d.request.Counters.Leaves.Total.Store(int64(len(footer.root.Leaves())))
	return nil
}

// open points the readers at a row group. If they are in it already, they keep their places and dictionaries.
func (d *decoder) open(file *files.Opened, group int) error {
	if file == d.file && group == d.group {
		return nil
	}
	d.file = nil
	if err := d.bind(file.State.(*splitFile).footer); err != nil {
		return err
	}
	rows, size := d.footer.RowGroups[group].Rows, 1.0
	d.bulkiest = nil
	gathered := d.gather(file.Handle, group)
	for _, l := range d.leaves {
		chunk, err := d.footer.Chunk(group, l.file.Leaf)
		if err != nil {
			return err
		}
		l.reader.Open(cmp.Or(gathered[l.stage], file.Handle), chunk, rows)
		l.bytes = chunk.Uncompressed
		if best := d.bulkiest; l.bytes > longValue*rows && (best == nil || cmp.Or(best.stage-l.stage, cmp.Compare(l.bytes, best.bytes)) > 0) {
			d.bulkiest = l
		}
		size += float64(max(chunk.Uncompressed, 0)) + 10*float64(chunk.Values)
	}
	d.file, d.group = file, group
	d.batchRows = max(1, int(min(float64(d.request.BatchRows), batchBytes*float64(rows)/size)))
	return nil
}

// decodeBatch reads the leaves of each filter in turn, and stops as soon as no row is left.
func (d *decoder) decodeBatch(rows column.Range, out *files.Output) error {
	d.arena.Reset()
	d.batch++
	d.whole = window{append(d.whole.ranges[:0], rows), int(rows.End - rows.Start)}
	b, err := out.Start(d.footer.RowGroups[d.group].FirstRow+rows.Start, d.whole.rows)
	for d.stage = 0; err == nil && len(b.Rows) > 0; d.stage++ {
		if d.stage == len(d.request.Filters) {
			if b, err = d.buildRest(b); err != nil {
				return err
			}
			return out.Send(b)
		}
		if err = d.buildColumns(b, nil); err == nil {
			b.Rows, err = out.Filter(d.stage, b)
		}
	}
	return err
}

// buildColumns fills in the data columns that this stage needs: all their rows, or with kept only d.narrow.
func (d *decoder) buildColumns(b vector.Batch, kept []int32) (err error) {
	for i, n := range d.columns {
		switch col := &b.Cols[d.request.Positions[i]]; {
		case d.needs[i][d.stage] == nil:
		case n == nil:
			*col = vector.Nulls(&d.arena, d.format.schema.Fields[d.request.Data[i].Index].Type, b.Len)
		case kept == nil:
			*col, err = d.build(n, &d.whole, b.Len)
		default:
			*col, err = d.buildNarrowed(n, &d.whole, &d.narrow, kept)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// buildRest completes a batch that has been filtered. Where few rows are left, it decodes only around them.
func (d *decoder) buildRest(b vector.Batch) (vector.Batch, error) {
	if !d.narrowTo(b.Rows) {
		return b, d.buildColumns(b, nil)
	}
	first := d.whole.ranges[0].Start
	kept, rows := vector.Uninit[int32](&d.arena, d.narrow.rows)[:0], vector.Uninit[int32](&d.arena, len(b.Rows))[:0]
	for _, r := range d.narrow.ranges {
		for row := int32(r.Start - first); row < int32(r.End-first); row++ {
			if row == b.Rows[len(rows)] {
				rows = append(rows, int32(len(kept)))
			}
			kept = append(kept, row)
		}
	}
	for _, position := range d.request.Positions {
		b.Cols[position] = nil
	}
	for i, col := range b.Cols {
		b.Cols[i] = col.Gather(&d.arena, kept)
	}
	b.Len, b.Rows = len(kept), rows
	return b, d.buildColumns(b, kept)
}

// narrowTo sets d.narrow to ranges that cover rows, and reports whether decoding just those is the cheaper way.
func (d *decoder) narrowTo(rows vector.Rows) bool {
	const rangeCost = 48 // in rows that could be decoded in the time that a seek takes
	if len(rows) > d.whole.rows/2 {
		return false
	}
	first, ranges, covered := d.whole.ranges[0].Start, d.narrow.ranges[:0], int64(0)
	for _, i := range rows {
		if row, last := first+int64(i), len(ranges)-1; last >= 0 && row-ranges[last].End < rangeCost {
			covered, ranges[last].End = covered+row+1-ranges[last].End, row+1
		} else {
			covered, ranges = covered+1, append(ranges, column.Range{Start: row, End: row + 1})
		}
		if int(covered)+rangeCost*(len(ranges)-1) > d.whole.rows/2 {
			break
		}
	}
	d.narrow = window{ranges, int(covered)}
	return d.narrow.rows+rangeCost*(len(ranges)-1) <= d.whole.rows/2
}
