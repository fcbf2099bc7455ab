package files

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/nestql/nestql/internal/eval"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/skip"
	"github.com/nestql/nestql/internal/source"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// smallFile is the size up to which a file among many is one morsel. Its worker opens it, so that
// workers do not queue to read footers.
const smallFile = 4 << 20

// scan hands out the pieces of a table's files in order. It holds at most a file open for each worker,
// and one more.
type scan struct {
	table   *Table
	request *Request
	layout  eval.Layout
	total   int64 // bytes of the files that are to be read
	emitted atomic.Int64

	mutex   sync.Mutex
	files   []*File // not yet claimed
	claimed int64   // bytes of the others
	current *Opened
	pieces  []Piece // of current, not yet claimed
	share   int64   // the progress that each of them stands for
	morsels int
	open    map[*Opened]bool
}

// Scan implements source.Source.
func (t *Table) Scan(ctx context.Context, request *source.Request) (source.Scan, error) {
	s := &scan{table: t, request: &Request{Request: *request}, layout: eval.Layout{}, open: map[*Opened]bool{}}
	if s.request.Counters == nil {
		s.request.Counters = &source.Counters{}
	}
	for position, column := range request.Columns {
		s.layout[column.ID] = position
		if t.isData(column.Index) {
			s.request.Data = append(s.request.Data, column)
			s.request.Positions = append(s.request.Positions, position)
		}
	}
	all, err := s.findFiles(ctx, request.Filters)
	if err != nil {
		return nil, err
	}
	s.files = all
	s.request.Filters = slices.DeleteFunc(slices.Clone(request.Filters), s.applyToFiles)
	for _, f := range s.files {
		s.total += f.Size
	}
	counters := s.request.Counters
	counters.Files.Total.Add(int64(len(all)))
	counters.Bytes.Total.Add(sizeOf(all))
	counters.Progress.Total.Add(s.total)
	if ruledOut := len(all) - len(s.files); ruledOut > 0 {
		counters.RuledOut("files by partition values", int64(ruledOut))
	}
	return s, nil
}

// applyToFiles drops the files that fail a filter, and reports whether that settles it. One that raises
// an error is left to the rows, since an earlier filter may keep it from them.
func (s *scan) applyToFiles(filter expr.Expr) bool {
	needs := expr.Demands{}
	needs.Add(filter, types.Whole)
	for id, need := range needs {
		column := s.request.Columns[s.layout[id]].Index
		if s.table.isData(column) || s.table.isMetadata(column) && need.Child(rowIndexField) != nil {
			return false
		}
	}
	if !expr.Deterministic(filter) {
		return false
	}
	var kept []*File
	var a vector.Arena
	program, batch := eval.Compile(filter, s.layout), vector.NewBatch(1, make([]*vector.Vector, len(s.layout))...)
	for _, f := range s.files {
		a.Reset()
		for id := range needs {
			batch.Cols[s.layout[id]] = s.table.constant(&a, f, s.request.Columns[s.layout[id]].Index)
		}
		rows, err := program.Select(&a, batch)
		if err != nil {
			return false
		}
		if len(rows) > 0 {
			kept = append(kept, f)
		}
	}
	s.files = kept
	return true
}

func (s *scan) NewReader() source.Reader {
	return &reader{scan: s, decoder: s.table.format.NewDecoder(s.request), out: newOutput(s)}
}

func (s *scan) Close() (err error) {
	for file := range s.open {
		err = errors.Join(err, file.Close())
	}
	clear(s.open)
	return err
}

// split opens a file and cuts it up. It gives no pieces, and leaves nothing open, for a file that need not be read.
func (s *scan) split(ctx context.Context, f *File, following int64) (*Opened, []Piece, error) {
	counters := s.request.Counters
	if skip.Excludes(s.request.Skip(), fileZone{s.table, f, f.Zone}) != "" {
		counters.RuledOut("files by statistics", 1)
		return nil, nil, nil
	}
	file := &Opened{File: f, Following: following, table: s.table}
	var err error
	if f.Deleted != nil {
		if file.deleted, err = f.Deleted(ctx); err != nil {
			return nil, nil, err
		}
	}
	if file.Handle, err = s.table.files.Open(ctx, f); err != nil {
		return nil, nil, s.failure(f, err)
	}
	counters.Files.Read.Add(1)
	pieces, err := s.table.format.Split(ctx, s.request, file, s.piecesWanted(f))
	if err != nil || len(pieces) == 0 {
		_ = file.Close() // nothing was written
		return nil, nil, s.failure(f, err)
	}
	return file, pieces, nil
}

