package column

import (
	"errors"
	"sync"

	"github.com/parquet-go/parquet-go/format"

	"github.com/nestql/nestql/internal/parquet/meta"
	"github.com/nestql/nestql/internal/vector"
)

// DictionaryHeader returns the header of the chunk's dictionary, and whether there is one.
func (r *Reader) DictionaryHeader() (meta.PageHeader, bool) {
	header, err := r.dictionaryWindow().header(r.chunk.Offset)
	return header, err == nil && header.Type == format.DictionaryPage
}

// dictionaryWindow never returns the window of a page that is in use, unless no read is needed.
func (r *Reader) dictionaryWindow() *window {
	if r.window.holds(r.chunk.Offset, int(r.page.offset-r.chunk.Offset)+usualHeader) && r.page.offset > r.chunk.Offset {
		borrowed := r.window
		borrowed.data = borrowed.data[:len(borrowed.data):len(borrowed.data)] // so that a read would not overwrite it
		return &borrowed
	}
	if spare := &r.worker.spare; spare.file != r.window.file || spare.end != r.window.end {
		spare.reset(r.worker, r.window.file, &r.chunk)
	}
	return &r.worker.spare
}

// SharedDictionary is decoded by the first of a chunk's readers that needs it.
type SharedDictionary struct {
	mutex   sync.Mutex
	entries *vector.Vector
}

// Share has the reader use one dictionary with the others of its chunk, until the next Open.
func (r *Reader) Share(dictionary *SharedDictionary) { r.shared = dictionary }

// Dictionary returns the chunk's dictionary, which lasts until the next Open.
func (r *Reader) Dictionary() (_ *vector.Vector, err error) {
	switch {
	case r.dictionary != nil:
	case r.shared != nil:
		r.dictionary, err = r.sharedDictionary()
	default:
		r.dictionary, err = r.readDictionary()
	}
	return r.dictionary, err
}

func (r *Reader) sharedDictionary() (_ *vector.Vector, err error) {
	r.shared.mutex.Lock()
	defer r.shared.mutex.Unlock()
	if r.shared.entries == nil {
		r.shared.entries, err = r.readDictionary()
		// The others may still use this memory when the reader has moved on.
		r.dictionaryBuffer, r.dictionaryArena = nil, &vector.Arena{Limit: r.worker.Limit}
	}
	return r.shared.entries, err
}

func (r *Reader) readDictionary() (*vector.Vector, error) {
	window := r.dictionaryWindow()
	header, err := window.header(r.chunk.Offset)
	if err != nil {
		return nil, err
	}
	if header.Type != format.DictionaryPage || header.Encoding != format.Plain && header.Encoding != meta.OldDictionary || header.Entries/8 > header.Uncompressed {
		return nil, errors.New("a dictionary is missing or malformed")
	}
	data, err := window.body(r.chunk.Offset, &header)
	if err != nil {
		return nil, err
	}
	if r.chunk.Codec == format.Uncompressed {
		r.dictionaryBuffer = append(r.dictionaryBuffer[:0], data...)
		data = r.dictionaryBuffer
	}
	if data, err = r.worker.decompress(r.chunk.Codec, &r.dictionaryBuffer, data, header.Uncompressed); err != nil {
		return nil, err
	}
	r.dictionaryArena.Reset()
	entries, err := r.conversion.decodePlain(r.dictionaryArena, data, header.Entries)
	if err != nil {
		return nil, err
	}
	entries.ID = vector.NewID()
	return entries, nil
}

func (c *Conversion) decodePlain(a *vector.Arena, data []byte, n int) (*vector.Vector, error) {
	entries := newPlain(&c.leaf, data)
	v, err := entries.next(a, n)
	if err == nil {
		v, err = c.apply(a, v)
	}
	if err != nil {
		return nil, err
	}
	return c.vector(a, v), nil
}
