package files

import (
	"context"
	"errors"
	"slices"

	"github.com/nestql/nestql/internal/eval"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// errEnough stops a decoder whose morsel alone meets the request's limit.
var errEnough = errors.New("the limit is reached")

// Output takes the rows that one worker decodes, adds the columns that are not data, applies the
// filters and passes the rest on. A format calls Emit or, to decode only the rows that the filters keep,
// Start, Filter and Send.
type Output struct {
	scan    *scan
	filters eval.List
	arena   vector.Arena
	cols    []*vector.Vector

	ctx       context.Context
	file      *Opened
	constants []*vector.Vector // by position in a batch; nil for data
	emit      func(vector.Batch) error
	sent      int64
	err       error // raised by the query, not by the file
}

func newOutput(s *scan) *Output {
	n := len(s.request.Columns)
	o := &Output{scan: s, filters: eval.CompileAll(s.request.Filters, s.layout), cols: make([]*vector.Vector, n), constants: make([]*vector.Vector, n)}
	if s.request.Memory != nil {
		o.arena.Limit = s.request.Memory.Limit()
	}
	return o
}

func (o *Output) begin(ctx context.Context, file *Opened, emit func(vector.Batch) error) {
	if file != o.file {
		for position, column := range o.scan.request.Columns {
			if !o.scan.table.isData(column.Index) {
				o.constants[position] = o.scan.table.constant(nil, file.File, column.Index)
			}
		}
	}
	o.ctx, o.file, o.emit, o.sent, o.err = ctx, file, emit, 0, nil
}

// Emit passes on n rows, given a vector for each of the request's Data. It borrows them.
func (o *Output) Emit(n int, data []*vector.Vector) error {
	b, err := o.Start(0, n)
	for i, position := range o.scan.request.Positions {
		b.Cols[position] = data[i]
	}
	for i := 0; i < len(o.filters) && err == nil; i++ {
		b.Rows, err = o.Filter(i, b)
	}
	if err != nil {
		return err
	}
	return o.Send(b)
}

// Start returns a batch for the n rows from a position in the file. Its data columns are nil, for the
// format to fill, and its selection lacks the deleted rows. It ends the life of the batch before.
func (o *Output) Start(first int64, n int) (vector.Batch, error) {
	o.arena.Reset()
	for position, value := range o.constants {
		switch {
		case value == nil:
			o.cols[position] = nil
		case o.scan.table.isMetadata(o.scan.request.Columns[position].Index):
			o.cols[position] = o.metadata(value, first, n)
		default:
			o.cols[position] = vector.Repeat(&o.arena, value, 0, n)
		}
	}
	o.err = o.ctx.Err()
	return vector.Batch{Cols: o.cols, Len: n, Rows: o.liveRows(first, n)}, o.err
}

func (o *Output) metadata(value *vector.Vector, first int64, n int) *vector.Vector {
	v := vector.New(&o.arena, value.Type, n)
	for i, field := range value.Children[:rowIndexField] {
		v.Children[i] = vector.Repeat(&o.arena, field, 0, n)
	}
	if len(v.Children) > rowIndexField {
		positions := vector.Uninit[int64](&o.arena, n)
		for i := range positions {
			positions[i] = first + int64(i)
		}
		v.Children[rowIndexField] = vector.Of(&o.arena, types.BigInt, positions...)
	}
	return v
}

func (o *Output) liveRows(first int64, n int) vector.Rows {
	from, _ := slices.BinarySearch(o.file.deleted, first)
	to, _ := slices.BinarySearch(o.file.deleted, first+int64(n))
	deleted := vector.Uninit[int32](&o.arena, to-from)
	for i, position := range o.file.deleted[from:to] {
		deleted[i] = int32(position - first)
	}
	return vector.Without(&o.arena, vector.AllRows(n), deleted)
}

// Filter returns those of b.Rows that pass the request's filter i. b needs only what that filter demands.
func (o *Output) Filter(i int, b vector.Batch) (vector.Rows, error) {
	if len(b.Rows) > 0 {
		b.Rows, o.err = o.filters[i].SelectInParts(&o.arena, b)
	}
	return b.Rows, o.err
}

// Send passes on a batch that has been through every filter.
func (o *Output) Send(b vector.Batch) error {
	if len(b.Rows) == 0 {
		return nil
	}
	o.sent += int64(len(b.Rows))
	o.scan.emitted.Add(int64(len(b.Rows)))
	if o.err = o.emit(b); o.err == nil && o.scan.request.Limit > 0 && o.sent >= o.scan.request.Limit {
		o.err = errEnough
	}
	return o.err
}
