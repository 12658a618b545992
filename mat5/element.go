package mat5

import (
	"compress/flate"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

// tag moves to the next element, and returns its type and its size in bytes.
func (d *decoder) tag() (kind dataType, size int64) {
	kind, size, length := d.peekTag()
	d.skip(length)
	if length == 4 && size > 4 {
		d.damaged("a small element claims %d bytes", size)
	}
	if d.pos+size > d.end {
		d.damaged("an element of %d bytes overruns its array", size)
	}
	d.next = padded(d.pos + size)
	return kind, size
}

// peekTag leaves the next tag unread. A tag's length is 8 bytes, or 4 if the
// element is small enough to fit into the other 4.
func (d *decoder) peekTag() (kind dataType, size, length int64) {
	d.skip(d.next - d.pos)
	word := d.order.Uint32(d.peek(4))
	if word>>16 != 0 {
		return dataType(word & 0xffff), int64(word >> 16), 4
	}
	return dataType(word), int64(d.order.Uint32(d.peek(8)[4:])), 8
}

// short returns the next element, which is a few integers or a name. Its type
// is not checked, because programs differ: signed or not, ASCII or UTF-8.
func (d *decoder) short() []byte {
	_, size := d.tag()
	return d.take(size)
}

// take returns the next size bytes, which are valid until the next read.
func (d *decoder) take(size int64) []byte {
	if size > maxShort {
		d.damaged("a name or a list of dimensions is past the limit of %d bytes", maxShort)
	}
	b := d.peek(int(size))
	d.skip(size)
	return b
}

func (d *decoder) peek(size int) []byte {
	b, err := d.in.Peek(size)
	d.check(err)
	return b
}

func (d *decoder) skip(size int64) {
	_, err := d.in.Discard(int(size))
	d.check(err)
	d.pos += size
}

// numbers reads the contents of the element whose tag was just read.
func (d *decoder) numbers(kind dataType, size int64) numbers {
	width := kind.width()
	if width == 0 || size%int64(width) != 0 {
		d.damaged("%d bytes of type %d stand where numbers belong", size, kind)
	}
	n := numbers{kind: kind, len: int(size / int64(width))}
	for left := n.len; left > 0 && d.pass == everything; left -= chunkLen {
		chunk := make([]byte, min(left, chunkLen)*width)
		_, err := io.ReadFull(d.in, chunk)
		d.check(err)
		d.pos += int64(len(chunk))
		if d.order == binary.BigEndian {
			for number := range slices.Chunk(chunk, width) {
				slices.Reverse(number)
			}
		}
		n.chunks = append(n.chunks, chunk)
	}
	return n
}

// A failure ends a pass at its first error. The three methods below panic with
// one, and decoder.read recovers it, so no step between has to test for errors.
type failure struct{ error }

func (d *decoder) damaged(format string, args ...any) {
	panic(failure{FormatError(d.place() + ": " + fmt.Sprintf(format, args...))})
}

func (d *decoder) pastLimit(limit int, what string) {
	panic(failure{UnsupportedError(fmt.Sprintf("%s passes the limit of %d %s; save only what you need", d.place(), limit, what))})
}

// check fails on an error of the input or of zlib.
func (d *decoder) check(err error) {
	switch {
	case err == nil:
	case err == io.EOF, err == io.ErrUnexpectedEOF:
		d.damaged("it is cut short")
	case err == zlib.ErrHeader, err == zlib.ErrDictionary, err == zlib.ErrChecksum, errors.As(err, new(flate.CorruptInputError)):
		d.damaged("its compressed data is corrupt")
	default:
		panic(failure{err})
	}
}

func (d *decoder) place() string {
	if d.name == "" {
		return fmt.Sprintf("the variable at byte %d", d.start)
	}
	return fmt.Sprintf("variable %q", d.name)
}
