package output

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nestql/nestql/internal/job"
	"github.com/nestql/nestql/internal/keys"
	"github.com/nestql/nestql/internal/memory"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// Spec describes a write. Its batches hold the columns of the files, then the partition columns.
type Spec struct {
	Folder     Folder
	Encoding   Encoding
	Partitions []types.Field
	Zone       *time.Location
	MaxRows    int64 // in a file; 0 for no limit
	// Name, if set, is the name of the only file. Then there is one writer, and there are no partitions.
	Name    string
	Memory  *memory.Budget
	Threads int
	// Written, if set, is told of each finished file, one call at a time.
	Written func(File)
}

// File is a finished file.
type File struct {
	Path        string // within the folder
	Bytes, Rows int64
	Partition   []*vector.Vector // a row for each partition column
	Encoder     Encoder          // closed; for the statistics that it kept
}

// Files is the job.Sink that writes files. For rows whose order matters, use one writer.
type Files struct {
	Spec
	id      string
	count   atomic.Int64
	writers atomic.Int64
	account *memory.Account

	mutex sync.Mutex
	open  map[*openFile]bool
}

// New returns the sink for a write. The caller calls Finish if all went well, and Close in any case.
func New(spec Spec) *Files {
	return &Files{Spec: spec, id: strings.ToLower(rand.Text()), account: spec.Memory.Account("A write"), open: map[*openFile]bool{}}
}

// NewWriter implements job.Sink.
func (f *Files) NewWriter() job.Writer {
	ts := make([]*types.Type, len(f.Partitions))
	for i, field := range f.Partitions {
		ts[i] = field.Type
	}
	f.writers.Add(1)
	return &writer{Files: f, index: keys.New(ts), arena: &vector.Arena{Limit: f.Memory.Limit()}}
}

// Finish gives a write of no rows one file, which keeps the schema, unless it is partitioned.
func (f *Files) Finish() error {
	if f.count.Load() > 0 || len(f.Partitions) > 0 {
		return nil
	}
	file, err := f.create(&partition{})
	if err != nil {
		return err
	}
	return f.finish(file)
}

// Close lets go of the files and the memory that a failed write has left.
func (f *Files) Close() {
	for file := range f.open {
		_ = file.closer.Close() // the write has already failed
	}
	clear(f.open)
	f.account.Close()
}

type openFile struct {
	File
	closer io.WriteCloser
	buffer *bufio.Writer
}

func (o *openFile) Write(p []byte) (int, error) {
	o.Bytes += int64(len(p))
	return o.buffer.Write(p)
}

func (f *Files) create(p *partition) (*openFile, error) {
	name := fmt.Sprintf("part-%05d-%s%s", f.count.Add(1)-1, f.id, f.Encoding.Extension)
	file := &openFile{File: File{Path: p.folder + cmp.Or(f.Name, name), Partition: p.values}}
	var err error
	if file.closer, err = f.Folder.Create(file.Path); err != nil {
		return nil, err
	}
	f.mutex.Lock()
	f.open[file] = true
	f.mutex.Unlock()
	file.buffer = bufio.NewWriterSize(file.closer, 64<<10)
	file.Encoder, err = f.Encoding.NewEncoder(file)
	return file, err
}

func (f *Files) finish(file *openFile) error {
	if err := file.Encoder.Close(); err != nil {
		return err
	}
	err := cmp.Or(file.buffer.Flush(), file.closer.Close())
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if delete(f.open, file); err == nil && f.Written != nil {
		f.Written(file.File)
	}
	return err
}
