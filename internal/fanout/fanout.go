// Package fanout overlaps tasks that mostly wait, such as requests to a server.
package fanout

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/nestql/nestql/internal/sqlerr"
)

// Width is how many tasks of a group are under way at a time.
const Width = 16

// Each runs work on several items at a time, and begins no more after a failure.
func Each[T any](items []T, work func(T) error) error {
	group := NewGroup()
	for _, item := range items {
		if group.Run(func() error { return work(item) }) != nil {
			break
		}
	}
	return group.Wait()
}

// Map returns what work gives for each item, with up to width of them under way at a time. After a failure it
// returns the results before the first item that failed, and that item's error, as a loop would.
func Map[T, R any](items []T, width int, work func(T) (R, error)) ([]R, error) {
	results, errs := make([]R, len(items)), make([]error, len(items))
	var claimed atomic.Int64
	run := func() {
		for i := int(claimed.Add(1)) - 1; i < len(items); i = int(claimed.Add(1)) - 1 {
			if results[i], errs[i] = recovering(work, items[i]); errs[i] != nil {
				claimed.Add(int64(len(items)))
			}
		}
	}
	var others sync.WaitGroup
	for range min(width, len(items)) - 1 {
		others.Go(run)
	}
	run()
	others.Wait()
	if failed := slices.IndexFunc(errs, func(err error) bool { return err != nil }); failed >= 0 {
		return results[:failed], errs[failed]
	}
	return results, nil
}

func recovering[T, R any](work func(T) (R, error), item T) (_ R, err error) {
	defer sqlerr.Recover(&err)
	return work(item)
}

// Group runs a few tasks at a time, and keeps the first error.
type Group struct {
	slots   chan struct{}
	running sync.WaitGroup
	mutex   sync.Mutex
	err     error
}

// NewGroup returns a group with no tasks.
func NewGroup() *Group { return &Group{slots: make(chan struct{}, Width)} }

// Run starts a task once there is room for it, and returns the error of any earlier one.
func (g *Group) Run(task func() error) error {
	g.slots <- struct{}{}
	g.running.Go(func() {
		_ = g.note(task()) // Wait returns it
		<-g.slots
	})
	return g.note(nil)
}

func (g *Group) note(err error) error {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.err = cmp.Or(g.err, err)
	return g.err
}

// Wait returns once every task has ended.
func (g *Group) Wait() error {
	g.running.Wait()
	return g.note(nil)
}
