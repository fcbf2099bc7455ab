package output

import (
	"cmp"
	"slices"

	"github.com/nestql/nestql/internal/keys"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// A write keeps this many files open, over all its workers. The rows of further partitions wait in
// memory, and the largest lots are written as whole files when that runs short.
const maxOpenFiles = 128

// writer is one worker's share of a write.
type writer struct {
	*Files
	index      keys.Index
	partitions []*partition // by their numbers in index
	arena      *vector.Arena
	openFiles  int
	reserved   int64
	held       int64 // by all the partitions
}

type partition struct {
	folder  string
	values  []*vector.Vector
	file    *openFile
	waiting vector.Batch
	held    int64
}

func (w *writer) Write(_ int64, b vector.Batch) error {
	a, data := w.arena, len(b.Cols)-len(w.Partitions)
	a.Reset()
	ids := vector.Uninit[int32](a, b.Len)
	w.index.Add(a, b.Cols[data:], b.Rows, ids)
	for len(w.partitions) < w.index.Len() {
		w.partitions = append(w.partitions, w.newPartition(int32(len(w.partitions))))
	}
	sorted, starts := keys.Buckets(a, ids, b.Rows, len(w.partitions))
	b.Cols = b.Cols[:data]
	for id, p := range w.partitions {
		if rows := sorted[starts[id]:starts[id+1]]; len(rows) > 0 {
			if err := w.add(p, b.WithRows(rows)); err != nil {
				return err
			}
		}
	}
	return w.stayWithinBudget()
}

func (w *writer) newPartition(id int32) *partition {
	p := &partition{values: w.index.Keys(nil, []int32{id}, nil)}
	for i, v := range p.values {
		p.values[i] = v.Clone()
	}
	p.folder = PartitionFolder(types.Struct(w.Partitions...).Names(), p.values, 0, w.Zone)
	return p
}

func (w *writer) add(p *partition, b vector.Batch) error {
	defer w.recount(p)
	if p.file != nil || p.waiting.Len == 0 && w.openFiles < max(1, maxOpenFiles/max(1, w.Threads)) {
		return w.encode(p, b)
	}
	if p.waiting.Len == 0 {
		p.waiting = b.Copy(nil, w.arena)
		return nil
	}
	p.waiting = p.waiting.AppendCoded(w.arena, b, nil)
	return nil
}

func (w *writer) recount(p *partition) {
	held := p.waiting.Size()
	if p.file != nil && p.file.Encoder != nil {
		held += p.file.Encoder.Buffered()
	}
	w.held, p.held = w.held+held-p.held, held
}

func (w *writer) encode(p *partition, b vector.Batch) (err error) {
	for rows := b.Rows; len(rows) > 0 && err == nil; {
		if p.file == nil {
			if p.file, err = w.create(p); err != nil {
				return err
			}
			w.openFiles++
		}
		n := int64(len(rows))
		if w.MaxRows > 0 {
			n = min(n, w.MaxRows-p.file.Rows)
		}
		if encoder, ok := p.file.Encoder.(Parallel); ok {
			encoder.UseThreads(w.Threads / int(w.writers.Load()))
		}
		err = p.file.Encoder.Write(b.WithRows(rows[:n]))
		if rows, p.file.Rows = rows[n:], p.file.Rows+n; err == nil && p.file.Rows == w.MaxRows {
			err = w.closeFile(p)
		}
	}
	return err
}

func (w *writer) closeFile(p *partition) error {
	file := p.file
	if file == nil {
		return nil
	}
	p.file = nil
	w.openFiles--
	return w.finish(file)
}

// flush writes out all that a partition holds.
func (w *writer) flush(p *partition) error {
	const batchRows = 4096
	defer w.recount(p)
	waiting := p.waiting
	p.waiting = vector.Batch{}
	for start := 0; start < waiting.Len; start += batchRows {
		w.arena.Reset()
		if err := w.encode(p, waiting.Slice(w.arena, start, min(batchRows, waiting.Len-start))); err != nil {
			return err
		}
	}
	return w.closeFile(p)
}

// stayWithinBudget flushes the largest partitions, down to half of what is held, once memory is short.
func (w *writer) stayWithinBudget() error {
	const share, negligible = 0.5, 8 << 20
	if w.account.TryReserve(w.held-w.reserved, share) {
		w.reserved = w.held
		return nil
	}
	if w.Name == "" && w.held > min(negligible, w.Memory.Limit()/8) {
		largest, target := slices.Clone(w.partitions), w.held/2
		slices.SortFunc(largest, func(a, b *partition) int { return cmp.Compare(b.held, a.held) })
		for k := 0; w.held > target; k++ {
			if err := w.flush(largest[k]); err != nil {
				return err
			}
		}
	}
	growth := w.held - w.reserved
	w.reserved = w.held
	return w.account.Reserve(growth)
}

func (w *writer) Close() error {
	for _, p := range w.partitions {
		if err := w.flush(p); err != nil {
			return err
		}
	}
	return nil
}
