package parquet

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/format"

	"github.com/nestql/nestql/internal/parquet/chunk"
	"github.com/nestql/nestql/internal/parquet/column"
	"github.com/nestql/nestql/internal/parquet/layout"
	"github.com/nestql/nestql/internal/parquet/meta"
	"github.com/nestql/nestql/internal/skip"
	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/typejson"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// sparkSchemaKey is the property in which Spark keeps the types that Parquet's own cannot tell apart.
const sparkSchemaKey = "org.apache.spark.sql.parquet.row.metadata"

// WriterOptions say how a file is written. Their zero value gives the defaults.
type WriterOptions struct {
	Compression   string // one of Spark's names, in any letter case; snappy by default
	RowGroupRows  int    // 500,000 by default
	RowGroupBytes int    // of buffered memory; 64 MB by default
	PageRows      int    // 20,000 by default
	NoDictionary  bool
	Stored        []Stored // other names and field IDs for the columns
}

type compression struct {
	name, extension string
	codec           format.CompressionCodec
}

var compressions = []compression{
	{"snappy", ".snappy", format.Snappy}, {"zstd", ".zstd", format.Zstd}, {"gzip", ".gz", format.Gzip},
	{"lz4", ".lz4hadoop", format.Lz4}, {"lz4_raw", ".lz4raw", format.Lz4Raw}, {"brotli", ".br", format.Brotli},
	{"none", "", format.Uncompressed}, {"uncompressed", "", format.Uncompressed},
}

func (o WriterOptions) compression() (compression, error) {
	i := slices.IndexFunc(compressions, func(c compression) bool { return strings.EqualFold(c.name, cmp.Or(o.Compression, "snappy")) })
	if i < 0 {
		return compression{}, sqlerr.Class("CODEC_NOT_AVAILABLE.WITH_AVAILABLE_CODECS_SUGGESTION").
			New("Parquet cannot be written with the codec '%s'.", sqlerr.Clip(o.Compression)).
			WithHint("Use snappy, zstd, gzip, lz4, lz4_raw, brotli or none.")
	}
	return compressions[i], nil
}

// Extension returns how Spark ends the name of such a file, as in .snappy.parquet. It fails for an unknown codec.
func (o WriterOptions) Extension() (string, error) {
	c, err := o.compression()
	return c.extension + ".parquet", err
}

// Writer writes one Parquet file, on one goroutine at a time. It writes to its output only as a row group
// or the file ends. After an error the file is worthless.
type Writer struct {
	out      io.Writer
	options  WriterOptions
	schema   *types.Type
	file     *fileSchema
	root     *layout.Node
	builders []*chunk.Builder
	threads  int

	size    int64 // written so far
	pending int   // rows of the row group that is being filled
	groups  []writtenGroup
}

type writtenGroup struct {
	rows   int64
	chunks []*chunk.Finished
}

// NewWriter returns a writer of rows that have the fields of schema. NULL is allowed everywhere but in a map's keys.
func NewWriter(out io.Writer, schema *types.Type, options WriterOptions) (*Writer, error) {
	compression, err := options.compression()
	if err = cmp.Or(err, CheckWritable(schema)); err != nil {
		return nil, err
	}
	options.RowGroupRows, options.RowGroupBytes = cmp.Or(options.RowGroupRows, 500_000), cmp.Or(options.RowGroupBytes, 64<<20)
	options.PageRows = cmp.Or(options.PageRows, 20_000)
	w := &Writer{out: out, options: options, schema: schema, file: newFileSchema(schema, options.Stored)}
	if w.root, err = layout.Interpret(w.file.elements); err != nil {
		return nil, err
	}
	for _, leaf := range w.root.Leaves() {
		w.builders = append(w.builders, chunk.NewBuilder(leaf, compression.codec, options.PageRows, !options.NoDictionary))
	}
	return w, nil
}

// UseThreads implements output.Parallel.
func (w *Writer) UseThreads(n int) {
	if n == w.threads {
		return
	}
	var spare chan struct{}
	if w.threads = n; n > 1 {
		spare = make(chan struct{}, n)
	}
	for _, b := range w.builders {
		b.Spare = spare
	}
}

// Write adds the selected rows of a batch, which it borrows. They are written in the order of b.Rows.
func (w *Writer) Write(b vector.Batch) error {
	const stride = 2048 // rows between looks at the size of a page
	s := shredder{Scratch: chunk.Borrow(), builders: w.builders, threads: w.threads}
	defer s.Return()
	for rows := b.Rows; len(rows) > 0; {
		n := min(len(rows), stride, w.options.PageRows, w.options.RowGroupRows-w.pending)
		if err := s.shredRows(w.root, w.schema, b.Cols, rows[:n]); err != nil {
			return err
		}
		rows, w.pending = rows[n:], w.pending+n
		if err := w.flushIfFull(); err != nil {
			return err
		}
	}
	return nil
}

// flushIfFull goes by settled sizes, so that row groups end at the same rows on any number of threads.
func (w *Writer) flushIfFull() error {
	isFull := func() bool {
		return w.pending == w.options.RowGroupRows || w.Buffered() >= int64(w.options.RowGroupBytes)
	}
	if !isFull() {
		return nil
	}
	for _, b := range w.builders {
		if err := b.Settle(); err != nil {
			return err
		}
	}
	if !isFull() {
		return nil
	}
	return w.Flush()
}

