// Package parquet reads Parquet files straight into vectors, and touches only the leaves, row groups and
// pages that a query needs.
package parquet

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/nestql/nestql/internal/config"
	"github.com/nestql/nestql/internal/datetime"
	"github.com/nestql/nestql/internal/files"
	"github.com/nestql/nestql/internal/parquet/column"
	"github.com/nestql/nestql/internal/parquet/layout"
	"github.com/nestql/nestql/internal/parquet/meta"
	"github.com/nestql/nestql/internal/source"
	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/types"
)

// Open returns the table of the Parquet files at spec's path.
func Open(ctx context.Context, spec source.Spec) (source.Source, error) {
	list := files.ListPartly
	if merges, _ := mergesSchemas(spec); merges && spec.Schema == nil { // inferSchema reports a bad option
		list = files.List
	}
	listing, err := list(ctx, spec)
	if err != nil {
		return nil, err
	}
	return OpenListing(ctx, listing, spec)
}

// OpenListing returns the table of the given files. It infers their schema unless spec has one.
func OpenListing(ctx context.Context, listing *files.Listing, spec source.Spec) (source.Source, error) {
	f, err := NewFormat(nil, nil, spec)
	if err != nil {
		return nil, err
	}
	if spec.Schema != nil {
		f.schema = listing.DataSchema(spec.Schema, spec.Settings)
	} else if f.schema, err = f.inferSchema(ctx, listing, spec); err != nil {
		return nil, err
	}
	return files.NewTable(listing, f.schema, f, spec.Settings)
}

// Stored says under what a table format stores a field, where that is not the field's name.
type Stored struct {
	Name     string
	ID       int // the field ID, which is used if HasID and the file has IDs
	HasID    bool
	Required bool     // it is written as a field that is never NULL, unless it is a column
	Children []Stored // follow Type.Fields; may be nil
}

func (s *Stored) child(i int) *Stored {
	if s == nil || i >= len(s.Children) {
		return nil
	}
	return &s.Children[i]
}

// Format is the files.Format of Parquet.
type Format struct {
	schema   *types.Type
	stored   *Stored
	settings *config.Settings
	calendar column.Calendar

	mutex   sync.Mutex
	footers map[files.Entry]*footer
	first   *footer // that was read; most files of a table share its schema, and so its root
}

// NewFormat returns the format of files that are read as schema. stored is nil, or has an entry for each column.
func NewFormat(schema *types.Type, stored []Stored, spec source.Spec) (f *Format, err error) {
	f = &Format{schema: schema, stored: &Stored{Children: stored}, settings: spec.Settings, footers: map[files.Entry]*footer{}}
	f.calendar.Zone = datetime.ZoneOf(spec.Settings.Zone)
	if f.calendar.Datetime, err = rebaseOption(spec, "datetimeRebaseMode"); err != nil {
		return nil, err
	}
	f.calendar.Int96, err = rebaseOption(spec, "int96RebaseMode")
	return f, err
}

func rebaseOption(spec source.Spec, key string) (column.Rebase, error) {
	text := spec.Options.Get(key, spec.Settings.Get("spark.sql.parquet."+key+"InRead", string(column.Corrected)))
	mode := column.Rebase(strings.ToUpper(text))
	if mode != column.Corrected && mode != column.Legacy && mode != column.Exception {
		return "", sqlerr.InvalidOptions.New("The option `%s` must be CORRECTED, LEGACY or EXCEPTION, not '%s'.", key, sqlerr.Clip(text))
	}
	return mode, nil
}

// Traits implements files.Format.
func (f *Format) Traits() files.Traits { return files.Traits{Name: "parquet", RowIndex: true} }

// footer is a file's metadata, interpreted.
type footer struct {
	*meta.Footer
	root     *layout.Node
	calendar column.Calendar
}

// usualFooter is more bytes than most footers take.
const usualFooter = 64 << 10

// keptFooters is how many footers a table holds on to: those that planning reads.
const keptFooters = 8

// footerOf reads a file's footer, unless it was kept and the file has not changed.
func (f *Format) footerOf(file *files.Handle) (*footer, error) {
	f.mutex.Lock()
	known, first := f.footers[file.Entry], f.first
	f.mutex.Unlock()
	if known != nil {
		return known, nil
	}
	decoded, err := meta.ReadFooter(file, file.Size, min(file.ReadAhead, usualFooter))
	if err != nil {
		return nil, err
	}
	known = &footer{Footer: decoded, calendar: f.calendar.For(decoded.Properties)}
	if first != nil && slices.Equal(first.Schema, decoded.Schema) {
		known.root = first.root
	} else if known.root, err = layout.Interpret(decoded.Schema); err != nil {
		return nil, err
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.first = cmp.Or(f.first, known); len(f.footers) < keptFooters {
		f.footers[file.Entry] = known
	}
	return known, nil
}

func (f *footer) order(leaf *layout.Node) meta.Order {
	if leaf.Leaf < len(f.Orders) {
		return f.Orders[leaf.Leaf]
	}
	return 0
}
