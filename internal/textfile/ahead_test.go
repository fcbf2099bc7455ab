package textfile

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"testing"
	"testing/iotest"
)

func TestReadingAheadKeepsEveryByteAndTheError(t *testing.T) {
	text := make([]byte, 4*aheadBytes+1)
	_, _ = rand.NewChaCha8([32]byte{}).Read(text)
	for _, size := range []int{0, aheadBytes, aheadBytes + 1, 2 * aheadBytes, len(text)} {
		for _, want := range []error{nil, io.ErrUnexpectedEOF} {
			source := io.Reader(bytes.NewReader(text[:size]))
			if want != nil {
				source = io.MultiReader(source, iotest.ErrReader(want))
			}
			got, err := io.ReadAll(&aheadReader{source: iotest.HalfReader(source)})
			if !bytes.Equal(got, text[:size]) || !errors.Is(err, want) {
				t.Errorf("%d bytes and then %v came as %d and %v", size, want, len(got), err)
			}
		}
	}
}
