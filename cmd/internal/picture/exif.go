package picture

// A phone stores a photo as its sensor saw it, with an EXIF tag that says
// which way is up. Package image/jpeg skips that tag.

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/backprop-go/backprop/matrix"
)

// orientation returns the EXIF orientation among the segments at the head of
// a JPEG file, or 0 if there is none. A segment starts with 0xff, its kind and
// its length.
func orientation(head []byte) int {
	const app1 = 0xe1
	rest, isJPEG := bytes.CutPrefix(head, []byte{0xff, 0xd8})
	for isJPEG && len(rest) >= 4 && rest[0] == 0xff {
		if tiff, ok := bytes.CutPrefix(rest[4:], []byte("Exif\x00\x00")); ok && rest[1] == app1 {
			return orientationTag(tiff)
		}
		rest = rest[min(2+int(binary.BigEndian.Uint16(rest[2:])), len(rest)):]
	}
	return 0
}

// orientationTag searches the first directory of a TIFF structure: a count,
// then 12 bytes an entry, with the tag at 0 and the value at 8.
func orientationTag(tiff []byte) int {
	if len(tiff) < 8 {
		return 0
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := tiff[min(order.Uint32(tiff[4:]), uint32(len(tiff)-2)):]
	count, entries := int(order.Uint16(directory)), directory[2:]
	for i := range min(count, len(entries)/12) {
		if entry := entries[12*i:]; order.Uint16(entry) == 0x0112 {
			return int(order.Uint16(entry[8:]))
		}
	}
	return 0
}

// upright returns m as a viewer shows a picture of the given orientation.
// It may change m.
func upright(m matrix.Dense, orientation int) matrix.Dense {
	if slices.Contains([]int{2, 3, 7, 8}, orientation) {
		mirror(m)
	}
	m = transposed(m)
	if slices.Contains([]int{3, 4, 6, 7}, orientation) {
		mirror(m)
	}
	if 5 <= orientation && orientation <= 8 {
		return m
	}
	return transposed(m)
}

func mirror(m matrix.Dense) {
	for i := range m.Rows() {
		slices.Reverse(m.Row(i))
	}
}
