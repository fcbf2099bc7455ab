package order

import (
	"bytes"
	"slices"

	"github.com/nestql/nestql/internal/radix"
	"github.com/nestql/nestql/internal/vector"
)

// sortTexts sorts the numbers of distinct texts, four bytes at a time.
func sortTexts(a *vector.Arena, texts *vector.Vector, ids []int32) {
	sortTextsFrom(texts, ids, vector.Uninit[uint64](a, len(ids)), vector.Uninit[uint64](a, len(ids)), 0)
}

const (
	fewTexts = 24
	// maxTextDepth bounds the recursion; texts that agree this far are compared whole.
	maxTextDepth = 512
)

func sortTextsFrom(texts *vector.Vector, ids []int32, words, spare []uint64, depth int) {
	if len(ids) <= fewTexts || depth > maxTextDepth {
		slices.SortFunc(ids, func(i, j int32) int { return bytes.Compare(texts.Raw(int(i)), texts.Raw(int(j))) })
		return
	}
	depth += sharedLength(texts, ids, depth)
	for k, id := range ids {
		var head [4]byte
		text := texts.Raw(int(id))
		copy(head[:], text[min(depth, len(text)):])
		words[k] = uint64(head[0])<<56 | uint64(head[1])<<48 | uint64(head[2])<<40 | uint64(head[3])<<32 | uint64(id)
	}
	radix.Sort(words, spare)
	for k, word := range words {
		ids[k] = int32(word)
	}
	eachTie(words, 32, func(start, end int) {
		sortTextsFrom(texts, ids[start:end], words[start:end], spare[start:end], depth+4)
	})
}

// sharedLength returns how many bytes from depth on are alike in all the texts, as in padded numbers and URLs.
func sharedLength(texts *vector.Vector, ids []int32, depth int) int {
	tail := func(id int32) []byte {
		text := texts.Raw(int(id))
		return text[min(depth, len(text)):]
	}
	shared := tail(ids[0])
	for k := 1; k < len(ids) && len(shared) > 0; k++ {
		if text, n := tail(ids[k]), 0; !bytes.HasPrefix(text, shared) {
			for n < len(text) && text[n] == shared[n] {
				n++
			}
			shared = shared[:n]
		}
	}
	return len(shared)
}

// eachTie visits the runs of two or more sorted words that agree above their low bits.
func eachTie(words []uint64, lowBits uint, visit func(start, end int)) {
	for start, end := 0, 1; end <= len(words); end++ {
		if end == len(words) || (words[end]^words[start])>>lowBits != 0 {
			if end-start > 1 {
				visit(start, end)
			}
			start = end
		}
	}
}
