package picture

// A phone stores a photo as its sensor saw it, with an EXIF tag that says
// which way is up. Packages image/jpeg and image/png skip that tag.

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"slices"

	"github.com/backprop-go/backprop/matrix"
)

const exifPrefix = "Exif\x00\x00"

// orientation returns the EXIF orientation of a PNG or JPEG file, or 0 if it has none.
func orientation(file io.Reader, format string) int {
	r := bufio.NewReaderSize(file, 1<<16) // as large as a JPEG segment
	if format == "png" && findChunk(r) || format == "jpeg" && findSegment(r) {
		exif, _ := r.Peek(r.Size())
		return orientationTag(bytes.TrimPrefix(exif, []byte(exifPrefix)))
	}
	return 0
}

// findChunk moves r to the EXIF data of a PNG, before or after the pixels.
// Each chunk is a length, a type, the data and a checksum of 4 bytes.
func findChunk(r *bufio.Reader) bool {
	io.CopyN(io.Discard, r, int64(len(pngSignature)))
	for head := make([]byte, 8); ; {
		if _, err := io.ReadFull(r, head); err != nil || string(head[4:]) == "eXIf" {
			return err == nil
		}
		io.CopyN(io.Discard, r, int64(binary.BigEndian.Uint32(head))+4)
	}
}

// findSegment moves r to the EXIF data of a JPEG. Each segment is 0xff, a
// marker, a length and the data. Fill bytes may lie between segments.
func findSegment(r *bufio.Reader) bool {
	const app1, startOfScan = 0xe1, 0xda
	for {
		switch head, err := r.Peek(4 + len(exifPrefix)); {
		case err != nil || head[0] == 0xff && head[1] == startOfScan:
			return false
		case head[0] != 0xff || head[1] == 0xff || head[1] == 0 || 0xd0 <= head[1] && head[1] <= 0xd8:
			r.Discard(1) // no marker, or one without a length
		case head[1] == app1 && string(head[4:]) == exifPrefix:
			r.Discard(4)
			return true
		default:
			r.Discard(2 + int(binary.BigEndian.Uint16(head[2:])))
		}
	}
}

// orientationTag searches the first directory of EXIF data: a count, then
// 12 bytes an entry, with the tag at 0 and the value at 8.
func orientationTag(exif []byte) int {
	if len(exif) < 8 {
		return 0
	}
	var order binary.ByteOrder = binary.BigEndian
	if exif[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := exif[min(order.Uint32(exif[4:]), uint32(len(exif)-2)):]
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
	if 5 <= orientation && orientation <= 8 {
		m = m.T()
	}
	if slices.Contains([]int{3, 4, 7, 8}, orientation) {
		slices.Reverse(m.Flat()) // half a turn
	}
	if slices.Contains([]int{2, 4, 6, 8}, orientation) {
		for i := range m.Rows() {
			slices.Reverse(m.Row(i))
		}
	}
	return m
}
