package store

import (
	"github.com/nestql/nestql/exec/internal/pipe"
	"github.com/nestql/nestql/internal/vector"
)

// Part is some neighbouring partitions of a finished store. All the rows of one key are in one part.
type Part struct {
	store    *Store
	From, To int
	Rows     int
	Bytes    int64 // an estimate
}

// cachedRows is about as many rows as can be worked on within a core's cache.
const cachedRows = 1 << 14

// All returns the whole store as one part.
func (s *Store) All() Part {
	if s.keys == 0 {
		return s.Part(0, 1)
	}
	return s.Part(0, Partitions)
}

// Part returns the partitions from from up to to.
func (s *Store) Part(from, to int) Part {
	p := Part{store: s, From: from, To: to}
	for _, c := range s.chunks {
		rows := c.starts[to] - c.starts[from]
		p.Rows += int(rows)
		if c.offsets != nil {
			p.Bytes += c.offsets[to] - c.offsets[from]
		} else {
			p.Bytes += c.bytes * int64(rows) / int64(c.rows.Len)
		}
	}
	return p
}

// Parts divides a store with keys into parts that are each worth a task. Together they cover every
// partition, so some may be empty.
func (s *Store) Parts() (parts []Part) {
	open := Part{store: s}
	for i := range Partitions {
		p := s.Part(i, i+1)
		open.To, open.Rows, open.Bytes = p.To, open.Rows+p.Rows, open.Bytes+p.Bytes
		if open.Rows >= cachedRows || open.Bytes >= Allowance(s.env)/4 || p.To == Partitions {
			parts, open = append(parts, open), Part{store: s, From: p.To}
		}
	}
	return parts
}

// Allowance returns how many bytes of rows one worker should load at once. Working on them takes a few
// times as much.
func Allowance(env *pipe.Env) int64 { return min(env.Memory.Limit()/int64(8*env.Threads), 1<<30) }

// maxLevel bounds Split: rows that this many splits leave together all but surely share their key.
const maxLevel = 2

// Oversized reports whether p is past the Allowance, and Split may help.
func (p Part) Oversized() bool { return p.Bytes > Allowance(p.store.env) && p.store.level < maxLevel }

// Level returns how many splits made p's store.
func (p Part) Level() int { return p.store.level }

// Split returns p's rows in a store that is partitioned by other bits of the hash. The caller closes it.
func (p Part) Split() (*Store, error) {
	s := New(p.store.env, p.store.Types, p.store.keys)
	s.level = p.store.level + 1
	if err := s.Fill(pipe.Serial(p.Each)); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Each passes p's rows to emit. Those of one key come in the input's order.
func (p Part) Each(emit pipe.Consumer) error {
	a := p.store.env.Arena()
	for _, c := range p.store.chunks {
		if err := p.read(a, c, emit); err != nil {
			return err
		}
	}
	return nil
}

// Stream pushes p's rows through all the workers.
func (p Part) Stream(pipeline *pipe.Pipeline, next pipe.Next) error {
	const group = 8
	chunks, arenas := p.store.chunks, p.store.env.Arenas()
	return pipeline.Generate((len(chunks)+group-1)/group, next, func(w *pipe.Worker, morsel int, emit pipe.Consumer) error {
		for _, c := range chunks[morsel*group : min(len(chunks), (morsel+1)*group)] {
			if err := p.read(arenas[w.Index], c, emit); err != nil {
				return err
			}
		}
		return nil
	})
}

func (p Part) read(a *vector.Arena, c *chunk, emit pipe.Consumer) error {
	if err := p.store.env.Context.Err(); err != nil {
		return err
	}
	if c.offsets != nil {
		return p.store.readSpilled(a, c, p.From, p.To, emit)
	}
	return p.store.env.Emit(a, int(c.starts[p.From]), int(c.starts[p.To]), emit, func(a *vector.Arena, start, n int) (vector.Batch, error) {
		return c.rows.Slice(a, start, n), nil
	})
}

// Load returns a copy of p's rows as one batch, in memory from a. Only text may be a dictionary.
func (p Part) Load(a *vector.Arena) (vector.Batch, error) {
	all, scratch := Empty(a, p.store.Types), p.store.env.Arena()
	if !p.store.Spilled() && p.Rows > 0 {
		share := float64(p.Rows) / float64(p.store.All().Rows)
		for i, col := range all.Cols {
			col.MakeRoom(p.store.column(i), share)
		}
	}
	err := p.Each(func(b vector.Batch) error {
		scratch.Reset()
		all = all.AppendCoded(scratch, b, vector.KeepLasting{})
		return nil
	})
	return all, err
}

// Gather is Load for a whole store that has no keys and has not spilled. It empties the store, whose
// account goes on holding the bytes.
func (s *Store) Gather() (vector.Batch, error) {
	rows, cols := s.All().Rows, make([]*vector.Vector, len(s.Types))
	vector.CheckLen(rows)
	var steps []func(*vector.Arena)
	for i, t := range s.Types {
		cols[i], steps = vector.Concatenate(t, s.column(i), steps)
	}
	s.chunks = nil
	arenas := s.env.Arenas()
	return vector.NewBatch(rows, cols...), s.env.Parallel(len(steps), func(worker, i int) error {
		steps[i](arenas[worker])
		steps[i] = nil
		return nil
	})
}
