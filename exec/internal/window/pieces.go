package window

import (
	"slices"
	"sort"

	"github.com/nestql/nestql/exec/internal/order"
	"github.com/nestql/nestql/exec/internal/pipe"
	"github.com/nestql/nestql/exec/internal/store"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/memory"
	"github.com/nestql/nestql/internal/vector"
)

// method is how a function is computed over a partition that is seen a piece at a time.
type method uint8

const (
	indivisible method = iota
	nearby             // it reads a bounded number of rows around each
	ranked             // it reads no other row, only how many are outside the piece
	running            // an aggregate up to the current row, whose state is carried on
	whole              // an aggregate of all the rows, which a first pass computes
)

// maxReach is the most rows that are kept on either side of a piece.
const maxReach = 1 << 16

func (f *Function) method() (_ method, reach int) {
	if f.Analytic != nil && !f.Analytic.UsesFrame {
		if f.Analytic.Reach == 0 {
			return ranked, 0
		}
		return within(f.Analytic.Reach)
	}
	switch start, end := f.Frame.Start, f.Frame.End; {
	case f.Aggregate != nil && start.Kind == expr.Unbounded && end.Kind == expr.Unbounded:
		return whole, 0
	case f.Aggregate != nil && start.Kind == expr.Unbounded && end.Kind == expr.CurrentRow:
		return running, 0
	case !f.Frame.Range && start.Kind != expr.Unbounded && end.Kind != expr.Unbounded:
		return within(max(start.Offset, -start.Offset, end.Offset, -end.Offset))
	}
	return indivisible, 0
}

func within(reach int64) (method, int) {
	if reach > maxReach {
		return indivisible, 0
	}
	return nearby, int(reach)
}

func (s *Spec) divisible() bool {
	return !slices.ContainsFunc(s.Functions, func(f Function) bool {
		m, _ := f.method()
		return m == indivisible
	})
}

