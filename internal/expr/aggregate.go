package expr

import (
	"slices"

	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// Aggregate is a call of an aggregate function. In a finished plan it stands only at the top of an
// Aggregate or Window node's expression. The executor applies Distinct and Filter.
type Aggregate struct {
	Name     string
	Args     []Expr // none for count(*)
	Result   *types.Type
	Impl     AggregateImpl
	Variant  string // as for Call
	Distinct bool
	Filter   Expr // may be nil
	Span     sqlerr.Span
}

func (a *Aggregate) Type() *types.Type { return a.Result }
func (a *Aggregate) Nullable() bool    { return !a.Impl.NeverNull }

func (a *Aggregate) Children() []Expr {
	if a.Filter == nil {
		return a.Args
	}
	return append(slices.Clip(a.Args), a.Filter)
}

func (a *Aggregate) WithChildren(children []Expr) Expr {
	changed, n := *a, len(a.Args)
	if changed.Args = children[:n:n]; a.Filter != nil {
		changed.Filter = children[n]
	}
	return &changed
}

// AggregateImpl makes the state of an aggregate function.
type AggregateImpl struct {
	New func() Accumulator
	// Clear, if set, makes an accumulator as New did, but keeps its memory.
	Clear     func(Accumulator)
	NeverNull bool
	// Ordered: the result depends on the order of the rows, as for first and collect_list.
	Ordered bool
	// TakesPlaces: an Ordered state is a Merger once it is given one more argument, an INT that never falls
	// along the input's order. Rows that share its value come in order.
	TakesPlaces bool
	// IgnoresRepeats: a row changes nothing if its group has had the value of its one argument before.
	IgnoresRepeats bool
	Demand         func(f *Flow) // as for Impl
	// OverFrames, if set, computes the aggregate for every frame of a window, faster than New's state can.
	OverFrames func(w *Partitions) (*vector.Vector, error)
}

// Accumulator holds the state of one aggregate for many groups, in pointer-free memory of its own.
// Unless it is a Merger and not Ordered, one accumulator gets all the rows of a group, in the input's order.
type Accumulator interface {
	// Grow raises the number of groups to n. A new group has seen no rows.
	Grow(n int)
	// Add feeds row i of args to the group groups[i], for each i in rows. The arguments are borrowed,
	// are in either form, and may be NULL.
	Add(a *vector.Arena, groups []int32, rows vector.Rows, args []*vector.Vector) error
	// Result returns the values of n groups from first, which may share memory with the state. More
	// rows may be added after it, as for a running window.
	Result(a *vector.Arena, first, n int) (*vector.Vector, error)
	// Size returns the bytes held, in constant time.
	Size() int64
}

// Reserver is an Accumulator that can take room for n groups ahead of Grow, and more if a's limit is generous.
type Reserver interface {
	Reserve(a *vector.Arena, n int)
}

// Prefetcher is an Accumulator that can start to load the states that an Add is about to need.
type Prefetcher interface {
	Prefetch(groups []int32, rows vector.Rows)
}

// Merger is an Accumulator whose state is small and can be built in parts, in any order.
type Merger interface {
	Accumulator
	// Merge adds the group from[k] of other, made by the same New, to the group into[k], for each k in
	// turn. Where rows tie, other's count as the later ones, unless other is the receiver, as in a running window.
	Merge(a *vector.Arena, into []int32, other Merger, from []int32) error
}
