// Package join is the hash join, of every kind. With no keys it is a nested loop.
package join

import (
	"github.com/nestql/nestql/exec/internal/pipe"
	"github.com/nestql/nestql/exec/internal/store"
	"github.com/nestql/nestql/internal/eval"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// Keep says which rows of one side come out on their own, not as part of a pair.
type Keep uint8

// The choices.
const (
	None Keep = iota
	Matched
	Unmatched
	Marked // all, with a last column that tells which; for the probe side only
)

// Side is one input. Its batches hold the keys, then other columns.
type Side struct {
	Stream pipe.Stream
	Types  []*types.Type
	Keep   Keep
	Output []int // the columns that come out
}

// Spec describes a join. Its output is the probe side's Output, then the build side's.
type Spec struct {
	Probe, Build Side
	NullSafe     []bool // for each key
	Pairs        bool   // matching pairs come out
	Single       bool   // a second match of a probe row is an error

	// Residual, if set, must also hold of a pair. It sees the probe side's columns, then the build side's,
	// and reads those in Reads.
	Residual expr.Expr
	Layout   eval.Layout
	Reads    []int
	Range    *Range // optional, and never with Unknown
	Links    []Link // optional, and never with Unknown: a pair that meets the residual has one of them

	// Unknown, if set, tells which unmatched probe rows are marked NULL, as under IN.
	Unknown *Unknown

	// Built is told the n distinct keys of the build side before the probe side starts, unless they spilled.
	Built func(n int, keys func() []*vector.Vector)
}

// Unknown describes the three-valued tests of IN. An unmatched row is unknown if some build row meets
// the other conditions, and no test of the two is false.
type Unknown struct {
	Tests int // how many of the last keys are tests
	// Always: some test is not a key, so any pair may be unknown, not just one with a NULL key.
	Always   bool
	Residual expr.Expr // in place of Spec.Residual
}

// Stream returns the join.
func Stream(env *pipe.Env, spec *Spec) pipe.Stream {
	return func(p *pipe.Pipeline, next pipe.Next) error {
		rows := store.New(env, spec.Build.Types, 0)
		defer rows.Close()
		if err := rows.Fill(spec.Build.Stream); err != nil {
			return err
		}
		account, release := env.Account("A join")
		defer release()
		part := rows.All()
		if part.Rows == 0 && (spec.Probe.Keep == None || spec.Probe.Keep == Matched) {
			return nil
		}
		j, working := &joiner{Spec: spec, env: env}, part.Bytes+int64(part.Rows)*spec.indexBytes()
		if rows.Spilled() || part.Bytes > vector.MaxLen || !account.TryReserve(working, 0.8) {
			return j.pastMemory(p, next, rows)
		}
		all, err := rows.Gather()
		if err != nil {
			return err
		}
		t := j.newTable(all)
		t.indexLinks(env.Arena(), account)
		if spec.Built != nil {
			spec.Built(t.index.Len(), func() []*vector.Vector { return t.index.Keys(nil, vector.AllRows(t.index.Len()), nil) })
		}
		next = p.Shared(next)
		if err := spec.Probe.Stream(p, func(w *pipe.Worker) pipe.Consumer { return j.newProber(t, w, next(w)).push }); err != nil {
			return err
		}
		if spec.Build.Keep == None {
			return nil
		}
		return env.Spread(p, all.Len, next, t.kept)
	}
}

type joiner struct {
	*Spec
	env   *pipe.Env
	nulls nullRule
}

func (s *Spec) keys() int { return len(s.NullSafe) }

// indexBytes is about how much a table takes for each row, beside the row.
func (s *Spec) indexBytes() int64 {
	if s.Range != nil {
		return 96
	}
	return 32
}