// computeInPieces serves partitions that are larger than memory. It sorts the rows on disk, and copies
// each partition in turn to a store of its own, which it can read twice.
func (s *Spec) computeInPieces(env *pipe.Env, part store.Part, emit pipe.Consumer) error {
	current, keys, scratch := store.New(env, s.Types, 0), s.Keys[:s.PartitionKeys], env.Arena()
	defer current.Close()
	write := current.Writer(&pipe.Worker{})
	var first vector.Batch // the current partition's first row
	err := s.External(env, part.Each, func() {}, func(b vector.Batch) error {
		for len(b.Rows) > 0 {
			if scratch.Reset(); first.Len == 0 {
				first = b.WithRows(b.Rows[:1]).Copy(nil, scratch)
			}
			n := sort.Search(len(b.Rows), func(k int) bool { return order.CompareRows(keys, b.Cols, int(b.Rows[k]), first.Cols, 0) != 0 })
			if n > 0 {
				if err := write(b.WithRows(b.Rows[:n])); err != nil {
					return err
				}
			}
			if b.Rows = b.Rows[n:]; len(b.Rows) > 0 {
				if err := s.computePartition(env, current.All(), emit); err != nil {
					return err
				}
				current.Close()
				first.Len = 0
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return s.computePartition(env, current.All(), emit)
}

// pieces passes over one sorted partition.
type pieces struct {
	*Spec
	env            *pipe.Env
	emit           pipe.Consumer
	arena, scratch *vector.Arena
	account        *memory.Account
	states         []expr.Accumulator // for the running and whole functions
	reach          int
	usesPeers      bool

	buffer  vector.Batch // some rows that are done, for their neighbours to read, then those that are not
	done    int
	outside expr.Outside // of the rows that are not done
}

func (s *Spec) computePartition(env *pipe.Env, partition store.Part, emit pipe.Consumer) error {
	vector.CheckLen(partition.Rows)
	p := &pieces{Spec: s, env: env, emit: emit, arena: env.Arena(), scratch: env.Arena(), buffer: store.Empty(nil, s.Types)}
	p.outside.After = int32(partition.Rows)
	var release func()
	p.account, release = env.Account("One partition of a window")
	defer release()
	for _, f := range s.Functions {
		m, reach := f.method()
		var state expr.Accumulator
		if m == running || m == whole {
			state = oneGroup(f.Aggregate)
		}
		p.states, p.reach = append(p.states, state), max(p.reach, reach)
		p.usesPeers = p.usesPeers || m == running && f.Frame.Range || m == ranked && f.Analytic.UsesPeers
	}
	if err := partition.Each(p.addToWholes); err != nil {
		return err
	}
	if err := partition.Each(p.add); err != nil {
		return err
	}
	return p.advance(p.buffer.Len)
}

func (p *pieces) addToWholes(b vector.Batch) error {
	a := p.scratch
	a.Reset()
	for k, f := range p.Functions {
		if m, _ := f.method(); m != whole {
			continue
		}
		if err := p.states[k].Add(a, vector.Alloc[int32](a, b.Len), b.Rows, f.Constants.After(a, b, f.Args)); err != nil {
			return err
		}
	}
	return p.reserve()
}

func (p *pieces) reserve() error {
	size := p.buffer.Size()
	for _, state := range p.states {
		if state != nil {
			size += state.Size()
		}
	}
	return p.account.Reserve(size - p.account.Held())
}

func (p *pieces) add(b vector.Batch) error {
	p.scratch.Reset()
	p.buffer = store.Append(p.scratch, p.buffer, b)
	end := p.buffer.Len - p.reach - 1 // a row follows, so that the end of a run of peers shows
	enough := end-p.done >= p.env.BatchRows || store.Payload(p.buffer.Cols...) > store.Allowance(p.env)/4
	if err := p.reserve(); err != nil || !enough || end-p.done < max(1, p.reach) {
		return err
	}
	if p.usesPeers {
		cols := p.buffer.Cols
		end = p.done + sort.Search(end-p.done, func(k int) bool { return order.CompareRows(p.Keys, cols, p.done+k, cols, end) == 0 })
	}
	return p.advance(end)
}

// advance computes and emits the buffer's rows up to end.
func (p *pieces) advance(end int) error {
	a, n := p.arena, end-p.done
	if a.Reset(); n == 0 {
		return nil
	}
	piece, err := p.sort(a, p.buffer.Slice(a, p.done, n), order.OneThread)
	if err != nil {
		return err
	}
	p.outside.After -= int32(n)
	piece.outside = p.outside
	results := make([]*vector.Vector, len(p.Functions))
	for k := range p.Functions {
		if results[k], err = p.evaluate(k, piece); err != nil {
			return err
		}
	}
	if err := p.env.Emit(p.scratch, 0, n, p.emit, piece.with(results)); err != nil {
		return err
	}
	p.outside.Before += int32(n)
	p.outside.PeersBefore += int32(len(piece.peers()) - 1)
	kept := max(0, end-p.reach)
	rest := p.buffer.WithRows(p.buffer.Rows[kept:]).Copy(a, a)
	p.buffer, p.done = store.Append(a, store.Cleared(p.buffer), rest), end-kept
	return nil
}

func (p *pieces) evaluate(k int, piece *sorted) (*vector.Vector, error) {
	a, f := p.arena, &p.Functions[k]
	switch m, _ := f.method(); m {
	case ranked:
		return piece.evaluate(f)
	case running:
		return piece.aggregate(f, p.states[k])
	case whole:
		result, err := p.states[k].Result(a, 0, 1)
		if err != nil {
			return nil, err
		}
		return vector.Repeat(a, result, 0, piece.all.Len), nil
	}
	around, err := p.sort(a, p.buffer, order.OneThread)
	if err != nil {
		return nil, err
	}
	result, err := around.evaluate(f)
	return result.Slice(a, p.done, piece.all.Len), err
}
