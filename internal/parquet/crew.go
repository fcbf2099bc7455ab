package parquet

import (
	"cmp"
	"sync"

	"github.com/nestql/nestql/internal/parquet/chunk"
	"github.com/nestql/nestql/internal/sqlerr"
)

// leafTask adds some rows' entries to one leaf's builder.
type leafTask func(*chunk.Scratch) error

// crew encodes leaves on other threads while the shredder goes on to the next. Each leaf has a builder of
// its own, so the file is the same as from one thread.
type crew struct {
	tasks   chan leafTask
	helpers sync.WaitGroup
	errs    []error // by thread
}

// newCrew takes one task for each of so many leaves. Its caller is one of the threads, once it calls finish.
func newCrew(threads, leaves int) *crew {
	c := &crew{tasks: make(chan leafTask, leaves), errs: make([]error, min(threads, leaves))}
	for thread := 1; thread < len(c.errs); thread++ {
		c.helpers.Go(func() { c.errs[thread] = c.work() })
	}
	return c
}

func (c *crew) work() (err error) {
	defer sqlerr.Recover(&err)
	scratch := chunk.Borrow()
	defer scratch.Return()
	for task := range c.tasks {
		scratch.Arena.Reset()
		if err := task(scratch); err != nil {
			return err
		}
	}
	return nil
}

// finish returns once no task is running.
func (c *crew) finish() error {
	close(c.tasks)
	c.errs[0] = c.work()
	c.helpers.Wait()
	return cmp.Or(c.errs...)
}
