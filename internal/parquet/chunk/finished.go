package chunk

import (
	"io"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/nestql/nestql/internal/parquet/meta"
)

// Finished is what the footer and the page index say of a chunk that has been written.
type Finished struct {
	Offset, Size, Uncompressed int64
	// The writer of the file fills in where it put the indexes.
	ColumnIndex, OffsetIndex meta.Extent

	leaf       *meta.Element
	codec      format.CompressionCodec
	dictionary int // bytes of its page
	pages      []*page
	summary    Summary
	entries    int64
}

// Finish writes the chunk to out, where it will lie at offset, and begins the next.
func (b *Builder) Finish(s *Scratch, out io.Writer, offset int64) (*Finished, error) {
	if b.rows > 0 {
		if err := b.endPage(s); err != nil {
			return nil, err
		}
	}
	if err := b.Settle(); err != nil {
		return nil, err
	}
	f := &Finished{Offset: offset, leaf: &b.leaf.Element, codec: b.codec, pages: b.pages}
	if b.dictionary.len() > 0 {
		p := page{entries: b.dictionary.len(), encoding: format.Plain}
		if err := b.seal(s, &p, format.DictionaryPage, b.dictionary.plain); err != nil {
			return nil, err
		}
		if err := f.write(out, &p); err != nil {
			return nil, err
		}
		f.dictionary = p.size
	}
	for _, p := range f.pages {
		if err := f.write(out, p); err != nil {
			return nil, err
		}
		f.summary.add(f.leaf, p.Summary)
		f.entries += int64(p.entries)
	}
	b.File.add(f.leaf, f.summary)
	b.reset()
	return f, nil
}

func (f *Finished) write(out io.Writer, p *page) error {
	_, err := out.Write(p.data)
	f.Size, f.Uncompressed, p.data = f.Size+int64(p.size), f.Uncompressed+int64(p.uncompressed), nil
	return err
}

// EncodeColumnIndex writes the statistics of the pages, unless a NaN leaves one without bounds.
func (f *Finished) EncodeColumnIndex(e *meta.Encoder) {
	if f.summary.NaNs != 0 {
		return
	}
	e.Struct(meta.Item, func() {
		meta.ListOf(e, 1, meta.Bools, f.pages, func(p *page) { e.Bool(meta.Item, p.Min == nil) })
		meta.ListOf(e, 2, meta.Strings, f.pages, func(p *page) { e.String(meta.Item, string(p.Min)) })
		meta.ListOf(e, 3, meta.Strings, f.pages, func(p *page) { e.String(meta.Item, string(p.Max)) })
		e.Int32(4, int(format.Unordered))
		meta.ListOf(e, 5, meta.Int64s, f.pages, func(p *page) { e.Int64(meta.Item, p.Nulls) })
		if isFloating(f.leaf) {
			meta.ListOf(e, 8, meta.Int64s, f.pages, func(p *page) { e.Int64(meta.Item, p.NaNs) })
		}
	})
}

// EncodeOffsetIndex writes where the pages lie.
func (f *Finished) EncodeOffsetIndex(e *meta.Encoder) {
	offset := f.Offset + int64(f.dictionary)
	e.Struct(meta.Item, func() {
		meta.Structs(e, 1, f.pages, func(p *page) {
			e.Int64(1, offset)
			e.Int32(2, p.size)
			e.Int64(3, p.firstRow)
			offset += int64(p.size)
		})
	})
}

// Encode writes the fields of a ColumnChunk, for a leaf with the given path in the schema.
func (f *Finished) Encode(e *meta.Encoder, path []string) {
	e.Int64(2, 0)
	e.Struct(3, func() { f.encodeMetadata(e, path) })
	e.Int64(4, f.OffsetIndex.Offset)
	e.Int32(5, int(f.OffsetIndex.Length))
	if f.ColumnIndex.Length > 0 {
		e.Int64(6, f.ColumnIndex.Offset)
		e.Int32(7, int(f.ColumnIndex.Length))
	}
}

// pageCount is the format's PageEncodingStats, which tells a reader whether the dictionary has every value.
type pageCount struct {
	kind     format.PageType
	encoding format.Encoding
	count    int
}

func (f *Finished) pageCounts() []pageCount {
	counts := []pageCount{{format.DictionaryPage, format.Plain, min(f.dictionary, 1)}, {format.DataPage, format.RLEDictionary, 0}, {format.DataPage, format.Plain, 0}}
	for _, p := range f.pages {
		if p.encoding == format.RLEDictionary {
			counts[1].count++
		} else {
			counts[2].count++
		}
	}
	return slices.DeleteFunc(counts, func(c pageCount) bool { return c.count == 0 })
}

func (f *Finished) encodeMetadata(e *meta.Encoder, path []string) {
	encodings := []format.Encoding{format.Plain, format.RLE}
	if f.dictionary > 0 {
		encodings = append(encodings, format.RLEDictionary)
	}
	e.Int32(1, int(f.leaf.Physical))
	meta.ListOf(e, 2, meta.Int32s, encodings, func(x format.Encoding) { e.Int32(meta.Item, int(x)) })
	meta.ListOf(e, 3, meta.Strings, path, func(name string) { e.String(meta.Item, name) })
	e.Int32(4, int(f.codec))
	e.Int64(5, f.entries)
	e.Int64(6, f.Uncompressed)
	e.Int64(7, f.Size)
	e.Int64(9, f.Offset+int64(f.dictionary))
	if f.dictionary > 0 {
		e.Int64(11, f.Offset)
	}
	e.Struct(12, func() { f.summary.encode(e, f.leaf) })
	meta.Structs(e, 13, f.pageCounts(), func(c pageCount) {
		e.Int32(1, int(c.kind))
		e.Int32(2, int(c.encoding))
		e.Int32(3, c.count)
	})
}
