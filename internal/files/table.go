package files

import (
	"context"
	"slices"
	"strings"

	"github.com/nestql/nestql/internal/config"
	"github.com/nestql/nestql/internal/skip"
	"github.com/nestql/nestql/internal/source"
	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/types"
)

// Table is a source whose rows are in files. Its columns are those of the data, then the partition
// columns that the data lacks, then _metadata.
type Table struct {
	files      *Listing
	format     Format
	schema     *types.Type
	partitions []int // for each of files.Partitions, its column
}

// DataSchema returns the columns of a schema given by the user that are not partition columns, with
// NULL allowed everywhere, as in any file.
func (l *Listing) DataSchema(given *types.Type, settings *config.Settings) *types.Type {
	return types.Struct(slices.DeleteFunc(slices.Clone(given.Fields), func(f types.Field) bool {
		return indexOf(l.Partitions, f.Name, settings.SameName) >= 0
	})...).AsNullable()
}

// NewTable returns the table of files whose contents have the schema data. A column of data that is
// also a partition column keeps its place, and takes the partition's type and values.
func NewTable(files *Listing, data *types.Type, format Format, settings *config.Settings) (*Table, error) {
	if err := CheckNames(data, settings); err != nil {
		return nil, err
	}
	t := &Table{files: files, format: format}
	fields := slices.Clone(data.Fields)
	for _, partition := range files.Partitions {
		column := indexOf(data.Fields, partition.Name, settings.SameName)
		if column < 0 {
			column, fields = len(fields), append(fields, partition)
		}
		fields[column], t.partitions = partition, append(t.partitions, column)
	}
	name := "_metadata"
	for indexOf(fields, name, settings.SameName) >= 0 {
		name = "_" + name
	}
	t.schema = types.Struct(append(fields, types.Field{Name: name, Type: metadataType(format.Traits())})...)
	return t, nil
}

// CheckNames refuses two fields of one name, at any depth.
func CheckNames(t *types.Type, settings *config.Settings) error {
	seen := make(map[string]bool, len(t.Fields))
	for _, f := range t.Fields {
		name := f.Name
		if !settings.CaseSensitive {
			name = strings.ToLower(name)
		}
		if seen[name] {
			return sqlerr.ColumnAlreadyExists.New("The schema has two fields named `%s`.", sqlerr.Clip(f.Name)).
				WithHint("If they differ in letter case, SET spark.sql.caseSensitive = true tells them apart.")
		}
		seen[name] = true
		if err := CheckNames(f.Type, settings); err != nil {
			return err
		}
	}
	return nil
}

// Files returns the table's files.
func (t *Table) Files() *Listing { return t.files }

// Schema implements source.Source.
func (t *Table) Schema() *types.Type { return t.schema }

// Info implements source.Source.
func (t *Table) Info() source.Info {
	traits := t.format.Traits()
	return source.Info{
		Format: traits.Name, Location: t.files.Location, Hidden: 1, Partitions: t.partitions,
		AppliesFilters: true, DecodesLate: traits.RowIndex, JudgesByColumns: traits.JudgesByColumns,
	}
}

// Statistics implements source.Source.
func (t *Table) Statistics(ctx context.Context) source.Statistics {
	statistics := t.format.Statistics(ctx, t.files)
	if others := int64(len(t.files.Unlisted)); others > 0 { // each is taken to be like the one that is listed
		return source.Statistics{Rows: statistics.Rows * (others + 1), Bytes: statistics.Bytes * (others + 1)}
	}
	if bounds := statistics.Bounds; bounds != nil {
		statistics.Bounds = func(path skip.Path) skip.Bounds {
			if !t.isData(path[0]) {
				return skip.Bounds{}
			}
			return bounds(path)
		}
	}
	return statistics
}

func (t *Table) isMetadata(column int) bool { return column == len(t.schema.Fields)-1 }

func (t *Table) isData(column int) bool {
	return !t.isMetadata(column) && !slices.Contains(t.partitions, column)
}

// Size returns the bytes of all the files.
func (l *Listing) Size() int64 { return sizeOf(l.Files) }

func sizeOf(files []*File) (bytes int64) {
	for _, f := range files {
		bytes += f.Size
	}
	return bytes
}
