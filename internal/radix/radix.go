// Package radix sorts 64-bit words by their highest bits first.
package radix

import "math/bits"

const (
	maxDigitBits = 11 // so that the counts and the ends of the buckets stay in the fastest cache
	shortRun     = 24
)

// Counts is the memory of one pass.
type Counts [1 << maxDigitBits]int32

// Sort sorts words. spare is as long, and is overwritten.
func Sort(words, spare []uint64) {
	if len(words) <= shortRun {
		insertionSort(words)
		return
	}
	var ends Counts
	start := int32(0)
	for _, end := range Distribute(words, spare, &ends) {
		if end-start > shortRun && int(end-start) < len(words) { // if one bucket has them all, they are equal
			Sort(spare[start:end], words[start:end])
		}
		start = end
	}
	// Only the short buckets are still unsorted, so one pass finishes them all.
	copy(words, spare)
	insertionSort(words)
}

// Distribute moves words into buckets by the highest bits in which they differ, and returns their ends.
func Distribute(words, into []uint64, counts *Counts) []int32 {
	differing := uint64(0)
	for _, word := range words {
		differing |= word ^ words[0]
	}
	digitBits := min(bits.Len(uint(len(words))), maxDigitBits)
	shift, mask := uint(max(0, bits.Len64(differing)-digitBits))&63, uint64(1<<digitBits-1)&(1<<maxDigitBits-1)
	for _, word := range words {
		counts[word>>shift&mask]++
	}
	total := int32(0)
	for digit, count := range counts[:mask+1] {
		counts[digit], total = total, total+count
	}
	for _, word := range words {
		next := &counts[word>>shift&mask]
		into[*next] = word
		*next++
	}
	return counts[:mask+1]
}

func insertionSort(words []uint64) {
	for i := 1; i < len(words); i++ {
		word, j := words[i], i
		for ; j > 0 && words[j-1] > word; j-- {
			words[j] = words[j-1]
		}
		words[j] = word
	}
}
