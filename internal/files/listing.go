package files

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/nestql/nestql/internal/fanout"
	"github.com/nestql/nestql/internal/skip"
	"github.com/nestql/nestql/internal/source"
	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// Listing is the files of a table. List makes one from a path; a table format makes its own.
type Listing struct {
	FS         FileSystem
	Location   string
	Files      []*File
	Partitions []types.Field
	// IgnoreCorrupt and IgnoreMissing turn a file's failure into a warning.
	IgnoreCorrupt, IgnoreMissing bool
	// Unlisted has an entry for each partition whose files ListPartly left out of Files.
	Unlisted []*File
	// HasEmpty reports that a file of no bytes was left out.
	HasEmpty bool
	// Stray is a file that was left out for being in a subfolder, or beside partitions. It may be nil.
	Stray *File

	options options
}

// File is one file of a table.
type File struct {
	Entry
	// Partition has a flat vector of one row for each of the listing's Partitions.
	Partition []*vector.Vector
	// Zone, if set, is what a table format knows of the file's values. Paths follow the table's schema.
	Zone skip.Zone
	// Deleted, if set, returns the positions of the rows that no longer count, ascending.
	Deleted func(ctx context.Context) ([]int64, error)
}

// List finds the files at spec's path, which is a file, a folder or a glob, by Spark's rules and options.
// A file of no bytes is left out.
func List(ctx context.Context, spec source.Spec) (*Listing, error) { return list(ctx, spec, false) }

func list(ctx context.Context, spec source.Spec, partly bool) (*Listing, error) {
	location := spec.Options.Get("path", "")
	if location == "" {
		return nil, sqlerr.InvalidOptions.New("The option `path` is missing or empty.")
	}
	options, err := readOptions(spec)
	if err != nil {
		return nil, err
	}
	resolve := Resolve
	if location == "-" || location == "/dev/stdin" {
		resolve = resolveStdin
	}
	system, pattern, err := resolve(ctx, location, spec)
	if err != nil {
		return nil, err
	}
	l := &Listing{FS: system, Location: pattern, IgnoreCorrupt: options.ignoreCorrupt, IgnoreMissing: options.ignoreMissing, options: options}
	roots, err := expand(ctx, system, pattern)
	if err != nil {
		return nil, listingError(pattern, err)
	}
	if len(roots) == 0 {
		return nil, sqlerr.PathNotFound.New("The path '%s' does not exist.", pattern)
	}
	for _, root := range roots {
		named := len(roots) == 1 && root.Path == pattern
		if walker, ok := system.(Walker); ok && partly && named && root.IsFolder && !options.recursive && !options.ignoreCorrupt {
			err = l.walkTree(ctx, walker, root.Path, true)
		} else {
			err = l.walk(ctx, root, named)
		}
		if err != nil {
			return nil, listingError(root.Path, err)
		}
	}
	if !options.recursive {
		if err := l.discoverPartitions(ctx, roots, spec); err != nil {
			return nil, err
		}
	}
	l.Unlisted = slices.DeleteFunc(slices.Clone(l.Files), func(f *File) bool { return !f.IsFolder })
	l.HasEmpty = slices.ContainsFunc(l.Files, func(f *File) bool { return f.Size == 0 && options.admits(f.Entry) })
	l.Files = slices.DeleteFunc(l.Files, options.leavesOut)
	return l, nil
}

func listingError(path string, err error) error {
	var classed *sqlerr.Error
	if errors.As(err, &classed) || isInterruption(err) {
		return err
	}
	return sqlerr.IO.New("Cannot list '%s': %w.", path, err)
}

func isInterruption(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// walk adds the files at or below entry. A hidden name counts only where the user spelled it out.
func (l *Listing) walk(ctx context.Context, entry Entry, named bool) error {
	if !named && IsHidden(entry.Name()) {
		return nil
	}
	if !entry.IsFolder {
		l.Files = append(l.Files, &File{Entry: entry})
		return nil
	}
	if walker, ok := l.FS.(Walker); ok {
		return l.walkTree(ctx, walker, entry.Path, false)
	}
	found, err := l.below(ctx, entry.Path, true)
	l.Files = append(l.Files, found...)
	return err
}

// below returns the files under a folder. With overlap, the subfolders of one that has many are listed at once.
func (l *Listing) below(ctx context.Context, folder string, overlap bool) ([]*File, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	children, err := l.FS.List(ctx, folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	children = slices.DeleteFunc(children, func(child Entry) bool { return IsHidden(child.Name()) })
	width := 1
	if overlap && len(children) > fanout.Width/2 && slices.ContainsFunc(children, func(child Entry) bool { return child.IsFolder }) {
		width = fanout.Width
	}
	found, err := fanout.Map(children, width, func(child Entry) ([]*File, error) {
		if !child.IsFolder {
			return []*File{{Entry: child}}, nil
		}
		return l.below(ctx, child.Path, overlap && width == 1)
	})
	return slices.Concat(found...), err
}

// IsHidden reports whether a file or folder of this name holds no data, as _SUCCESS and .crc files.
func IsHidden(name string) bool {
	return strings.HasPrefix(name, "_") && !strings.Contains(name, "=") || strings.HasPrefix(name, ".") ||
		strings.HasSuffix(name, "._COPYING_")
}

// folderOf is path.Dir that keeps the two slashes of a URL.
func folderOf(p string) string {
	folder, _ := path.Split(p)
	if folder == "/" {
		return folder
	}
	return strings.TrimSuffix(folder, "/")
}

// Open opens one of the files.
func (l *Listing) Open(ctx context.Context, f *File) (*Handle, error) { return l.FS.Open(ctx, f.Entry) }

// Inspect opens a file, passes it to read and closes it, as schema inference does. It reports false
// where the file failed and the options say to pass over it. An error names the file.
func (l *Listing) Inspect(ctx context.Context, f *File, read func(*Handle) error) (ok bool, err error) {
	handle, err := l.Open(ctx, f)
	if err == nil {
		err = read(handle)
		_ = handle.Close() // nothing was written
	}
	if err == nil || l.tolerates(err) {
		return err == nil, nil
	}
	return false, readError(f, err)
}

func (l *Listing) tolerates(err error) bool {
	if errors.Is(err, fs.ErrNotExist) {
		return l.IgnoreMissing
	}
	var classed *sqlerr.Error
	isDamage := !errors.As(err, &classed) || classed.Class == sqlerr.FailedReadFile.Sub("NO_HINT")
	return l.IgnoreCorrupt && isDamage && !isInterruption(err) && !errors.Is(err, fs.ErrPermission)
}

// readError gives a format's error a class, unless it has one, and makes sure that it names the file.
func readError(f *File, err error) error {
	var classed *sqlerr.Error
	switch {
	case isInterruption(err):
		return err
	case errors.As(err, &classed):
		if strings.Contains(classed.Message, f.Name()) {
			return err
		}
		named := *classed
		named.Message = "Cannot read '" + f.Path + "'. " + named.Message
		return &named
	case errors.Is(err, fs.ErrNotExist):
		return sqlerr.FailedReadFile.Sub("FILE_NOT_EXIST").New("The file '%s' no longer exists.", f.Path).
			WithHint("Run REFRESH TABLE, create the view again, or set the option ignoreMissingFiles.")
	}
	return sqlerr.FailedReadFile.Sub("NO_HINT").New("Cannot read '%s': %w.", f.Path, err)
}
