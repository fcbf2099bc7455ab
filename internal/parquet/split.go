package parquet

import (
	"context"
	"errors"
	"slices"

	"github.com/nestql/nestql/internal/files"
	"github.com/nestql/nestql/internal/skip"
	"github.com/nestql/nestql/internal/vector"
)

const (
	// A row group of more rows than this is cut up, so that workers finish together.
	longestPiece = 1 << 20
	// It is not cut into pieces of fewer bytes than this, since pieces may have to decompress the same page.
	smallestPiece = 4 << 20
)

// splitFile is the State of a file that is being scanned.
type splitFile struct {
	footer *footer
	shared map[int]*sharedGroup // the row groups that are cut up
}

// Split implements files.Format. A piece is a run of the rows of the row group at its Index.
func (f *Format) Split(_ context.Context, request *files.Request, file *files.Opened, _ int) ([]files.Piece, error) {
	footer, err := f.footerOf(file.Handle)
	if err != nil {
		return nil, err
	}
	shared := map[int]*sharedGroup{}
	file.State = &splitFile{footer, shared}
	var pieces []files.Piece
	for i, parts := range f.partsOfGroups(request, file, footer) {
		rows := footer.RowGroups[i].Rows
		if rows == 0 {
			continue
		}
		if err := footer.checkRows(i); err != nil {
			return nil, err
		}
		if parts > 1 {
			shared[i] = &sharedGroup{pieces: parts, pieceRows: rows / parts}
		}
		for part := range parts {
			pieces = append(pieces, files.Piece{Index: i, Start: rows / parts * part, End: rows / parts * (part + 1)})
		}
		pieces[len(pieces)-1].End = rows
		request.Counters.RowGroups.Total.Add(1)
	}
	return pieces, nil
}

// partsOfGroups returns how many pieces each row group is cut into. Workers that share a row group repeat some
// work, so one is cut up only if it is huge, or if too little follows it to keep the other workers busy.
func (f *Format) partsOfGroups(request *files.Request, file *files.Opened, footer *footer) []int64 {
	all, threads := slices.Repeat([]int64{1}, len(footer.RowGroups)), int64(request.Threads)
	// The pieces of a remote row group would fetch the same bytes.
	if _, isRemote := file.ReaderAt.(files.Gatherer); isRemote || threads <= 1 {
		return all
	}
	zone := &groupZone{binder: binder{format: f, footer: footer}}
	left := float64(footer.Rows()) * float64(file.Following) / float64(file.Size) // rows, from this group on
	for i, group := range slices.Backward(footer.RowGroups) {
		parts, rows := group.Rows/longestPiece, float64(group.Rows)
		if zone.group = i; left < float64(threads-1)*rows && skip.Excludes(request.Skip(), file.Zone(zone)) == "" {
			left += rows
			parts = max(parts, min(int64(float64(2*threads)*rows/left), max(group.Bytes/smallestPiece, group.Rows>>16)))
		}
		all[i] = max(1, min(parts, group.Rows, 64*threads))
	}
	return all
}

// groupZone is the skip.Zone of a row group, from the footer alone.
type groupZone struct {
	binder
	group int
}

func (z *groupZone) Bounds(path skip.Path) skip.Bounds {
	_, bounds := z.findWitness(path).inGroup(z.footer, z.group)
	return bounds
}

func (*groupZone) Distinct(skip.Path) *vector.Vector    { return nil }
func (*groupZone) Lacks(skip.Path, *vector.Vector) bool { return false }

// checkRows tests a row group's count of rows against its first leaf, since count(*) reads nothing else.
func (f *footer) checkRows(group int) error {
	first := f.root
	for !first.IsLeaf && len(first.Children) > 0 {
		first = first.Children[0]
	}
	if !first.IsLeaf {
		return nil
	}
	chunk, err := f.Chunk(group, first.Leaf)
	if rows := f.RowGroups[group].Rows; err == nil && (chunk.Values < rows || chunk.Values > rows && len(first.Lists) == 0) {
		return errors.New("a row group and its columns disagree on the number of rows")
	}
	return err
}
