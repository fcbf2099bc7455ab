// Package formats is the table of data sources.
package formats

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/nestql/nestql/internal/csv/csvfile"
	"github.com/nestql/nestql/internal/delta"
	"github.com/nestql/nestql/internal/files"
	"github.com/nestql/nestql/internal/json/jsonfile"
	"github.com/nestql/nestql/internal/kafka"
	"github.com/nestql/nestql/internal/parquet"
	"github.com/nestql/nestql/internal/postgres"
	"github.com/nestql/nestql/internal/sink"
	"github.com/nestql/nestql/internal/source"
	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/textfile/plain"
)

const notFound sqlerr.Class = "DATA_SOURCE_NOT_FOUND"

// format is one kind of source.
type format struct {
	name string
	// open gets a spec whose Format is still empty if it was worked out from the path.
	open func(context.Context, source.Spec) (source.Source, error)
	// openListing, if set, stands in for open once working out the format has listed the files.
	openListing func(context.Context, *files.Listing, source.Spec) (source.Source, error)
	write       sink.Opener
	keepsSchema bool // see KeepsSchema
	served      bool // see HasPath
	extensions  []string
	magic       string // what its files begin with, if they all do
}

var formats = []format{
	{name: "parquet", open: parquet.Open, openListing: parquet.OpenListing, write: sink.Files(parquet.Encoding), extensions: []string{".parquet", ".parq", ".pq"}, magic: "PAR1"},
	{name: "json", open: jsonfile.Open, openListing: jsonfile.OpenDetected, write: sink.Files(jsonfile.Encoding), extensions: []string{".json", ".jsonl", ".ndjson"}},
	{name: "csv", open: csvfile.Open, openListing: csvfile.OpenDetected, write: sink.Files(csvfile.Encoding), extensions: []string{".csv", ".tsv"}},
	{name: "text", open: plain.Open, write: sink.Files(plain.Encoding), extensions: []string{".txt"}},
	{name: "delta", open: delta.Open, write: delta.Write, keepsSchema: true},
	{name: "jdbc", open: postgres.Open, write: postgres.Write, keepsSchema: true, served: true},
	{name: "kafka", open: kafka.Open, write: kafka.Write, keepsSchema: true, served: true},
}

// Known reports whether name, in any letter case, is a format.
func Known(name string) bool {
	return slices.ContainsFunc(formats, func(f format) bool { return strings.EqualFold(f.name, name) })
}

// Open returns the table that spec describes. An empty Format is worked out from the path.
func Open(ctx context.Context, spec source.Spec) (source.Source, error) {
	var listing *files.Listing
	f, err := named(spec.Format)
	if spec.Format == "" {
		spec.Options = maps.Clone(spec.Options)
		f, listing, err = detect(ctx, spec)
	}
	if err != nil {
		return nil, err
	}
	if f.name != "delta" && delta.TravelsInTime(spec.Options) {
		return nil, sqlerr.UnsupportedFeature.Sub("TIME_TRAVEL").New("A %s table has no earlier versions.", f.name)
	}
	if listing != nil && f.openListing != nil {
		return f.openListing(ctx, listing, spec)
	}
	return f.open(ctx, spec)
}

func named(name string) (*format, error) {
	names := make([]string, len(formats))
	for i, f := range formats {
		if names[i] = f.name; f.name == name {
			return &formats[i], nil
		}
	}
	return nil, notFound.New("There is no data source `%s`.", sqlerr.Clip(name)).Suggest(name, names)
}
