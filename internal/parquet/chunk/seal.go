package chunk

import (
	"bytes"
	"cmp"
	"hash/crc32"

	"github.com/parquet-go/parquet-go/format"

	"github.com/nestql/nestql/internal/parquet/meta"
	"github.com/nestql/nestql/internal/sqlerr"
)

// seal compresses a page's body, and gives it a header.
func (b *Builder) seal(s *Scratch, p *page, kind format.PageType, body []byte) (err error) {
	if len(body) > maxPage {
		return sqlerr.LimitExceeded.New("A few rows of `%s` take more than the %d MB that a Parquet page may have.", sqlerr.Clip(b.leaf.Name), maxPage>>20)
	}
	if s.compressed, err = s.compressor.Compress(b.codec, s.compressed[:0], body); err != nil {
		return err
	}
	var e meta.Encoder
	e.Struct(meta.Item, func() {
		e.Int32(1, int(kind))
		e.Int32(2, len(body))
		e.Int32(3, len(s.compressed))
		e.Int32(4, int(int32(crc32.ChecksumIEEE(s.compressed))))
		e.Struct(5+int(kind), func() { // the field of a data page's header is 5, and of a dictionary's 7
			e.Int32(1, p.entries)
			if e.Int32(2, int(p.encoding)); kind == format.DataPage {
				e.Int32(3, int(format.RLE))
				e.Int32(4, int(format.RLE))
			}
		})
	})
	p.data = bytes.Join([][]byte{e.Data, s.compressed}, nil)
	p.size, p.uncompressed = len(p.data), len(e.Data)+len(body)
	return nil
}

// sealing is a page that another thread is compressing.
type sealing struct {
	page *page
	most int // bytes that it may come to
	done chan error
}

// leastHandedOver is how large a page is worth waking a thread for.
const leastHandedOver = 32 << 10

// sealSoon seals a data page whose body is in s, on a spare thread if there is one.
func (b *Builder) sealSoon(s *Scratch, p *page) error {
	if err := b.collect(false); err != nil {
		return err
	}
	spare := b.Spare
	if len(s.body) < leastHandedOver {
		spare = nil
	}
	select {
	case spare <- struct{}{}:
	default:
		err := b.seal(s, p, format.DataPage, s.body)
		b.finished += p.size
		return err
	}
	other, task := Borrow(), sealing{p, len(s.body) + len(s.body)/4, make(chan error, 1)}
	s.body, other.body = other.body, s.body
	b.sealing, b.finished = append(b.sealing, task), b.finished+task.most
	go func() {
		var err error
		defer func() { task.done <- err; <-spare }()
		defer sqlerr.Recover(&err)
		defer other.Return()
		err = b.seal(other, p, format.DataPage, other.body)
	}()
	return nil
}

// Settle waits for the pages that other threads are compressing.
func (b *Builder) Settle() error { return b.collect(true) }

func (b *Builder) collect(wait bool) (err error) {
	for ; len(b.sealing) > 0 && (wait || len(b.sealing[0].done) > 0); b.sealing = b.sealing[1:] {
		task := b.sealing[0]
		err = cmp.Or(err, <-task.done)
		b.finished += task.page.size - task.most
	}
	return err
}
