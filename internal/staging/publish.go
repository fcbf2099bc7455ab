package staging

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/nestql/nestql/internal/fanout"
	"github.com/nestql/nestql/internal/files"
	"github.com/nestql/nestql/internal/sqlerr"
)

// Publish makes the stage a whole new target, with hard links to the files that stay, and swaps the two.
func (s *local) Publish(change Change) error {
	if err := s.syncs.Wait(); err != nil {
		return s.failure(err)
	}
	parent := filepath.Dir(s.target)
	return s.failure(Locked(s.ctx, parent, func() error {
		if err := s.publish(change); err != nil {
			return err
		}
		return s.syncFolder(parent)
	}))
}

func (s *local) publish(change Change) error {
	old, err := os.Stat(s.target)
	if errors.Is(err, fs.ErrNotExist) {
		return s.afterSync(func() error { return s.rename(s.staged(), s.target) })
	}
	if err == nil {
		err = s.check(change, old)
	}
	if err != nil {
		return err
	}
	if old.IsDir() != s.isFile {
		if err := os.Chmod(s.staged(), old.Mode()); err != nil {
			return err
		}
	}
	switch {
	case s.isFile && !old.IsDir():
		return s.afterSync(func() error { return s.rename(s.staged(), s.target) })
	case s.isFile || !old.IsDir():
		return s.afterSync(s.swap)
	}
	added, err := filesUnder(s.staged())
	if err != nil {
		return err
	}
	if len(change.Replaced) > 0 || len(added) > 1 {
		err = s.linkKept(change.Replacer())
		if err == nil {
			err = s.afterSync(s.swap)
		}
		if !unsupported(err) {
			return err
		}
	}
	return s.moveIn(added, change.Replacer())
}

func (s *local) check(change Change, old fs.FileInfo) error {
	replacesAll := change.Replacer()("")
	if entries, _ := os.ReadDir(s.target); change.Exclusive && (!old.IsDir() || len(entries) > 0) {
		return sqlerr.PathAlreadyExists.New("%s already exists.", s.target)
	}
	if (s.isFile || !old.IsDir()) && !replacesAll && !change.Exclusive {
		return sqlerr.UnsupportedFeature.New("Rows cannot be appended to %s as one file.", s.target).WithHint("Write to a folder.")
	}
	if here, err := os.Getwd(); err == nil && replacesAll && old.IsDir() {
		here, _ = filepath.EvalSymlinks(here)
		if within, err := filepath.Rel(s.target, here); err == nil && filepath.IsLocal(within) {
			return sqlerr.UnsupportedFeature.New("%s cannot be overwritten, as it holds the current folder.", s.target)
		}
	}
	return nil
}

// afterSync runs the step that publishes once every name in the stage is durable, unless the user has
// given up by then.
func (s *local) afterSync(step func() error) error {
	syncs := fanout.NewGroup()
	err := filepath.WalkDir(s.staged(), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		return syncs.Run(func() error { return s.syncFolder(path) })
	})
	if err := cmp.Or(err, syncs.Wait(), s.ctx.Err()); err != nil {
		return err
	}
	return step()
}

// unsupported reports whether err says that the file system cannot do this kind of thing here.
func unsupported(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) || errors.Is(err, syscall.EXDEV) ||
		errors.Is(err, syscall.EPERM) || errors.Is(err, syscall.EBUSY)
}

func (s *local) swap() error {
	err := s.do("exchange", func() error { return exchange(s.staged(), s.target) })
	if !unsupported(err) {
		return err
	}
	// Between these two steps there is no target. If the second never comes, clear puts the old one back.
	if err := s.rename(s.target, filepath.Join(s.folder, "old")); err != nil {
		return err
	}
	return s.rename(s.staged(), s.target)
}

// filesUnder returns the paths within a folder, with forward slashes, of all that is not a folder.
func filesUnder(folder string) (paths []string, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	})
	return paths, err
}

func (s *local) linkKept(replaced func(path string) bool) error {
	if replaced("") {
		return nil
	}
	return fs.WalkDir(os.DirFS(s.target), ".", func(path string, entry fs.DirEntry, err error) error {
		to := filepath.Join(s.staged(), path)
		switch {
		case err != nil || path == ".":
			return err
		case entry.IsDir() && replaced(path+"/"):
			return fs.SkipDir
		case entry.IsDir():
			return s.copyFolder(entry, to)
		case files.IsHidden(entry.Name()) && exists(to): // a marker such as _SUCCESS
			return nil
		}
		return s.link(filepath.Join(s.target, path), to)
	})
}

func (s *local) copyFolder(entry fs.DirEntry, to string) error {
	info, err := entry.Info()
	if err == nil {
		err = s.makeFolders(to)
	}
	if err != nil {
		return err
	}
	return os.Chmod(to, info.Mode())
}

// moveIn publishes file by file, and removes the replaced files last. That is one step for one file. For
// more it is the last resort, where a crash can leave some of the new rows beside the old, but loses none.
func (s *local) moveIn(added []string, replaced func(path string) bool) error {
	old, err := filesUnder(s.target)
	if err != nil {
		return err
	}
	isNew := map[string]bool{}
	for _, path := range added {
		to := filepath.Join(s.target, path)
		if err := s.makeFolders(filepath.Dir(to)); err != nil {
			return err
		}
		if err := s.rename(filepath.Join(s.staged(), path), to); err != nil {
			return err
		}
		if err := s.syncFolder(filepath.Dir(to)); err != nil {
			return err
		}
		isNew[path] = true
	}
	for _, path := range old {
		if replaced(path) && !isNew[path] {
			if err := s.removeAll(filepath.Join(s.target, path)); err != nil {
				return err
			}
		}
	}
	return nil
}
