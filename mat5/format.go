package mat5

import (
	"encoding/binary"
	"strings"
)

// The header is 116 bytes of free text, and then these.
const (
	subsystemAt = 116 // 8 bytes: the offset of an element that holds the objects' private data
	versionAt   = 124 // 2 bytes
	endianAt    = 126 // 2 bytes: "IM" or "MI"
	headerSize  = 128

	version5  = 0x0100
	version73 = 0x0200
)

// A dataType says what an element holds. The names are the specification's.
type dataType uint32

const (
	miINT8       dataType = 1
	miUINT8      dataType = 2
	miINT16      dataType = 3
	miUINT16     dataType = 4
	miINT32      dataType = 5
	miUINT32     dataType = 6
	miSINGLE     dataType = 7
	miDOUBLE     dataType = 9
	miINT64      dataType = 12
	miUINT64     dataType = 13
	miMATRIX     dataType = 14
	miCOMPRESSED dataType = 15
	miUTF8       dataType = 16
	miUTF16      dataType = 17
	miUTF32      dataType = 18
)

// width returns the bytes in one number of type t, or 0 if t is no number.
func (t dataType) width() int {
	switch t {
	case miINT8, miUINT8, miUTF8:
		return 1
	case miINT16, miUINT16, miUTF16:
		return 2
	case miINT32, miUINT32, miSINGLE, miUTF32:
		return 4
	case miINT64, miUINT64, miDOUBLE:
		return 8
	}
	return 0
}

// padded rounds size up, because every element starts at a multiple of 8.
func padded(size int64) int64 { return (size + 7) &^ 7 }

// An array's flags hold its class in the low byte, and these bits above it.
const (
	logicalFlag = 1 << 9
	complexFlag = 1 << 11
)

// classes is indexed by that low byte.
var classes = [...]Class{
	1: Cell, Struct, Object, Char, sparse,
	Double, Single, Int8, Uint8, Int16, Uint16, Int32, Uint32, Int64, Uint64,
	Function, Opaque,
}

// The format has a class for sparse arrays. Users see them as Double or Logical.
const sparse Class = "sparse"

// identify returns the byte order of the file that begins with head, or says
// what the file is if it is not of version 5.
func identify(head []byte) (binary.ByteOrder, error) {
	const cure = "; load it in MATLAB or Octave and save it again with save -v7"
	for endian, order := range map[string]binary.ByteOrder{"IM": binary.LittleEndian, "MI": binary.BigEndian} {
		if len(head) == headerSize && string(head[endianAt:]) == endian {
			switch order.Uint16(head[versionAt:]) {
			case version5:
				return order, nil
			case version73:
				return nil, UnsupportedError("MAT-file version 7.3 (HDF5) is not supported" + cure)
			}
		}
	}
	begins := func(prefix string) bool { return strings.HasPrefix(string(head), prefix) }
	switch {
	case begins("MATLAB 5.0 MAT-file"):
		return nil, FormatError("the header is cut short or has no version")
	case isVersion4(head, binary.LittleEndian), isVersion4(head, binary.BigEndian):
		return nil, UnsupportedError("MAT-file version 4 is not supported" + cure)
	case begins("# Created by Octave"), begins("# name: "):
		return nil, UnsupportedError("Octave's text format is not supported" + cure)
	case begins("Octave-1-"):
		return nil, UnsupportedError("Octave's binary format is not supported" + cure)
	case begins("\x89HDF\r\n"):
		return nil, UnsupportedError("HDF5 is not supported" + cure)
	case begins("version https://git-lfs"):
		return nil, UnsupportedError("this is a Git LFS pointer, not the file itself; fetch that with git lfs pull")
	}
	return nil, ErrNotMAT
}

// isVersion4 recognises a format that has no signature. It opens with five
// integers: a type below 5000, rows, columns, a flag for complex numbers, and
// the length of the name that follows, with its closing zero.
func isVersion4(head []byte, order binary.ByteOrder) bool {
	if len(head) < 20 {
		return false
	}
	kind, imaginary, length := order.Uint32(head), order.Uint32(head[12:]), order.Uint32(head[16:])
	name, _, _ := strings.Cut(string(head[20:]), "\x00")
	return kind < 5000 && imaginary <= 1 && name != "" && length == uint32(len(name)+1)
}
