package source

import (
	"maps"
	"sync"
	"sync/atomic"
)

// Counters is what a scan did, for EXPLAIN ANALYZE and the progress bar. A source fills in what it has.
type Counters struct {
	Files, RowGroups, Pages, Leaves, Bytes Share
	// Progress is in a unit of the source's choice, and counts skipped work as done.
	Progress Share

	mutex    sync.Mutex
	ruledOut map[string]int64
}

// Share is how much of something was read.
type Share struct{ Read, Total atomic.Int64 }

// Fraction returns the share from 0 to 1, or 0 while there is no total.
func (s *Share) Fraction() float64 {
	total := s.Total.Load()
	if total <= 0 {
		return 0
	}
	return min(1, float64(s.Read.Load())/float64(total))
}

// RuledOut counts parts that were skipped, under a reason such as "row groups by dictionary".
func (c *Counters) RuledOut(reason string, parts int64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.ruledOut == nil {
		c.ruledOut = map[string]int64{}
	}
	c.ruledOut[reason] += parts
}

// Reasons returns the counts of RuledOut.
func (c *Counters) Reasons() map[string]int64 {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return maps.Clone(c.ruledOut)
}
