package sparkhash

import (
	"encoding/binary"
	"math/bits"

	"github.com/cespare/xxhash/v2"
)

var murmur3 = &algorithm[uint32]{
	int: func(x, seed uint32) uint32 { return murmurFinish(murmurMix(seed, x), 4) },
	long: func(x uint64, seed uint32) uint32 {
		return murmurFinish(murmurMix(murmurMix(seed, uint32(x)), uint32(x>>32)), 8)
	},
	bytes: func(b []byte, hash uint32) uint32 {
		length := len(b)
		for ; len(b) >= 4; b = b[4:] {
			hash = murmurMix(hash, binary.LittleEndian.Uint32(b))
		}
		for _, c := range b { // unlike the standard, Spark takes each of the last bytes for a signed word
			hash = murmurMix(hash, uint32(int8(c)))
		}
		return murmurFinish(hash, uint32(length))
	},
}

func murmurMix(hash, word uint32) uint32 {
	word = bits.RotateLeft32(word*0xcc9e2d51, 15) * 0x1b873593
	return bits.RotateLeft32(hash^word, 13)*5 + 0xe6546b64
}

func murmurFinish(hash, length uint32) uint32 {
	hash ^= length
	hash = (hash ^ hash>>16) * 0x85ebca6b
	hash = (hash ^ hash>>13) * 0xc2b2ae35
	return hash ^ hash>>16
}

const (
	prime1 = 0x9e3779b185ebca87
	prime2 = 0xc2b2ae3d27d4eb4f
	prime3 = 0x165667b19e3779f9
	prime4 = 0x85ebca77c2b2ae63
	prime5 = 0x27d4eb2f165667c5
)

// Spark hashes an integer as its bytes, for which the algorithm comes down to one round.
var xxhash64 = &algorithm[uint64]{
	int:  func(x uint32, seed uint64) uint64 { return xxFinish(xxInt(seed+prime5+4, x)) },
	long: func(x, seed uint64) uint64 { return xxFinish(xxLong(seed+prime5+8, x)) },
	bytes: func(b []byte, seed uint64) uint64 {
		if len(b) < xxStripe {
			return xxShort(b, seed)
		}
		var digest xxhash.Digest
		digest.ResetWithSeed(seed)
		_, _ = digest.Write(b) // it never fails
		return digest.Sum64()
	},
}

const xxStripe = 32

// xxShort hashes less than a stripe, for which a Digest costs several times the work.
func xxShort(b []byte, seed uint64) uint64 {
	hash := seed + prime5 + uint64(len(b))
	for ; len(b) >= 8; b = b[8:] {
		hash = xxLong(hash, binary.LittleEndian.Uint64(b))
	}
	if len(b) >= 4 {
		hash, b = xxInt(hash, binary.LittleEndian.Uint32(b)), b[4:]
	}
	for _, c := range b {
		hash = bits.RotateLeft64(hash^uint64(c)*prime5, 11) * prime1
	}
	return xxFinish(hash)
}

func xxInt(hash uint64, x uint32) uint64 {
	return bits.RotateLeft64(hash^uint64(x)*prime1, 23)*prime2 + prime3
}

func xxLong(hash, x uint64) uint64 {
	return bits.RotateLeft64(hash^bits.RotateLeft64(x*prime2, 31)*prime1, 27)*prime1 + prime4
}

func xxFinish(hash uint64) uint64 {
	hash = (hash ^ hash>>33) * prime2
	hash = (hash ^ hash>>29) * prime3
	return hash ^ hash>>32
}