// Buffered returns about how many bytes of memory Flush would free.
func (w *Writer) Buffered() (bytes int64) {
	for _, b := range w.builders {
		bytes += int64(b.Buffered())
	}
	return bytes
}

// Size returns how many bytes have been written to the output.
func (w *Writer) Size() int64 { return w.size }

// Flush ends the row group, if it has rows, and frees its memory.
func (w *Writer) Flush() error {
	if w.pending == 0 {
		return nil
	}
	scratch := chunk.Borrow()
	defer scratch.Return()
	out, group := bufio.NewWriterSize(w.out, 64<<10), writtenGroup{rows: int64(w.pending)}
	if _, err := out.Write(w.start()); err != nil {
		return err
	}
	for _, b := range w.builders {
		finished, err := b.Finish(scratch, out, w.size)
		if err != nil {
			return err
		}
		w.size, group.chunks = w.size+finished.Size, append(group.chunks, finished)
	}
	w.groups, w.pending = append(w.groups, group), 0
	return out.Flush()
}

// start returns the bytes that a file begins with, unless they are written already.
func (w *Writer) start() []byte {
	if w.size > 0 {
		return nil
	}
	w.size = int64(len(meta.Magic))
	return []byte(meta.Magic)
}

// Written describes a finished file.
type Written struct {
	Rows, Bytes int64
	Leaves      []LeafStatistics // of the leaves outside arrays, maps and variants
}

// LeafStatistics describe the values of one leaf in a whole file.
type LeafStatistics struct {
	Path  skip.Path
	Nulls int64 // also those under a NULL struct
	// Range has two rows that enclose the values. Long strings are cut to 64 bytes, and the greater one
	// raised. It is nil if there is no value, or one is NaN.
	Range *vector.Vector
}

// Close ends the file. It does not close the output.
func (w *Writer) Close() (Written, error) {
	if err := w.Flush(); err != nil {
		return Written{}, err
	}
	e := &meta.Encoder{Data: w.start()}
	base := w.size - int64(len(e.Data))
	w.encodeIndexes(e, base)
	footer := len(e.Data)
	e.Struct(meta.Item, func() { w.encodeFooter(e) })
	e.Data = append(binary.LittleEndian.AppendUint32(e.Data, uint32(len(e.Data)-footer)), meta.Magic...)
	w.size = base + int64(len(e.Data))
	_, err := w.out.Write(e.Data)
	return Written{w.rows(), w.size, w.leafStatistics(nil, w.root, w.schema, nil)}, err
}

func (w *Writer) rows() (rows int64) {
	for _, group := range w.groups {
		rows += group.rows
	}
	return rows
}

// encodeIndexes keeps the indexes of each kind together, for readers fetch them at one go.
func (w *Writer) encodeIndexes(e *meta.Encoder, base int64) {
	place := func(encode func(*meta.Encoder)) meta.Extent {
		start := len(e.Data)
		encode(e)
		return meta.Extent{Offset: base + int64(start), Length: int64(len(e.Data) - start)}
	}
	for _, group := range w.groups {
		for _, c := range group.chunks {
			c.ColumnIndex = place(c.EncodeColumnIndex)
		}
	}
	for _, group := range w.groups {
		for _, c := range group.chunks {
			c.OffsetIndex = place(c.EncodeOffsetIndex)
		}
	}
}

func (w *Writer) encodeFooter(e *meta.Encoder) {
	e.Int32(1, 1)
	meta.Structs(e, 2, w.file.elements, e.Element)
	e.Int64(3, w.rows())
	meta.Structs(e, 4, w.groups, func(group writtenGroup) {
		var leaf int
		var size, uncompressed int64
		meta.Structs(e, 1, group.chunks, func(c *chunk.Finished) {
			c.Encode(e, w.file.paths[leaf])
			leaf, size, uncompressed = leaf+1, size+c.Size, uncompressed+c.Uncompressed
		})
		e.Int64(2, uncompressed)
		e.Int64(3, group.rows)
		e.Int64(5, group.chunks[0].Offset)
		e.Int64(6, size)
	})
	// The version tells Spark that dates are in the Gregorian calendar, whatever its settings.
	properties := [][2]string{{"org.apache.spark.version", "4.1.0"}}
	if w.options.Stored == nil {
		properties = append(properties, [2]string{sparkSchemaKey, typejson.Encode(w.schema.AsNullable())})
	}
	meta.Structs(e, 5, properties, func(property [2]string) {
		e.String(1, property[0])
		e.String(2, property[1])
	})
	e.String(6, "nestql version 1 (build 1)") // parquet-java trusts statistics only if this has its form
	meta.Structs(e, 7, w.builders, func(*chunk.Builder) { e.Struct(int(meta.TypeOrder), func() {}) })
}

func (w *Writer) leafStatistics(all []LeafStatistics, n *layout.Node, t *types.Type, path skip.Path) []LeafStatistics {
	if n.IsLeaf && t.Kind != types.KindVoid {
		s := &w.builders[n.Leaf].File.Statistics
		conversion := column.NewConversion(n.Element, t, column.Calendar{Datetime: column.Corrected})
		return append(all, LeafStatistics{path, s.Nulls, conversion.Range(s, meta.TypeOrder)})
	}
	if t.Kind == types.KindStruct {
		for i, child := range n.Children {
			all = w.leafStatistics(all, child, t.Fields[i].Type, append(slices.Clip(path), i))
		}
	}
	return all
}
