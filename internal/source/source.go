// Package source is the contract between the engine and the places that rows come from.
package source

import (
	"context"

	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/memory"
	"github.com/nestql/nestql/internal/skip"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// Source is a table that can be scanned, any number of times and by many queries at once.
type Source interface {
	// Schema returns a struct with a field for each column, hidden ones last.
	Schema() *types.Type
	Info() Info
	// Statistics estimates the table's size, from metadata alone.
	Statistics(ctx context.Context) Statistics
	Scan(ctx context.Context, request *Request) (Scan, error)
}

// Info describes a source to the planner and to EXPLAIN. It holds no secret.
type Info struct {
	Format, Location string
	Hidden           int   // how many of the last columns, such as _metadata, * leaves out
	Partitions       []int // the columns whose values come from folder names
	// AppliesFilters: the source applies Request.Filters. For any other, the executor does.
	AppliesFilters bool
	// DecodesLate: it applies them before it decodes the other columns, so one more filter can save work.
	DecodesLate bool
	// JudgesByColumns: which rows come, or whether the scan fails, depends on the top-level columns
	// that are read, as for JSON. So those are pruned with the optimizer on or off.
	JudgesByColumns bool
}

// Statistics is what is known of a table before it is read.
type Statistics struct {
	Rows, Bytes int64 // estimates; negative when unknown
	// Bounds, if set, gives the statistics of a leaf over the whole table.
	Bounds func(path skip.Path) skip.Bounds
}

// Column is a column that a scan reads.
type Column struct {
	*expr.Column
	Index  int           // in the source's schema
	Demand *types.Demand // by the query above the scan and by the filters; never nil
}

// Request says what a scan must deliver: batches with these Columns, in this order. What is not
// demanded may be a nil field, or NULLs in place of a list's child.
type Request struct {
	Columns []Column
	// Filters are conjuncts over Columns. Each may meet only the rows that those before it kept.
	Filters []expr.Expr
	// Skip returns conditions that every wanted row meets. Joins and top-Ns add to them while the scan
	// runs, so ask again for each morsel. It is never nil.
	Skip func() []*skip.Condition
	// Limit, when above 0, is how many rows that pass the filters are enough.
	Limit int64

	BatchRows int // the most rows in a batch; a source also keeps batches to a few MB
	Threads   int
	Memory    *memory.Budget
	Counters  *Counters
	Warn      func(message string) // for standard error; safe for concurrent use
}

// Scan is one pass over a source, split into morsels that workers read in parallel.
type Scan interface {
	// NewReader returns the state of one worker.
	NewReader() Reader
	// Close is called once, after every reader has stopped.
	Close() error
}

// Reader reads morsels for one worker.
type Reader interface {
	// Claim takes the scan's next morsel. Morsels are numbered 0, 1, 2, ... in the table's order, with
	// no gaps, though one may have no rows.
	Claim(ctx context.Context) (morsel int, ok bool, err error)
	// Read passes the claimed morsel's batches to emit, in order. It returns emit's error as it is.
	Read(ctx context.Context, emit func(vector.Batch) error) error
}
