// Package files makes a table of a set of files: it finds them, gives them their partition columns
// and _metadata, rules out those that cannot match, and shares them among workers. A Format supplies
// only how to split one file and decode the pieces.
package files

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/nestql/nestql/internal/source"
	"github.com/nestql/nestql/internal/sqlerr"
)

// FileSystem is a place that holds files. Its paths are absolute, with forward slashes. A path that
// does not exist gives an error that is fs.ErrNotExist.
type FileSystem interface {
	Stat(ctx context.Context, path string) (Entry, error)
	// List returns what is directly in a folder, sorted by name.
	List(ctx context.Context, folder string) ([]Entry, error)
	// Open readies a listed file for reading, until ctx ends.
	Open(ctx context.Context, file Entry) (*Handle, error)
}

// Entry is a file or a folder.
type Entry struct {
	Path     string
	Size     int64
	Modified time.Time
	IsFolder bool
	// Version is a server's tag for the contents. Only the Entry of a Handle has it.
	Version string
}

// Name returns the last part of the path.
func (e Entry) Name() string { return path.Base(e.Path) }

// Handle is an open file, safe for concurrent reads.
type Handle struct {
	io.ReaderAt
	io.Closer
	// Entry is the file as it is now, which may differ from when it was listed.
	Entry
	// ReadAhead is how many bytes are worth fetching in one read.
	ReadAhead int
}

// Stream returns a reader of the whole file.
func (h *Handle) Stream() *io.SectionReader { return io.NewSectionReader(h, 0, h.Size) }

// Resolver returns the file system of a location, and the location as a path in it.
type Resolver func(ctx context.Context, location string, spec source.Spec) (FileSystem, string, error)

// resolvers has an entry for each URL scheme.
var resolvers = map[string]Resolver{"file": resolveLocal}

// Resolve is the Resolver for any path or URL. spec gives the options and settings of a remote one.
func Resolve(ctx context.Context, location string, spec source.Spec) (FileSystem, string, error) {
	scheme, _, isURL := strings.Cut(location, "://")
	if !isURL || strings.Contains(scheme, "/") {
		scheme = "file"
	}
	resolve, ok := resolvers[strings.ToLower(scheme)]
	if !ok {
		return nil, "", sqlerr.NotImplemented.New("Paths that begin with %s:// cannot be read.", sqlerr.Clip(scheme))
	}
	return resolve(ctx, location, spec)
}

// Local is the machine's own file system.
type Local struct{}

func resolveLocal(_ context.Context, location string, _ source.Spec) (FileSystem, string, error) {
	absolute, err := LocalPath(location)
	return Local{}, filepath.ToSlash(absolute), err
}

// LocalPath returns the absolute path for one that may be relative, a file: URL, or begin with ~/.
func LocalPath(location string) (string, error) {
	if strings.HasPrefix(location, "file:/") {
		location = location[len("file:"):]
	} else if within, isAtHome := strings.CutPrefix(location, "~/"); isAtHome {
		home, err := os.UserHomeDir()
		return filepath.Join(home, within), err
	}
	return filepath.Abs(location)
}

func entryOf(path string, info fs.FileInfo) Entry {
	return Entry{Path: path, Size: info.Size(), Modified: info.ModTime(), IsFolder: info.IsDir()}
}

// Stat implements FileSystem.
func (Local) Stat(_ context.Context, path string) (Entry, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Entry{}, err
	}
	return entryOf(path, info), nil
}

// List implements FileSystem. It follows links, and leaves out what vanishes meanwhile.
func (l Local) List(ctx context.Context, folder string) ([]Entry, error) {
	children, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, 0, len(children))
	for _, child := range children {
		entry, err := l.Stat(ctx, path.Join(folder, child.Name()))
		if err == nil {
			entries = append(entries, entry)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return entries, nil
}

// Open implements FileSystem.
func (Local) Open(_ context.Context, file Entry) (*Handle, error) {
	f, err := os.Open(file.Path)
	if err != nil {
		return nil, err
	}
	info, err := f.Stat()
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return &Handle{ReaderAt: readerOf(f), Closer: f, Entry: entryOf(file.Path, info), ReadAhead: 32 << 10}, nil
}
