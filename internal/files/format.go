package files

import (
	"context"

	"github.com/nestql/nestql/internal/skip"
	"github.com/nestql/nestql/internal/source"
)

// Format is how the files of one table are decoded. It knows the schema of their data.
type Format interface {
	Traits() Traits
	// Statistics estimates the size of the data in all the files. Its Bounds may be nil.
	Statistics(ctx context.Context, files *Listing) source.Statistics
	// Split cuts an open file into pieces that can be decoded in any order, by any worker. wanted is how
	// many would keep the workers busy; a format may give more or fewer.
	Split(ctx context.Context, request *Request, file *Opened, wanted int) ([]Piece, error)
	// NewDecoder returns the state of one worker.
	NewDecoder(request *Request) Decoder
}

// Traits are the facts about a format that its table needs.
type Traits struct {
	Name string
	// JudgesByColumns is as in source.Info.
	JudgesByColumns bool
	// RowIndex: the format calls Output.Start with true row positions, so _metadata has row_index, and it
	// decodes only the rows that Output.Filter keeps.
	RowIndex bool
}

// Decoder decodes pieces for one worker.
type Decoder interface {
	// Decode passes a piece's rows to out, in order, and returns out's errors as they are. An error of
	// its own that has no class becomes [FAILED_READ_FILE], and is passed over under ignoreCorruptFiles.
	Decode(ctx context.Context, file *Opened, piece Piece, out *Output) error
}

// Piece is a part of a file. What its numbers mean is up to the format.
type Piece struct {
	Index      int
	Start, End int64
}

// Request is a scan's request, as a format sees it. Its Filters are those that the file's name and
// partition values do not settle.
type Request struct {
	source.Request
	// Data are the Columns that come from the files' contents, and Positions their places in a batch.
	// The Index of each is its position in the schema of the data.
	Data      []source.Column
	Positions []int
}

// Opened is a file that a scan is reading. It is closed once all its pieces are decoded.
type Opened struct {
	*Handle
	File *File
	// State is for the format: what Split learned that Decode needs, such as a footer or a header.
	State any
	// Following is the bytes of the files that the scan reads after this one.
	Following int64

	table   *Table
	deleted []int64
	pending int // pieces not yet decoded, guarded by the scan's mutex
}

// Zone adds the partition values of the file to what is known of a part of its data.
func (o *Opened) Zone(data skip.Zone) skip.Zone { return fileZone{o.table, o.File, data} }