// piecesWanted gives a file its share of a few pieces for each worker.
func (s *scan) piecesWanted(f *File) int {
	if s.request.Threads <= 1 {
		return 1
	}
	return max(1, int(float64(4*s.request.Threads)*float64(f.Size)/float64(s.total+1)+0.5))
}

// failure returns the error that a file's failure is for the query: none, if the options pass over it.
func (s *scan) failure(f *File, err error) error {
	if err == nil {
		return nil
	}
	if !s.table.files.tolerates(err) {
		return readError(f, err)
	}
	if s.request.Warn != nil {
		s.request.Warn("Passed over the rest of '" + f.Path + "': " + err.Error() + ".")
	}
	return nil
}

// reader is one worker's share of a scan.
type reader struct {
	scan    *scan
	decoder Decoder
	out     *Output

	// The claimed morsel is all of a small file, or a piece of an open one.
	whole    *File
	file     *Opened
	piece    Piece
	progress int64
}

func (r *reader) Claim(ctx context.Context) (morsel int, ok bool, err error) {
	s := r.scan
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.request.Limit > 0 && s.emitted.Load() >= s.request.Limit {
		return 0, false, nil
	}
	for r.whole = nil; len(s.pieces) == 0 && r.whole == nil; {
		if len(s.files) == 0 || ctx.Err() != nil {
			return 0, false, ctx.Err()
		}
		f := s.files[0]
		s.files, s.claimed = s.files[1:], s.claimed+f.Size
		if f.Size <= smallFile && s.piecesWanted(f) == 1 {
			r.whole, r.progress = f, f.Size
		} else if err := s.begin(ctx, f); err != nil {
			return 0, false, err
		}
	}
	if r.whole == nil {
		r.file, r.piece, r.progress, s.pieces = s.current, s.pieces[0], s.share, s.pieces[1:]
	}
	s.morsels++
	return s.morsels - 1, true, nil
}

// begin makes f the file whose pieces are handed out.
func (s *scan) begin(ctx context.Context, f *File) (err error) {
	if s.current, s.pieces, err = s.split(ctx, f, s.total-s.claimed); s.current != nil {
		s.current.pending, s.open[s.current], s.share = len(s.pieces), true, f.Size/int64(len(s.pieces))
	}
	s.request.Counters.Progress.Read.Add(f.Size - s.share*int64(len(s.pieces)))
	return err
}

func (r *reader) Read(ctx context.Context, emit func(vector.Batch) error) error {
	s := r.scan
	defer s.request.Counters.Progress.Read.Add(r.progress)
	if r.whole == nil {
		defer s.release(r.file)
		return r.decode(ctx, r.file, emit, r.piece)
	}
	file, pieces, err := s.split(ctx, r.whole, s.total) // no other worker gets a piece of it
	if file == nil {
		return err
	}
	defer func() { _ = file.Close() }() // nothing was written
	return r.decode(ctx, file, emit, pieces...)
}

func (r *reader) decode(ctx context.Context, file *Opened, emit func(vector.Batch) error, pieces ...Piece) error {
	r.out.begin(ctx, file, emit)
	for _, piece := range pieces {
		err := r.decoder.Decode(ctx, file, piece, r.out)
		switch {
		case errors.Is(r.out.err, errEnough):
			return nil
		case r.out.err != nil:
			return r.out.err
		case err != nil:
			return r.scan.failure(file.File, err)
		}
	}
	return nil
}

func (s *scan) release(file *Opened) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if file.pending--; file.pending == 0 {
		delete(s.open, file)
		_ = file.Close() // nothing was written
	}
}
