package parquet

import (
	"cmp"
	"slices"
	"sort"
	"sync"

	"github.com/nestql/nestql/internal/files"
	"github.com/nestql/nestql/internal/parquet/column"
	"github.com/nestql/nestql/internal/parquet/meta"
)

// sharedGroup spares the workers of a row group that is cut up from decoding anything twice.
type sharedGroup struct {
	mutex        sync.Mutex
	pieces       int64 // that no worker has begun
	pieceRows    int64
	dictionaries []column.SharedDictionary // by the decoders' leaves
	// Of the largest leaf. One worker reads them for all, since a failed read must not make two disagree.
	pages []meta.PageLocation
}

// join has a decoder's readers share the row group that they have open. It returns the piece with its
// ends moved to those of pages.
func (g *sharedGroup) join(d *decoder, piece files.Piece) files.Piece {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.dictionaries == nil && len(d.leaves) > 0 {
		largest := slices.MaxFunc(d.leaves, func(a, b *leaf) int { return cmp.Compare(a.bytes, b.bytes) })
		g.dictionaries, g.pages = make([]column.SharedDictionary, len(d.leaves)), largest.reader.Pages()
	}
	for i, l := range d.leaves {
		l.reader.Share(&g.dictionaries[i])
	}
	if g.pieces--; g.pieces == 0 {
		g.dictionaries = nil // they go once the readers move on, and not with the file
	}
	if piece.Start = g.nearestPage(piece.Start); piece.End < d.footer.RowGroups[d.group].Rows {
		piece.End = g.nearestPage(piece.End)
	}
	return piece
}

// nearestPage returns the first row of the nearest page within half a piece of row, or else row.
func (g *sharedGroup) nearestPage(row int64) int64 {
	after := sort.Search(len(g.pages), func(i int) bool { return g.pages[i].FirstRow >= row })
	nearest, distance := row, g.pieceRows/2
	for _, page := range g.pages[max(after-1, 0):min(after+1, len(g.pages))] {
		if gap := max(page.FirstRow-row, row-page.FirstRow); gap < distance {
			nearest, distance = page.FirstRow, gap
		}
	}
	return nearest
}
