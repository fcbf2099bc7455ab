package staging

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/nestql/nestql/internal/sqlerr"
)

func write(t *testing.T, d disk, target string, change Change, paths ...string) error {
	stage, err := beginLocal(t.Context(), d, Target{Path: target})
	if err != nil {
		return err
	}
	defer stage.Discard()
	for _, path := range paths {
		file, err := stage.Create(path)
		if err != nil {
			return err
		}
		_, err = file.Write([]byte(path))
		if err := cmp.Or(err, file.Close()); err != nil {
			return err
		}
	}
	return stage.Publish(change)
}

// contents lists the files of a folder, each of which must hold its own path.
func contents(t *testing.T, folder string) []string {
	t.Helper()
	paths, _ := filesUnder(folder)
	for _, path := range paths {
		if data, err := os.ReadFile(filepath.Join(folder, path)); string(data) != path {
			t.Fatalf("%s holds %q (%v)", path, data, err)
		}
	}
	return paths
}

var oldFiles = []string{"k=1/a", "k=2/b"}

var changes = map[string]struct {
	change      Change
	added, want []string
}{
	"overwrite":       {Overwrite, []string{"k=1/x", "k=3/y"}, []string{"k=1/x", "k=3/y"}},
	"append one":      {Change{}, []string{"k=3/x"}, []string{"k=1/a", "k=2/b", "k=3/x"}},
	"append several":  {Change{}, []string{"k=1/x", "k=3/y"}, []string{"k=1/a", "k=1/x", "k=2/b", "k=3/y"}},
	"some partitions": {Change{Replaced: []string{"k=1/", "k=3/"}}, []string{"k=1/x", "k=3/y"}, []string{"k=1/x", "k=2/b", "k=3/y"}},
}

// A killed process is a step that fails along with every step after it.
func TestAWriteThatFailsAtAnyStepLeavesTheOldRowsOrTheNew(t *testing.T) {
	for name, c := range changes {
		for _, fault := range []string{"error", "kill", "kill without exchange"} {
			t.Run(name+"/"+fault, func(t *testing.T) {
				t.Parallel()
				for failAt, reached := 1, true; reached; failAt++ {
					parent, steps := t.TempDir(), new(atomic.Int64)
					target := filepath.Join(parent, "t")
					if err := write(t, disk{}, target, Change{Exclusive: true}, oldFiles...); err != nil {
						t.Fatal(err)
					}
					err := write(t, disk{func(step string) error {
						if n := int(steps.Add(1)); n == failAt || n > failAt && fault != "error" {
							return errors.New("no space left")
						}
						if step == "exchange" && fault == "kill without exchange" {
							return errors.ErrUnsupported
						}
						return nil
					}}, target, c.change, c.added...)
					reached = int(steps.Load()) >= failAt
					wantOldOrNew := func() {
						if got := contents(t, target); !slices.Equal(got, c.want) && (err == nil || !slices.Equal(got, oldFiles)) {
							t.Fatalf("failing step %d gave %v, and left %v", failAt, err, got)
						}
					}
					if fault != "kill without exchange" {
						wantOldOrNew()
					}
					if err := write(t, disk{}, target, Change{Exclusive: true}); !sqlerr.PathAlreadyExists.Is(err) {
						t.Fatalf("the next write gave %v", err)
					}
					wantOldOrNew()
					if left, _ := os.ReadDir(parent); len(left) != 1 {
						t.Fatalf("after failing step %d, the next write left %v", failAt, left)
					}
				}
			})
		}
	}
}

func TestAFileSystemWithoutHardLinksGetsTheSameFiles(t *testing.T) {
	noLinks := disk{func(step string) error { return map[string]error{"link": errors.ErrUnsupported}[step] }}
	for name, c := range changes {
		target := filepath.Join(t.TempDir(), "t")
		if err := cmp.Or(write(t, noLinks, target, Change{}, oldFiles...), write(t, noLinks, target, c.change, c.added...)); err != nil {
			t.Fatal(err)
		}
		if got := contents(t, target); !slices.Equal(got, c.want) {
			t.Errorf("%s left %v, want %v", name, got, c.want)
		}
	}
}

func TestAppendsAtOnceAllLand(t *testing.T) {
	target := filepath.Join(t.TempDir(), "t")
	var writers sync.WaitGroup
	for i := range 8 {
		writers.Go(func() {
			if err := write(t, disk{}, target, Change{}, fmt.Sprint("a", i), fmt.Sprint("b", i)); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if got := contents(t, target); len(got) != 16 {
		t.Errorf("got %v", got)
	}
}

func TestTheCurrentFolderIsNeverOverwritten(t *testing.T) {
	target := filepath.Join(t.TempDir(), "t")
	if err := write(t, disk{}, target, Change{}, oldFiles...); err != nil {
		t.Fatal(err)
	}
	t.Chdir(filepath.Join(target, "k=1"))
	if err := write(t, disk{}, target, Overwrite); !sqlerr.UnsupportedFeature.Is(err) || !slices.Equal(contents(t, target), oldFiles) {
		t.Errorf("got %v, and %v", err, contents(t, target))
	}
}

func TestAFileThatCannotBeSyncedIsNeverPublished(t *testing.T) {
	target, syncs := filepath.Join(t.TempDir(), "t"), new(atomic.Int64)
	err := write(t, disk{func(step string) error {
		if step == "sync" && syncs.Add(1) == 1 {
			return errors.New("no space left")
		}
		return nil
	}}, target, Change{}, "only")
	if !sqlerr.IO.Is(err) || exists(target) {
		t.Errorf("got %v, and %v", err, contents(t, target))
	}
}
