// Package jsonfile is the json data source.
package jsonfile

import (
	"context"

	"github.com/nestql/nestql/internal/files"
	"github.com/nestql/nestql/internal/json"
	"github.com/nestql/nestql/internal/source"
	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/textfile"
	"github.com/nestql/nestql/internal/types"
)

// Options are all the options of the source.
type Options struct {
	*json.Options
	Text textfile.Options

	checksText bool // inference refuses what is not UTF-8
}

// ReadOptions reads Spark's options.
func ReadOptions(spec source.Spec) (o Options, err error) {
	if o.Options, err = json.ReadOptions(spec.Options, spec.Settings); err != nil {
		return o, err
	}
	if o.Text, err = textfile.ReadOptions(spec); err != nil {
		return o, err
	}
	o.ExactText = spec.Settings.Bool("spark.sql.json.enableExactStringParsing", true)
	o.Text.Whole, err = spec.Options.Bool("multiLine", false)
	return o, err
}

// Open returns the table of the JSON files that spec names, by Spark's rules.
func Open(ctx context.Context, spec source.Spec) (source.Source, error) {
	o, err := ReadOptions(spec)
	if err != nil {
		return nil, err
	}
	listing, err := files.List(ctx, spec)
	if err != nil {
		return nil, err
	}
	if spec.Format == "" {
		return OpenDetected(ctx, listing, spec)
	}
	return NewTable(ctx, spec, listing, o)
}

// OpenDetected returns the table of files whose layout is worked out from their text.
func OpenDetected(ctx context.Context, listing *files.Listing, spec source.Spec) (source.Source, error) {
	o, err := ReadOptions(spec)
	if err == nil {
		err = o.detect(ctx, spec, listing)
	}
	if err != nil {
		return nil, err
	}
	return NewTable(ctx, spec, listing, o)
}

// NewTable is Open for files that are listed already. It infers the schema if spec has none.
func NewTable(ctx context.Context, spec source.Spec, listing *files.Listing, o Options) (_ source.Source, err error) {
	f := format{Options: o}
	if spec.Schema != nil {
		f.schema = listing.DataSchema(spec.Schema, spec.Settings)
	} else if o.SingleVariant != "" {
		f.schema = o.SingleVariantSchema()
	} else if f.schema, err = infer(ctx, listing, o, spec.Threads); err != nil {
		return nil, err
	}
	if !json.HasTextKeys(f.schema) {
		return nil, sqlerr.DatatypeMismatch.Sub("INVALID_JSON_MAP_KEY_TYPE").New("A map that is read from JSON must have strings as its keys.")
	}
	if err = o.CheckSchema(f.schema); err != nil {
		return nil, err
	}
	if f.corrupt, err = o.CorruptField(f.schema); err != nil {
		return nil, err
	}
	return textfile.NewTable(listing, f.schema, o.Text, spec.Settings, func(tally *textfile.Tally) files.Format {
		counting := f
		counting.tally = tally
		return &counting
	})
}

// format is the files.Format of one scan.
type format struct {
	Options
	schema  *types.Type
	corrupt int // the position of the corrupt-record column, or -1
	tally   *textfile.Tally
}

func (f *format) Traits() files.Traits { return files.Traits{Name: "json", JudgesByColumns: true} }

func (f *format) Statistics(_ context.Context, listing *files.Listing) source.Statistics {
	const usualMember = 20 // bytes
	return textfile.Estimate(listing, usualMember*int64(countValues(f.schema, types.Whole)))
}

// countValues returns how many vectors hold what is needed of t.
func countValues(t *types.Type, need *types.Demand) int {
	count := 1
	for i, f := range t.Fields {
		if part := need.Child(i); part != nil {
			count += countValues(f.Type, part)
		}
	}
	return count
}

func (f *format) Split(_ context.Context, request *files.Request, file *files.Opened, wanted int) ([]files.Piece, error) {
	if err := textfile.CheckColumns(request, f.corrupt, f.CorruptColumn); err != nil {
		return nil, err
	}
	return f.Text.Split(file.Handle, wanted), nil
}

// malformed returns the error for a bad record at an offset in a file's text.
func (o Options) malformed(ctx context.Context, h *files.Handle, offset int64, problem error) error {
	place := o.Text.Place(ctx, h, offset)
	if json.IsLimit(problem) {
		return sqlerr.LimitExceeded.New("The JSON at %s cannot be read: %w.", place, problem)
	}
	return sqlerr.MalformedRecord.Sub("WITHOUT_SUGGESTION").New("The JSON at %s is malformed: %w.", place, problem).
		WithHint("To skip such records, use the option mode 'DROPMALFORMED'; to keep them in `%s`, 'PERMISSIVE'.", o.CorruptColumn)
}
