package mat5

import (
	"encoding/binary"
	"math"
	"strconv"
)

// numbers is the contents of one element, in the type that the file uses but
// always little-endian. It lies in chunks so that it can grow as the bytes
// arrive and never be copied.
type numbers struct {
	kind   dataType
	len    int
	chunks [][]byte
}

const chunkLen = 1 << 15 // numbers in every chunk but the last

// newNumbers returns count numbers, the kth of which has the bits word(k).
func newNumbers(kind dataType, count int, word func(k int) uint64) numbers {
	n := numbers{kind: kind, len: count}
	for from := 0; from < count; from += chunkLen {
		to := min(from+chunkLen, count)
		chunk := make([]byte, 0, (to-from)*kind.width()+8)
		for k := from; k < to; k++ {
			chunk = binary.LittleEndian.AppendUint64(chunk, word(k))[:len(chunk)+kind.width()]
		}
		n.chunks = append(n.chunks, chunk)
	}
	return n
}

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

// wide reports whether the numbers are integers with more bits than a float64 keeps.
func (n *numbers) wide() bool { return n.kind == miINT64 || n.kind == miUINT64 }

// decimal returns number k as text that loses nothing.
func (n *numbers) decimal(k int) string {
	if !n.wide() {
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
