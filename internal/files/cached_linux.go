package files

import (
	"io"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// cachedFile reads what the page cache holds without telling the scheduler. It takes any read for one that
// blocks, and when all cores are busy it then wakes other threads, and looks again every 20 µs.
type cachedFile struct{ *os.File }

func readerOf(f *os.File) io.ReaderAt { return cachedFile{f} }

func (f cachedFile) ReadAt(p []byte, offset int64) (int, error) {
	cached := f.readCached(p, offset)
	n, err := f.File.ReadAt(p[cached:], offset+int64(cached))
	return cached + n, err
}

// readCached stops where it would have to wait. It leaves any error for the ordinary read to meet.
func (f cachedFile) readCached(p []byte, offset int64) (n int) {
	const longest = 4 << 20 // the collector cannot stop this thread meanwhile
	raw, err := f.SyscallConn()
	if err != nil || offset < 0 {
		return 0
	}
	_ = raw.Control(func(fd uintptr) { // it fails only on a closed file
		into := unix.Iovec{Base: unsafe.SliceData(p)}
		into.SetLen(min(len(p), longest))
		read, _, errno := unix.RawSyscall6(unix.SYS_PREADV2, fd, uintptr(unsafe.Pointer(&into)), 1, uintptr(offset), uintptr(offset>>32), unix.RWF_NOWAIT)
		if errno == 0 {
			n = int(read)
		}
	})
	return n
}
