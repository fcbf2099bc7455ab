package parquet

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/nestql/nestql/internal/config"
	"github.com/nestql/nestql/internal/fanout"
	"github.com/nestql/nestql/internal/files"
	"github.com/nestql/nestql/internal/parquet/layout"
	"github.com/nestql/nestql/internal/source"
	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/typejson"
	"github.com/nestql/nestql/internal/types"
)

// mostSchemas is how many files' schemas wait to be merged.
const mostSchemas = 256

// schemaKey is all of a footer that its schema depends on.
type schemaKey struct {
	root  *layout.Node
	spark string
}

type knownSchema struct {
	schemaKey
	schema *types.Type
}

// inferSchema returns the schema of the first file that can be read or, under mergeSchema, of them all.
func (f *Format) inferSchema(ctx context.Context, listing *files.Listing, spec source.Spec) (*types.Type, error) {
	mergeAll, err := mergesSchemas(spec)
	if err != nil {
		return nil, err
	}
	untyped := types.Int
	if spec.Format == "" {
		untyped = types.Void // so that it takes the type which another file gives it
	}
	var last atomic.Pointer[knownSchema]
	schemaOf := func(file *files.File) (schema *types.Type, err error) { // nil for a file that is passed over
		_, err = listing.Inspect(ctx, file, func(handle *files.Handle) error {
			footer, err := f.footerOf(handle)
			if err != nil {
				return err
			}
			key := schemaKey{footer.root, footer.Properties[sparkSchemaKey]}
			if known := last.Load(); known != nil && known.schemaKey == key {
				schema = known.schema
			} else if schema, err = footer.schema(f.settings, untyped); err == nil {
				last.Store(&knownSchema{key, schema})
			}
			return err
		})
		return schema, cmp.Or(err, ctx.Err())
	}
	var merged *types.Type
	for rest := listing.Files; len(rest) > 0 && (mergeAll || merged == nil); {
		n := 1
		if mergeAll { // more each time, so that the footers that are kept are those of the first files
			n = min(max(len(listing.Files)-len(rest), keptFooters), mostSchemas, len(rest))
		}
		schemas, failure := fanout.Map(rest[:n], fanout.Width, schemaOf)
		for k, schema := range schemas {
			if merged == nil {
				merged = schema
			} else if m := (merger{file: rest[k], settings: f.settings, widen: spec.Format == ""}); schema != nil {
				if merged, err = m.merge(merged, schema, ""); err != nil {
					return nil, err
				}
			}
		}
		if rest = rest[n:]; failure != nil {
			return nil, failure
		}
	}
	if merged == nil {
		return nil, sqlerr.UnableToInferSchema.New("There is no Parquet file at '%s' to take a schema from.", listing.Location)
	}
	return merged, nil
}

// schema prefers the schema that Spark left in the footer, if it can be understood.
func (f *footer) schema(settings *config.Settings, untyped *types.Type) (*types.Type, error) {
	if text, ok := f.Properties[sparkSchemaKey]; ok {
		if t, err := typejson.Decode(text); err == nil && t.Kind == types.KindStruct {
			return t.AsNullable(), nil
		}
	}
	return f.root.Type(settings, untyped)
}

// merger joins the schema of one more file to that of those before it, by name at every depth.
type merger struct {
	file     *files.File
	settings *config.Settings
	widen    bool // take the wider of two numeric types, which Spark refuses
}

func (m merger) merge(a, b *types.Type, path string) (_ *types.Type, err error) {
	switch {
	case a.Equal(b), b.Kind == types.KindVoid:
		return a, nil
	case a.Kind == types.KindVoid:
		return b, nil
	case a.Kind == types.KindDecimal && b.Kind == types.KindDecimal && a.Scale == b.Scale:
		return types.Decimal(max(a.Precision, b.Precision), a.Scale), nil
	case m.widen && widensTo(a, b):
		return b, nil
	case m.widen && widensTo(b, a):
		return a, nil
	case a.Kind != b.Kind || !a.IsNested():
		return nil, sqlerr.CannotMergeSchemas.New("The column `%s` is %s in '%s', but %s in an earlier file.", sqlerr.Clip(path[1:]), b.SQL(), m.file.Path, a.SQL()).
			WithHint("Give the table a schema, with a type that both widen to.")
	}
	fields := slices.Clone(a.Fields)
	for i, field := range b.Fields {
		if i >= len(fields) || !m.settings.SameName(fields[i].Name, field.Name) {
			i = slices.IndexFunc(fields, func(f types.Field) bool { return m.settings.SameName(f.Name, field.Name) })
		}
		if i < 0 {
			fields = append(fields, field)
		} else if fields[i].Type, err = m.merge(fields[i].Type, field.Type, path+"."+field.Name); err != nil {
			return nil, err
		}
	}
	return a.WithFields(fields), nil
}

// widensTo reports whether a leaf of one number type can be read as another without loss.
func widensTo(from, to *types.Type) bool {
	if to.Kind == types.KindDouble {
		return from.Kind == types.KindFloat || from.IsIntegral() && from.Kind != types.KindBigInt
	}
	return from.IsIntegral() && to.IsIntegral() && from.Kind < to.Kind
}

func mergesSchemas(spec source.Spec) (bool, error) {
	return spec.Options.Bool("mergeSchema", spec.Format == "" || spec.Settings.Bool("spark.sql.parquet.mergeSchema", false))
}
