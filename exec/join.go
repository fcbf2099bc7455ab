package exec

import (
	"slices"

	"github.com/nestql/nestql/exec/internal/join"
	"github.com/nestql/nestql/exec/internal/pipe"
	"github.com/nestql/nestql/internal/eval"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/plan"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// joinRules says, for each kind of join, whether pairs come out, and which rows of each side do alone.
var joinRules = [...]struct {
	pairs       bool
	left, right join.Keep
}{
	plan.Inner:      {true, join.None, join.None},
	plan.LeftOuter:  {true, join.Unmatched, join.None},
	plan.RightOuter: {true, join.None, join.Unmatched},
	plan.FullOuter:  {true, join.Unmatched, join.Unmatched},
	plan.Semi:       {false, join.Matched, join.None},
	plan.Anti:       {false, join.Unmatched, join.None},
	plan.Mark:       {false, join.Marked, join.None},
	plan.Single:     {true, join.Unmatched, join.None},
}

// joinSide is one input of a join while it is being built.
type joinSide struct {
	node    plan.Node
	keep    join.Keep
	keys    []expr.Expr
	columns []*expr.Column // that come out
	inputs
}

func (b *builder) join(n *plan.Join, needed expr.ColumnSet) relation {
	rule := joinRules[n.Kind]
	spec := &join.Spec{Pairs: rule.pairs, Single: n.Kind == plan.Single, Layout: eval.Layout{}}
	probe, build := &joinSide{node: n.Left, keep: rule.left}, &joinSide{node: n.Right, keep: rule.right}
	keys, reads := splitConditions(n, spec)
	for _, key := range keys {
		probe.keys, build.keys = append(probe.keys, key.Left), append(build.keys, key.Right)
		spec.NullSafe = append(spec.NullSafe, key.NullSafe)
	}
	if n.Build == plan.LeftSide && n.Kind != plan.Mark && n.Kind != plan.Single {
		probe, build = build, probe
	}
	if len(n.Tests) == 0 && spec.Residual != nil {
		built, probing := expr.SetOf(build.node.Output()), expr.SetOf(probe.node.Output())
		spec.Range, spec.Links = rangeOf(spec.Residual, built, probing), linksOf(spec.Residual, built, probing)
	}
	spec.Probe = b.joinSide(n, probe, spec, needed, reads, 0)
	spec.Build = b.joinSide(n, build, spec, needed, reads, len(probe.exprs))
	r := relation{b.passingKeys(spec, probe, join.Stream(b.env(n), spec)), slices.Concat(probe.columns, build.columns)}
	if n.Kind == plan.Mark {
		r.columns = append(r.columns, n.Mark)
	}
	return r
}

// splitConditions sets the residuals of spec, and returns the keys and the columns that the residuals read.
func splitConditions(n *plan.Join, spec *join.Spec) ([]plan.JoinKey, expr.ColumnSet) {
	keys, rest := n.Keys(n.Conjuncts)
	testKeys, otherTests := n.Keys(n.Tests)
	residual := slices.Concat(rest, otherTests)
	if len(residual) > 0 {
		spec.Residual = expr.And(residual...)
	}
	if slices.ContainsFunc(n.Tests, expr.Expr.Nullable) {
		spec.Unknown = &join.Unknown{Tests: len(testKeys), Always: len(otherTests) > 0}
		if len(n.Tests) > 1 || spec.Unknown.Always { // else the NULL key alone makes the test NULL
			for _, test := range n.Tests {
				rest = append(rest, &expr.Coalesce{Args: []expr.Expr{test, expr.Bool(true)}, Result: types.Boolean})
			}
		}
		if len(rest) > 0 {
			spec.Unknown.Residual = expr.And(rest...)
		}
	}
	return append(keys, testKeys...), expr.Columns(slices.Concat(residual, rest)...)
}

// joinSide builds one input, whose columns start at first among those that a residual sees.
func (b *builder) joinSide(n *plan.Join, s *joinSide, spec *join.Spec, needed, reads expr.ColumnSet, first int) join.Side {
	for _, key := range s.keys {
		s.push(key)
	}
	output := s.node.Output()
	if spec.Pairs || s.keep != join.None {
		s.columns, _ = neededOf(output, needed)
	}
	side := join.Side{Keep: s.keep, Output: s.ofAll(expr.Exprs(s.columns))}
	read, _ := neededOf(output, reads)
	for _, column := range read {
		position := first + s.of(column)
		spec.Layout[column.ID], spec.Reads = position, append(spec.Reads, position)
	}
	side.Stream, side.Types = b.project(s.node, n, s.exprs), typesOf(s.exprs)
	return side
}

// passingKeys has a join tell the scans of its probe side the keys that can match, if it drops the rest.
func (b *builder) passingKeys(spec *join.Spec, probe *joinSide, joined pipe.Stream) pipe.Stream {
	if probe.keep != join.None && probe.keep != join.Matched {
		return joined
	}
	channels := map[int]channel{}
	for k, key := range probe.keys {
		if c := b.channelOf(probe.node, key); len(c.outlets) > 0 && !spec.NullSafe[k] {
			channels[k] = c
		}
	}
	if len(channels) == 0 {
		return joined
	}
	spec.Built = func(n int, keys func() []*vector.Vector) {
		if n > 0 && n <= maxRangedKeys {
			columns := keys()
			for k, c := range channels {
				c.sendKeys(columns[k])
			}
		}
	}
	return func(p *pipe.Pipeline, next pipe.Next) error {
		for _, c := range channels {
			defer c.withdraw()
		}
		return joined(p, next)
	}
}
