package expr

import (
	"slices"

	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// The names of the calls that the optimizer and the executor know. x <> y is not(x = y).
const (
	Equals         = "="
	NullSafeEquals = "<=>"
	Less           = "<"
	LessOrEqual    = "<="
	Greater        = ">"
	GreaterOrEqual = ">="
	In             = "in" // in(x, item, ...)
	Not            = "not"
	IsNullName     = "isnull"
	IsNotNullName  = "isnotnull"
	Cast           = "cast"         // to the call's type
	Like           = "like"         // like(x, pattern[, escape])
	NamedStruct    = "named_struct" // its arguments are just the values: the names are in its type
	Subscript      = "[]"           // array[index] and map[key]
	ArrayField     = "array_field"  // array_field(array of structs, the field's index as a literal)
)

// Call is a scalar function, an operator or a cast, bound to a kernel.
type Call struct {
	Name   string
	Args   []Expr
	Result *types.Type
	Impl   Impl
	// Variant tells apart calls of one name, type and arguments whose kernels differ, as by time zone.
	Variant string
	// Lenient makes a row that fails NULL, as under try_ and with ANSI mode off.
	Lenient bool
	Span    sqlerr.Span
}

func (c *Call) Type() *types.Type { return c.Result }
func (c *Call) Children() []Expr  { return c.Args }

func (c *Call) Nullable() bool {
	if !c.Impl.AddsNoNulls || c.Lenient && !c.Impl.Infallible {
		return true
	}
	return c.Impl.Nulls != SeesNulls && slices.ContainsFunc(c.Args, func(arg Expr) bool {
		_, isLambda := arg.(*Lambda)
		return !isLambda && arg.Nullable()
	})
}

func (c *Call) WithChildren(args []Expr) Expr {
	changed := *c
	changed.Args = args
	return &changed
}

// CallOf returns e if it is a call with one of the given names, else nil.
func CallOf(e Expr, names ...string) *Call {
	if call, ok := e.(*Call); ok && slices.Contains(names, call.Name) {
		return call
	}
	return nil
}

// NullRule says how a kernel meets NULL arguments. Lambdas do not count as arguments.
type NullRule uint8

const (
	// SkipsNulls: the result is NULL where any argument is, and those rows are not in Context.Rows.
	SkipsNulls NullRule = iota
	// IgnoresNulls has the same result, but the rows stay in Context.Rows, which so stays dense. It
	// suits cheap kernels, which may compute any row at all: Fail does nothing for a NULL one.
	IgnoresNulls
	// SeesNulls leaves NULL arguments to the kernel.
	SeesNulls
)

// Kernel computes c.Rows, and returns a vector of c.Len rows, in either form, that may share memory
// with its arguments. It is called by many goroutines; see State.
type Kernel func(c *Context) *vector.Vector

// Impl is a kernel, and what may be assumed of it. Its zero values assume the least.
type Impl struct {
	Kernel Kernel
	Nulls  NullRule
	// Infallible kernels never call Fail or Abort, so they may meet rows that a filter would drop.
	Infallible bool
	// AddsNoNulls: the result is NULL only by the NullRule; under SeesNulls, never.
	AddsNoNulls bool
	// Volatile kernels may give another result for the same arguments.
	Volatile bool
	// InOrder kernels are volatile, and a projection gives them its rows in the order of its input.
	InOrder bool
	// Encoded kernels take their arguments in either form. For the others they are flat.
	Encoded bool
	// Monotonic: with the other arguments fixed, a greater value of the only argument that is not a
	// literal never gives a lesser result, nor NULL. It lets statistics rule out data.
	Monotonic bool
	// Shares: the result is true only if an element of the first argument, or a key, is not NULL and equals
	// the second argument or, if that has the first's type, one of its elements. It lets a join look pairs up.
	Shares bool
	// Operands, when not 0, is how many arguments the kernel takes. Those after them are literals that
	// it was made from, as for a long IN list, and cost nothing for each batch.
	Operands int
	// Demand says what is needed of the arguments, given what is needed of the result. If it is nil,
	// everything is. The kernel must then work with nil struct fields and NULL elements in their place.
	Demand func(f *Flow)
	// Narrow, if set, returns an expression of the call's type that computes no more than need asks
	// for, or the call itself.
	Narrow func(call *Call, need *types.Demand) Expr
	// Merge, if set, does the work of several calls in one pass. They all have a Merge, and equal first
	// arguments, and their other arguments are literals. It returns a struct whose field i is the result
	// of calls[i], or nil if it cannot. A call that can fail is never merged.
	Merge func(calls []*Call) Expr
	// Bound is what the kernel was made from, for a Merge to read.
	Bound any
}

// NeverFails returns i marked Infallible.
func (i Impl) NeverFails() Impl {
	i.Infallible = true
	return i
}

// NeverNull returns i marked AddsNoNulls.
func (i Impl) NeverNull() Impl {
	i.AddsNoNulls = true
	return i
}

// Safe returns i marked as both.
func (i Impl) Safe() Impl { return i.NeverFails().NeverNull() }
