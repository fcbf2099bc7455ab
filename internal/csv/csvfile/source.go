// Package csvfile is the csv data source.
package csvfile

import (
	"context"
	"errors"
	"slices"

	"github.com/nestql/nestql/internal/config"
	"github.com/nestql/nestql/internal/csv"
	"github.com/nestql/nestql/internal/csv/spelling"
	"github.com/nestql/nestql/internal/files"
	"github.com/nestql/nestql/internal/records"
	"github.com/nestql/nestql/internal/source"
	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/textfile"
	"github.com/nestql/nestql/internal/types"
)

// options are all the options of the source.
type options struct {
	*csv.Options
	text     textfile.Options
	settings *config.Settings

	header, multiLine, infers, trustsSchema bool
	prunes                                  bool // a record is judged only by the columns that are read
}

func readOptions(spec source.Spec) (o options, err error) {
	o = options{settings: spec.Settings, trustsSchema: true}
	if o.Options, err = csv.ReadOptions(spec.Options, spec.Settings); err != nil {
		return o, err
	}
	if o.text, err = textfile.ReadOptions(spec); err != nil {
		return o, err
	}
	if err = records.ReadFlags(spec.Options, []records.Flag{
		{Name: "header", Value: &o.header}, {Name: "multiLine", Value: &o.multiLine},
		{Name: "inferSchema", Value: &o.infers}, {Name: "enforceSchema", Value: &o.trustsSchema},
	}...); err != nil {
		return o, err
	}
	o.text.Unsplit = o.multiLine
	o.prunes, err = spec.Options.Bool("columnPruning", !o.multiLine && spec.Settings.Bool("spark.sql.csv.parser.columnPruning.enabled", true))
	return o, err
}

// Open returns the table of the CSV files that spec names.
func Open(ctx context.Context, spec source.Spec) (source.Source, error) {
	o, err := readOptions(spec)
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
	f := format{options: o}
	if spec.Schema != nil {
		f.schema = listing.DataSchema(spec.Schema, spec.Settings)
	} else if f.schema, err = o.infer(ctx, listing, spec.Threads); err != nil {
		return nil, err
	}
	return f.table(listing)
}

func (f format) table(listing *files.Listing) (_ source.Source, err error) {
	if err = checkSchema(f.schema); err != nil {
		return nil, err
	}
	if f.corrupt, err = f.CorruptField(f.schema); err != nil {
		return nil, err
	}
	f.uniform = &layout{Options: f.Options, multiLine: f.multiLine}
	f.uniform.columns, f.uniform.width = f.Columns(f.schema, f.corrupt)
	return textfile.NewTable(listing, f.schema, f.text, f.settings, func(tally *textfile.Tally) files.Format {
		counting := f
		counting.tally = tally
		return &counting
	})
}

func checkSchema(schema *types.Type) error {
	for _, f := range schema.Fields {
		if new(csv.Options).Converter(f.Type) == nil {
			return sqlerr.UnsupportedTypeForSource.New("CSV cannot hold the column `%s` of the type %s.", sqlerr.Clip(f.Name), sqlerr.Clip(f.Type.SQL())).
				WithHint("Use Parquet or JSON, or a STRING column with to_json and from_json.")
		}
	}
	return nil
}

// format is the files.Format of one scan.
type format struct {
	options
	schema  *types.Type
	corrupt int     // the position of the corrupt-record column, or -1
	uniform *layout // of every file, by Spark's rules
	tally   *textfile.Tally

	// For FROM 'path', where each file has a layout of its own.
	detector *detector
	sheets   map[*files.File]*sheet
}

// layout says how one file is read.
type layout struct {
	*csv.Options
	columns   []csv.Column // one for each of the schema's
	width     int          // the fields that a record should have
	start     int64        // the position in the text after the header
	multiLine bool

	// For a layout that was worked out.
	detected   bool
	isSound    bool                // no record is malformed
	least      int                 // the fields that a record must have; those up to width have no name
	headerText []byte              // a line that repeats it is passed over
	spellings  []spelling.Readings // one for each column
}

func (f *format) Traits() files.Traits { return files.Traits{Name: "csv", JudgesByColumns: true} }

func (f *format) Statistics(_ context.Context, listing *files.Listing) source.Statistics {
	const usualField = 9 // bytes
	return textfile.Estimate(listing, usualField*int64(len(f.schema.Fields)))
}

func (f *format) Split(ctx context.Context, request *files.Request, file *files.Opened, wanted int) ([]files.Piece, error) {
	if f.detector != nil {
		return f.detector.split(f.sheets[file.File], file, wanted)
	}
	if err := textfile.CheckColumns(request, f.corrupt, f.CorruptColumn); err != nil {
		return nil, err
	}
	l := *f.uniform
	if file.State = &l; f.header {
		header, err := f.firstRecord(ctx, file.Handle)
		if header == nil || err != nil {
			return nil, err
		}
		if l.start = header.lines.Position(); !f.trustsSchema {
			if err := f.checkHeader(request, header); err != nil {
				return nil, err
			}
		}
	}
	return f.text.Split(file.Handle, wanted), nil
}

// checkHeader compares the names of the columns that are read.
func (f *format) checkHeader(request *files.Request, header *reader) error {
	const hint = "With the option enforceSchema true, columns are matched by position alone."
	if (!f.prunes || f.readsAll(request)) && header.Len() != f.uniform.width {
		return sqlerr.FailedReadFile.New("The header has %d names, but the schema has %d.", header.Len(), f.uniform.width).WithHint(hint)
	}
	for i, c := range f.uniform.columns {
		isRead := !f.prunes || slices.ContainsFunc(request.Data, func(read source.Column) bool { return read.Index == i })
		if name, _ := header.Value(c.Position); isRead && c.Position >= 0 && !f.settings.SameName(name, c.Name) {
			return sqlerr.FailedReadFile.New("The header has `%s` where the schema has `%s`.", sqlerr.Clip(name), sqlerr.Clip(c.Name)).WithHint(hint)
		}
	}
	return nil
}

// readsAll reports whether a scan reads every field of a record.
func (f *format) readsAll(request *files.Request) bool {
	count := len(request.Data)
	if slices.ContainsFunc(request.Data, func(c source.Column) bool { return c.Index == f.corrupt }) {
		count--
	}
	return count == f.uniform.width
}

// malformed returns the error for a bad record at an offset in a file's text.
func (o options) malformed(ctx context.Context, h *files.Handle, offset int64, problem error) error {
	hint := "To skip such records, use the option mode 'DROPMALFORMED'; to keep them, 'PERMISSIVE'."
	if errors.Is(problem, csv.ErrStrayQuote) {
		hint += " The options quote and escape say how quotes are written."
	}
	return sqlerr.MalformedRecord.Sub("WITHOUT_SUGGESTION").New("The CSV record at %s is malformed: %w.", o.text.Place(ctx, h, offset), problem).WithHint("%s", hint)
}
