package pipe

import (
	"sync"

	"github.com/nestql/nestql/internal/vector"
)

// maxWaiting is the most bytes of batches, for each thread, that wait for an earlier morsel.
const maxWaiting = 4 << 20

// InOrder runs in on all threads, and passes its batches to emit in order, one call at a time.
func (e *Env) InOrder(in Stream, emit Consumer) error {
	p := e.NewPipeline()
	s := &sequencer{emit: emit, waiting: map[int64]*morselOutput{}, room: min(maxWaiting*int64(e.Threads), e.Memory.Limit()/16)}
	s.turn.L, p.order = &s.mutex, s
	return in(p, func(w *Worker) Consumer {
		scratch := e.Arena()
		return e.Bounded(func(b vector.Batch) error { return s.push(w, scratch, b) })
	})
}

// sequencer puts morsels back in order. Only the worker on the head morsel emits; the others keep
// copies, and wait when there is no room for more.
type sequencer struct {
	emit Consumer

	mutex   sync.Mutex
	turn    sync.Cond
	head    int64
	waiting map[int64]*morselOutput
	room    int64
}

type morselOutput struct {
	batches []vector.Batch
	bytes   int64
	done    bool
	err     error // that ended the morsel
}

func (s *sequencer) push(w *Worker, scratch *vector.Arena, b vector.Batch) error {
	s.mutex.Lock()
	for w.Morsel != s.head && s.room <= 0 && w.Check() == nil {
		s.turn.Wait()
	}
	isHead, out := w.Morsel == s.head, s.outputOf(w.Morsel)
	s.mutex.Unlock()
	if err := w.Check(); err != nil {
		return err
	}
	if isHead {
		if err := s.flush(out); err != nil {
			return err
		}
		return s.emit(b)
	}
	scratch.Reset()
	kept := b.Keep(scratch)
	size := kept.Size() + 64
	out.batches, out.bytes = append(out.batches, kept), out.bytes+size
	s.addRoom(-size)
	return nil
}

func (s *sequencer) outputOf(morsel int64) *morselOutput {
	if s.waiting[morsel] == nil {
		s.waiting[morsel] = &morselOutput{}
	}
	return s.waiting[morsel]
}

func (s *sequencer) flush(out *morselOutput) error {
	if len(out.batches) == 0 {
		return nil
	}
	for _, b := range out.batches {
		if err := s.emit(b); err != nil {
			return err
		}
	}
	s.addRoom(out.bytes)
	out.batches, out.bytes = nil, 0
	return nil
}

func (s *sequencer) addRoom(bytes int64) {
	s.mutex.Lock()
	s.room += bytes
	s.mutex.Unlock()
	s.turn.Broadcast()
}

// finish ends a worker's morsel with err. If that was the head, it emits the finished morsels after it.
// The rows before an error still come out, since a LIMIT may want no more than those.
func (s *sequencer) finish(w *Worker, err error) error {
	if s == nil {
		return err
	}
	s.mutex.Lock()
	out := s.outputOf(w.Morsel)
	out.done, out.err = true, err
	isHead := w.Morsel == s.head
	s.mutex.Unlock()
	if isHead && err != nil {
		return err
	}
	for isHead {
		if err := s.flush(out); err != nil {
			return err
		}
		if out.err != nil {
			return out.err
		}
		s.mutex.Lock()
		delete(s.waiting, s.head)
		s.head++
		out = s.waiting[s.head]
		isHead = out != nil && out.done
		s.mutex.Unlock()
		s.turn.Broadcast()
	}
	return err
}

func (s *sequencer) wake() {
	if s != nil {
		s.addRoom(0)
	}
}
