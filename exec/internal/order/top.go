package order

import (
	"errors"
	"slices"

	"github.com/nestql/nestql/exec/internal/pipe"
	"github.com/nestql/nestql/exec/internal/store"
	"github.com/nestql/nestql/internal/memory"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// MaxTop is the most rows that Top is for. More are the start of a whole sort, which can spill.
const MaxTop = 1 << 15

// Top returns the first n rows of in, sorted. It tells tightened, from any worker, each value of the first
// key that no wanted row comes after.
func Top(env *pipe.Env, spec *Spec, n int, in pipe.Stream, tightened func(v *vector.Vector, row int)) pipe.Stream {
	// A last column with each row's morsel keeps ties in the input's order.
	width := len(spec.Types)
	tagged := &Spec{append(slices.Clip(spec.Types), types.BigInt), append(slices.Clip(spec.Keys), Key{Column: width})}
	return func(p *pipe.Pipeline, next pipe.Next) error {
		account, release := env.Account("Keeping the first rows")
		defer release()
		aside := store.New(env, tagged.Types, 0)
		defer aside.Close()
		newBest := func() *best {
			return &best{Spec: tagged, n: n, arena: env.Arena(), account: account, rows: store.Empty(nil, tagged.Types), tightened: tightened}
		}
		bests := make([]*best, env.Threads)
		err := env.Drain(in, func(w *pipe.Worker) pipe.Consumer {
			mine := newBest()
			mine.keep, mine.aside, bests[w.Index] = env.Bounded(mine.append), aside.Writer(w), mine
			return func(b vector.Batch) error { return mine.add(w.Morsel, b) }
		})
		if err == nil && aside.All().Rows > 0 {
			return pipe.Serial(func(emit pipe.Consumer) error { return tagged.topPastMemory(env, n, bests, aside, emit) })(p, next)
		}
		all := newBest()
		for _, some := range bests {
			if some != nil {
				all.rows = store.Append(all.arena, all.rows, some.rows)
			}
		}
		if err == nil {
			err = all.truncate()
		}
		if err != nil {
			return err
		}
		all.rows.Cols = all.rows.Cols[:width]
		return env.Spread(p, all.rows.Len, next, gathered(all.rows, all.rows.Rows))
	}
}

var errEnough = errors.New("enough rows")

// topPastMemory sorts the rows that were put aside, and those that were not, and emits the first n without their tag.
func (s *Spec) topPastMemory(env *pipe.Env, n int, bests []*best, aside *store.Store, emit pipe.Consumer) error {
	for _, some := range bests {
		if some != nil && some.rows.Len > 0 {
			if err := some.putAside(); err != nil {
				return err
			}
		}
	}
	err := s.External(env, aside.All().Each, aside.Close, func(b vector.Batch) error {
		b.Cols, b.Rows = b.Cols[:len(b.Cols)-1], b.Rows[:min(n, len(b.Rows))]
		n -= len(b.Rows)
		if err := emit(b); err != nil || n > 0 {
			return err
		}
		return errEnough
	})
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}

// best holds the first n rows so far, sorted, and after them the rows that have since beaten the last.
type best struct {
	*Spec
	n           int
	arena       *vector.Arena
	account     *memory.Account
	reserved    int64
	rows        vector.Batch
	bounded     bool // row n-1 is the one to beat
	tightened   func(v *vector.Vector, row int)
	keep, aside pipe.Consumer
}

// add takes a first batch in growing parts, so that the early ones set a bound and spare most rows the sort.
func (t *best) add(morsel int64, b vector.Batch) error {
	rows, size := b.Rows, len(b.Rows)
	if !t.bounded {
		size = max(2*t.n, 64)
	}
	for ; len(rows) > 0; size *= 4 {
		n := min(size, len(rows))
		b.Rows, rows = rows[:n], rows[n:]
		if err := t.offer(morsel, b); err != nil {
			return err
		}
	}
	return nil
}

func (t *best) offer(morsel int64, b vector.Batch) error {
	a := t.arena
	if a.Reset(); t.bounded {
		if b.Rows = t.contenders(b); len(b.Rows) == 0 {
			return nil
		}
	}
	cols := append(a.Vectors(len(t.Types))[:0], b.Cols...)
	b.Cols = append(cols, vector.Repeat(a, vector.Of(a, types.BigInt, morsel), 0, b.Len))
	if err := t.keep(b); err != nil || t.rows.Len < 2*t.n {
		return err
	}
	return t.truncate()
}

func (t *best) append(b vector.Batch) error {
	const share = 0.6
	t.rows = store.Append(t.arena, t.rows, b)
	size := t.rows.Size()
	if !t.account.TryReserve(size-t.reserved, share) {
		return t.putAside()
	}
	t.reserved = size
	return nil
}

// putAside starts afresh, for rows so large that n of them do not fit in memory.
func (t *best) putAside() error {
	err := t.aside(t.rows)
	t.account.Release(t.reserved)
	t.rows, t.reserved, t.bounded = store.Empty(nil, t.Types), 0, false
	return err
}

func (t *best) truncate() error {
	t.arena.Reset()
	sorted, err := Permute(t.arena, t.rows, t.Keys, OneThread)
	if err != nil {
		return err
	}
	t.rows = t.rows.WithRows(sorted.Rows[:min(t.n, t.rows.Len)]).Copy(nil, t.arena)
	if t.bounded = t.rows.Len == t.n; t.bounded {
		t.tightened(t.rows.Cols[t.Keys[0].Column], t.n-1)
	}
	return nil
}

func (t *best) contenders(b vector.Batch) vector.Rows {
	rows, written := t.notClearlyWorse(b), t.Keys[:len(t.Keys)-1]
	kept := vector.Uninit[int32](t.arena, len(rows))[:0]
	for _, i := range rows {
		if CompareRows(written, b.Cols, int(i), t.rows.Cols, t.n-1) < 0 {
			kept = append(kept, i)
		}
	}
	return kept
}

// notClearlyWorse drops most rows by their first key alone, where that is a number.
func (t *best) notClearlyWorse(b vector.Batch) vector.Rows {
	a, key := t.arena, t.Keys[0]
	v, bound := b.Cols[key.Column], t.rows.Cols[key.Column].Slice(a, t.n-1, 1)
	if bound.IsNull(0) || !HasRoughWords(v.Type) {
		return b.Rows
	}
	words, limit, flip := RoughWords(a, v.Flat(a)), RoughWords(a, bound)[0], int64(0)
	if key.Descending {
		flip = -1
	}
	kept, n := vector.Uninit[int32](a, len(b.Rows)), 0
	for _, i := range b.Rows {
		if kept[n] = i; words[i]^flip <= limit^flip || v.IsNull(int(i)) {
			n++
		}
	}
	return kept[:n]
}
