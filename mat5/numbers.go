package mat5

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"
)

// numbers is the contents of one element, in the type that the file uses but
// always little-endian. It is kept in chunks, so that memory is taken only as
// the bytes arrive, and growing never copies them.
type numbers struct {
	kind   dataType
	len    int
	chunks [][]byte
}

const chunkLen = 1 << 15 // numbers in every chunk but the last

// newNumbers returns count numbers, the kth of which has the bits word(k).
func newNumbers(kind dataType, count int, word func(k int) uint64) numbers {
	width := kind.width()
	data := make([]byte, count*width+8) // each word is put whole, and the next covers its unused bytes
	for k := range count {
		binary.LittleEndian.PutUint64(data[k*width:], word(k))
	}
	return numbers{kind, count, slices.Collect(slices.Chunk(data[:count*width], chunkLen*width))}
}

func integers[T int | rune | byte](kind dataType, values []T) numbers {
	return newNumbers(kind, len(values), func(k int) uint64 { return uint64(values[k]) })
}

// size returns the bytes that n takes in a file, without padding.
func (n *numbers) size() int64 { return int64(n.len) * int64(n.kind.width()) }

// at returns number k.
func (n *numbers) at(k int) float64 {
	le := binary.LittleEndian
	switch chunk, i := n.chunks[uint(k)/chunkLen], uint(k)%chunkLen; n.kind {
	case miDOUBLE:
		return math.Float64frombits(le.Uint64(chunk[8*i:]))
	case miSINGLE:
		return float64(math.Float32frombits(le.Uint32(chunk[4*i:])))
	case miINT8:
		return float64(int8(chunk[i]))
	case miINT16:
		return float64(int16(le.Uint16(chunk[2*i:])))
	case miINT32:
		return float64(int32(le.Uint32(chunk[4*i:])))
	case miINT64:
		return float64(int64(le.Uint64(chunk[8*i:])))
	case miUINT8, miUTF8:
		return float64(chunk[i])
	case miUINT16, miUTF16:
		return float64(le.Uint16(chunk[2*i:]))
	case miUINT32, miUTF32:
		return float64(le.Uint32(chunk[4*i:]))
	default:
		return float64(le.Uint64(chunk[8*i:]))
	}
}

// is64BitInteger reports whether the numbers may have more digits than a float64 keeps.
func (n *numbers) is64BitInteger() bool { return n.kind == miINT64 || n.kind == miUINT64 }

// decimal returns number k as text that loses nothing.
func (n *numbers) decimal(k int) string {
	if !n.is64BitInteger() {
		v := n.at(k)
		if v == math.Trunc(v) && math.Abs(v) < 1e15 {
			return strconv.FormatFloat(v, 'f', 0, 64)
		}
		return strconv.FormatFloat(v, 'g', -1, 64)
	}
	word := binary.LittleEndian.Uint64(n.chunks[k/chunkLen][k%chunkLen*8:])
	if n.kind == miINT64 {
		return strconv.FormatInt(int64(word), 10)
	}
	return strconv.FormatUint(word, 10)
}
