package staging

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/nestql/nestql/internal/fanout"
	"github.com/nestql/nestql/internal/sqlerr"
)

// local is a stage in a hidden folder beside the target. In it, "new" is what will be published, and
// "old" is the target while a system that cannot exchange two paths replaces it.
type local struct {
	disk
	ctx    context.Context
	target string
	isFile bool
	folder string
	alive  *flock.Flock
	syncs  *fanout.Group // of closed files: a disk takes many at once in about the time of one
}

func beginLocal(ctx context.Context, d disk, target Target) (Stage, error) {
	s := &local{disk: d, ctx: ctx, target: filepath.FromSlash(target.Path), isFile: target.IsFile, syncs: fanout.NewGroup()}
	if resolved, err := filepath.EvalSymlinks(s.target); err == nil {
		s.target = resolved
	}
	if old, err := os.Stat(s.target); err == nil && !old.IsDir() && !old.Mode().IsRegular() {
		return nil, s.failure(errors.New("it is a device or a pipe"))
	}
	parent := filepath.Dir(s.target)
	prefix := fmt.Sprintf(".nestql-%08x-", crc32.ChecksumIEEE([]byte(filepath.Base(s.target))))
	s.folder = filepath.Join(parent, prefix+strings.ToLower(rand.Text()))
	s.alive = folderLock(s.folder)
	err := s.makeFolders(parent)
	if err == nil {
		err = Locked(ctx, parent, func() error { return s.open(parent, prefix) })
	}
	if err != nil {
		s.Discard()
		return nil, s.failure(err)
	}
	return s, nil
}

func (s *local) open(parent, prefix string) error {
	if err := eachAbandoned(parent, prefix, s.clear); err != nil {
		return err
	}
	if err := s.makeFolders(s.folder); err != nil {
		return err
	}
	if err := s.alive.Lock(); err != nil || s.isFile {
		return err
	}
	return s.makeFolders(s.staged())
}

// clear removes a stage, unless it holds the only copy of the target and that cannot be put back.
func (s *local) clear(folder string) {
	if old := filepath.Join(folder, "old"); exists(old) && !exists(s.target) && s.rename(old, s.target) != nil {
		return
	}
	_ = s.removeAll(folder) // the next write tries again
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func (s *local) staged() string { return filepath.Join(s.folder, "new") }

func (s *local) failure(err error) error {
	var classed *sqlerr.Error
	if err == nil || errors.As(err, &classed) || errors.Is(err, context.Canceled) {
		return err
	}
	var inStage *fs.PathError
	if errors.As(err, &inStage) {
		err = inStage.Err
	}
	return sqlerr.IO.New("Cannot write to %s: %w.", s.target, err)
}

func (s *local) Create(path string) (io.WriteCloser, error) {
	name := s.staged()
	if !s.isFile {
		if !filepath.IsLocal(path) {
			return nil, s.failure(fmt.Errorf("%q is not a name within it", sqlerr.Clip(path)))
		}
		name = filepath.Join(name, filepath.FromSlash(path))
	}
	if err := s.makeFolders(filepath.Dir(name)); err != nil {
		return nil, s.failure(err)
	}
	file, err := s.create(name)
	if err != nil {
		return nil, s.failure(err)
	}
	return stagedFile{file, s}, nil
}

// stagedFile names the target in its errors. It is durable by the time that the stage is published.
type stagedFile struct {
	file  syncedFile
	stage *local
}

func (f stagedFile) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	return n, f.stage.failure(err)
}

func (f stagedFile) Close() error { return f.stage.failure(f.stage.syncs.Run(f.file.Close)) }

func (s *local) Discard() {
	_ = s.syncs.Wait()  // Publish has reported it, or the write has already failed
	_ = s.alive.Close() // nothing was written to it
	s.clear(s.folder)
}
