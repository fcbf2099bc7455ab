//go:build !linux

package files

import (
	"io"
	"os"
)

func readerOf(f *os.File) io.ReaderAt { return f }
