// Package window computes window functions.
package window

import (
	"github.com/nestql/nestql/exec/internal/order"
	"github.com/nestql/nestql/exec/internal/pipe"
	"github.com/nestql/nestql/exec/internal/store"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// Spec describes the functions of one window. Its batches start with the partition keys, which are also
// the first of Keys. Its output is the Output columns, then the functions.
type Spec struct {
	order.Spec
	PartitionKeys int
	Functions     []Function
	Output        []int
	Top           int64 // as in plan.Window
	MemoryLimit   int64
}

// Function is an analytic function or an aggregate, with the positions of its inputs.
type Function struct {
	Type      *types.Type
	Analytic  *expr.AnalyticImpl
	Aggregate *expr.AggregateImpl
	Args      []int
	Constants pipe.Constants
	Frame     expr.WindowFrame
	// The columns that hold the values of the frame's bounds, where they have them.
	StartValue, EndValue int
}

// Stream returns in with the functions. Rows are partitioned by hash, so each worker sorts and computes
// a share that fits its cache.
func Stream(env *pipe.Env, spec *Spec, in pipe.Stream) pipe.Stream {
	if spec.Top > 0 && spec.Top <= order.MaxCutoff && len(spec.Keys) > spec.PartitionKeys {
		in = env.Map(in, func() pipe.Step {
			return order.NewCutoff(spec.Types, spec.PartitionKeys, spec.Keys[spec.PartitionKeys], int(spec.Top)).Apply
		})
	}
	return func(p *pipe.Pipeline, next pipe.Next) error {
		rows := store.New(env, spec.Types, spec.PartitionKeys)
		defer rows.Close()
		if err := rows.Fill(in); err != nil {
			return err
		}
		if spec.PartitionKeys == 0 {
			return spec.onePartition(env, rows, p, next)
		}
		parts, arenas, outputs := rows.Parts(), env.Arenas(), env.Arenas()
		return p.Generate(len(parts), next, func(w *pipe.Worker, i int, emit pipe.Consumer) error {
			return spec.computePart(env, arenas[w.Index], outputs[w.Index], parts[i], emit)
		})
	}
}

func (s *Spec) onePartition(env *pipe.Env, rows *store.Store, p *pipe.Pipeline, next pipe.Next) error {
	account, release := env.Account("A window")
	defer release()
	part := rows.All()
	if rows.Spilled() || part.Bytes > vector.MaxLen || !account.TryReserve(s.WorkingBytes(part), 0.9) {
		return pipe.Serial(func(emit pipe.Consumer) error { return s.computePart(env, env.Arena(), env.Arena(), part, emit) })(p, next)
	}
	all, err := rows.Gather()
	if err != nil || all.Len == 0 {
		return err
	}
	results, err := s.compute(nil, all, env.Parallel)
	if err != nil {
		return err
	}
	return env.Spread(p, all.Len, next, results)
}

func (s *Spec) computePart(env *pipe.Env, a, output *vector.Arena, part store.Part, emit pipe.Consumer) error {
	if part.Rows == 0 {
		return nil
	}
	if s.PartitionKeys > 0 && part.Oversized() {
		finer, err := part.Split()
		if err != nil {
			return err
		}
		defer finer.Close()
		for _, part := range finer.Parts() {
			if err == nil {
				err = s.computePart(env, a, output, part, emit)
			}
		}
		return err
	}
	if (env.ForceSpill || s.WorkingBytes(part) > 4*store.Allowance(env)) && s.divisible() {
		return s.computeInPieces(env, part, emit)
	}
	account, release := env.Account("One partition of a window")
	defer release()
	if !account.TryReserve(s.WorkingBytes(part), 1) {
		return sqlerr.OutOfMemory.New("One partition of a window needs more than the memory limit of %d MB, and has a frame that cannot be computed in pieces.", env.Memory.Limit()>>20).
			WithHint("Raise --memory-limit, add a PARTITION BY, or use a ROWS frame that reaches at most %d rows.", maxReach)
	}
	a.Reset()
	all, err := part.Load(a)
	if err != nil {
		return err
	}
	results, err := s.compute(a, all, order.OneThread)
	if err != nil {
		return err
	}
	return env.Emit(output, 0, all.Len, emit, results)
}

// compute sorts whole partitions, computes the functions, and returns the rows that come out.
func (s *Spec) compute(a *vector.Arena, all vector.Batch, run order.Runner) (pipe.Slicer, error) {
	rows, err := s.sort(a, all, run)
	if err != nil {
		return nil, err
	}
	results := make([]*vector.Vector, len(s.Functions))
	for k := range s.Functions {
		if results[k], err = rows.evaluate(&s.Functions[k]); err != nil {
			return nil, err
		}
	}
	return rows.with(results), nil
}

func (s *Spec) sort(a *vector.Arena, all vector.Batch, run order.Runner) (*sorted, error) {
	permutation, err := order.Permute(a, all, s.Keys, run)
	if err != nil {
		return nil, err
	}
	rows := &sorted{Spec: s, arena: a, all: all, permutation: permutation, columns: make([]*vector.Vector, len(all.Cols))}
	if permutation.Unmoved {
		copy(rows.columns, all.Cols)
	}
	rows.starts = permutation.Runs(a, s.PartitionKeys)
	return rows, nil
}

// sorted is whole partitions in their order. It works out what the functions ask for, once.
type sorted struct {
	*Spec
	arena       *vector.Arena
	all         vector.Batch
	permutation *order.Permutation
	columns     []*vector.Vector
	starts      []int32
	peerStarts  []int32
	outside     expr.Outside
}

// with returns the output: the rows, and the results of the functions.
func (s *sorted) with(results []*vector.Vector) pipe.Slicer {
	return func(a *vector.Arena, start, n int) (vector.Batch, error) {
		cols := a.Vectors(len(s.Output) + len(results))[:0]
		for _, c := range s.Output {
			if inOrder := s.columns[c]; inOrder != nil {
				cols = append(cols, inOrder.Slice(a, start, n))
			} else {
				cols = append(cols, s.all.Cols[c].Gather(a, s.permutation.Rows[start:start+n]))
			}
		}
		for _, result := range results {
			cols = append(cols, result.Slice(a, start, n))
		}
		return vector.NewBatch(n, cols...), nil
	}
}

func (s *sorted) column(c int) *vector.Vector {
	if s.columns[c] == nil {
		s.columns[c] = s.all.Cols[c].Gather(s.arena, s.permutation.Rows)
	}
	return s.columns[c]
}

func (s *sorted) peers() []int32 {
	if s.peerStarts == nil {
		s.peerStarts = s.permutation.Runs(s.arena, len(s.Keys))
	}
	return s.peerStarts
}

func (s *sorted) inputOf(f *Function) *expr.Partitions {
	for _, c := range f.Args {
		s.column(c) // puts it in s.columns
	}
	w := &expr.Partitions{Arena: s.arena, Type: f.Type, Len: s.all.Len, Starts: s.starts, Outside: s.outside}
	w.Args = f.Constants.After(s.arena, vector.Batch{Cols: s.columns, Len: w.Len}, f.Args)
	return w
}

func (s *sorted) evaluate(f *Function) (*vector.Vector, error) {
	if f.Aggregate != nil {
		return s.aggregate(f, nil)
	}
	w := s.inputOf(f)
	if f.Analytic.UsesPeers {
		w.Peers = s.peers()
	}
	if f.Analytic.UsesFrame {
		w.Frames = s.frames(f)
	}
	return f.Analytic.Kernel(w)
}
