// Package store holds the rows of blocking operators: in memory while the budget allows, then on disk.
package store

import (
	"cmp"
	"slices"
	"sync"

	"github.com/nestql/nestql/exec/internal/pipe"
	"github.com/nestql/nestql/internal/keys"
	"github.com/nestql/nestql/internal/memory"
	"github.com/nestql/nestql/internal/spill"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

const (
	partitionBits = 6
	// Partitions is how many parts a store with keys divides its rows into.
	Partitions = 1 << partitionBits
	// MemoryShare is how full the budget may be for rows to be kept in memory. The rest is for the work
	// on them, such as sorting.
	MemoryShare = 0.4
	stagedRows  = 1 << 15
)

// Store keeps rows in the input's order. With keys, it also partitions them by the keys' hash.
type Store struct {
	env     *pipe.Env
	Types   []*types.Type
	keys    int // how many of the first columns
	level   int // which bits of the hash
	account *memory.Account
	release func()
	lexicon *lexicon // whose fields are the columns

	mutex   sync.Mutex
	chunks  []*chunk
	writers []*writer
	file    *spill.File
}

// chunk is some rows of one morsel, ordered by partition.
type chunk struct {
	morsel  int64
	starts  []int32 // of each partition, then the number of rows
	bytes   int64
	rows    vector.Batch // in memory, or
	offsets []int64      // on disk, like starts
}

// New returns an empty store that is partitioned by the first keys columns. The caller closes it.
func New(env *pipe.Env, ts []*types.Type, keys int) *Store {
	account, release := env.Account("Keeping rows")
	return &Store{env: env, Types: ts, keys: keys, account: account, release: release, lexicon: newLexicon(ts, account)}
}

// Fill adds all the rows of in, and finishes the store.
func (s *Store) Fill(in pipe.Stream) error {
	if err := s.env.Drain(in, s.Writer); err != nil {
		return err
	}
	return s.Finish()
}

// Close frees the store's memory and its file, and leaves it empty.
func (s *Store) Close() {
	s.release()
	s.file.Close()
	s.chunks, s.file = nil, nil
}

// Spilled reports whether any rows are on disk.
func (s *Store) Spilled() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.file != nil
}

// writer stages one worker's rows, so that each partition of a chunk has enough of them.
type writer struct {
	store   *Store
	scratch *vector.Arena
	coder   vector.Coder
	staged  vector.Batch
	morsel  int64
}

// Writer returns the consumer that adds a worker's rows.
func (s *Store) Writer(w *pipe.Worker) pipe.Consumer {
	out := &writer{store: s, scratch: s.env.Arena(), coder: newTranslator(s.lexicon)}
	if s.keys == 0 {
		return s.env.Bounded(func(b vector.Batch) error {
			out.scratch.Reset()
			return out.add(w.Morsel, b, []int32{0, int32(len(b.Rows))})
		})
	}
	out.staged = Empty(nil, s.Types)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.writers = append(s.writers, out)
	return s.env.Bounded(func(b vector.Batch) error { return out.stage(w.Morsel, b) })
}

func (w *writer) stage(morsel int64, b vector.Batch) error {
	env := w.store.env
	full := w.staged.Len >= stagedRows || Payload(w.staged.Cols...) > env.Memory.Limit()/int64(32*env.Threads)
	if full || morsel != w.morsel {
		if err := w.flush(); err != nil {
			return err
		}
	}
	w.scratch.Reset()
	w.staged, w.morsel = w.staged.AppendCoded(w.scratch, b, w.coder), morsel
	return nil
}

func (w *writer) flush() error {
	if w.staged.Len == 0 {
		return nil
	}
	a, s, b := w.scratch, w.store, w.staged
	a.Reset()
	sorted, starts := keys.Buckets(a, PartitionsOf(a, b.Cols[:s.keys], b.Len, s.level), b.Rows, Partitions)
	err := w.add(w.morsel, b.WithRows(sorted), slices.Clone(starts))
	w.staged = Cleared(b)
	return err
}

// PartitionsOf returns the partition of each of n keys, in a store that has been split level times.
func PartitionsOf(a *vector.Arena, cols []*vector.Vector, n, level int) []int32 {
	partitions := vector.Uninit[int32](a, n)
	for i, hash := range keys.Hashes(a, cols, vector.AllRows(n)) {
		partitions[i] = int32(hash >> (level * partitionBits) & (Partitions - 1))
	}
	return partitions
}

// add makes a chunk of the rows of b, in the order of b.Rows.
func (w *writer) add(morsel int64, b vector.Batch, starts []int32) (err error) {
	s, c := w.store, &chunk{morsel: morsel, starts: starts}
	if !s.env.ForceSpill && !s.Spilled() {
		if s.keys == 0 {
			c.rows = Empty(nil, s.Types).AppendCoded(w.scratch, b, w.coder)
		} else { // they were translated as they were staged
			c.rows = b.Keep(w.scratch)
		}
		c.bytes = c.rows.Size()
	}
	if c.rows.Len == 0 || !s.account.TryReserve(c.bytes, MemoryShare) {
		c.rows = vector.Batch{}
		err = s.spill(w.scratch, c, b, b.Rows)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.chunks = append(s.chunks, c)
	return err
}

// Finish ends the writing.
func (s *Store) Finish() error {
	writers := s.writers
	s.writers = nil
	err := s.env.Parallel(len(writers), func(_, i int) error { return writers[i].flush() })
	slices.SortStableFunc(s.chunks, func(a, b *chunk) int { return cmp.Compare(a.morsel, b.morsel) })
	for i, l := range s.lexicon.fields {
		l.settle(s.column(i), func(chunk int, bytes int64) { s.chunks[chunk].bytes += bytes })
	}
	return err
}

// column returns each chunk's rows of a column, or nil where those are on disk.
func (s *Store) column(i int) []*vector.Vector {
	parts := make([]*vector.Vector, len(s.chunks))
	for k, c := range s.chunks {
		if c.offsets == nil {
			parts[k] = c.rows.Cols[i]
		}
	}
	return parts
}
