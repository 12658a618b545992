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

// The methods in this file read the elements of one variable. After the first
// error they read nothing and return zeros, so callers check d.err only where
// it ends a loop.

// tag moves to the next element, and returns its type and its size in bytes.
func (d *decoder) tag() (kind dataType, size int64) {
	d.skip(d.next - d.pos)
	word := d.word()
	if small := word >> 16; small != 0 {
		// Up to four bytes fit into the second half of their tag.
		if small > 4 {
			d.damaged("a small element claims %d bytes", small)
		}
		kind, size = dataType(word&0xffff), int64(small)
	} else {
		kind, size = dataType(word), int64(d.word())
	}
	if d.pos+size > d.end {
		d.damaged("an element of %d bytes overruns its array", size)
	}
	if d.err != nil {
		return 0, 0
	}
	d.next = padded(d.pos + size)
	return kind, size
}

// indexAhead reports whether the next element, whose tag it leaves unread,
// holds 32-bit integers and is not the array's last.
func (d *decoder) indexAhead() bool {
	d.skip(d.next - d.pos)
	b, err := d.in.Peek(8)
	if err != nil {
		return false // tag will meet the error
	}
	word, size := d.order.Uint32(b), int64(d.order.Uint32(b[4:]))
	if word>>16 != 0 {
		size = 0 // the data lies within the tag
	}
	return dataType(word&0xffff) == miINT32 && d.pos+8+padded(size) < d.end
}

func (d *decoder) word() uint32 {
	if b := d.take(4); b != nil {
		return d.order.Uint32(b)
	}
	return 0
}

// short returns the next element, which is a few integers or a name. Its type
// is not checked, because programs differ: signed or not, ASCII or UTF-8.
func (d *decoder) short() []byte {
	_, size := d.tag()
	return d.take(size)
}

// take returns the next size bytes, which last until the next read.
func (d *decoder) take(size int64) []byte {
	if size > maxLabel {
		d.damaged("a name or a list of dimensions is past the limit of %d bytes", maxLabel)
	}
	if d.err != nil {
		return nil
	}
	b, err := d.in.Peek(int(size))
	if err != nil {
		d.failed(err)
		return nil
	}
	d.skip(size)
	return b
}

func (d *decoder) skip(size int64) {
	if d.err == nil && size > 0 {
		_, err := d.in.Discard(int(size))
		d.failed(err)
		d.pos += size
	}
}

// numbers reads the contents of the element whose tag was just read.
func (d *decoder) numbers(kind dataType, size int64) numbers {
	width := kind.width()
	if width == 0 || size%int64(width) != 0 {
		d.damaged("%d bytes of type %d stand where numbers belong", size, kind)
		return numbers{}
	}
	n := numbers{kind: kind, len: int(size / int64(width))}
	for left := n.len; left > 0 && d.keeping(); left -= chunkLen {
		chunk := make([]byte, min(left, chunkLen)*width)
		_, err := io.ReadFull(d.in, chunk)
		d.failed(err)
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

// damaged records a FormatError, unless there is an error already.
func (d *decoder) damaged(format string, args ...any) {
	if d.err == nil {
		d.err = FormatError(d.place() + ": " + fmt.Sprintf(format, args...))
	}
}

// beyond records that the file passes a limit, unless there is an error already.
func (d *decoder) beyond(limit int, what string) {
	if d.err == nil {
		d.err = UnsupportedError(fmt.Sprintf("%s passes the limit of %d %s; save only what you need", d.place(), limit, what))
	}
}

// failed records an error of the input or of zlib, if err is one.
func (d *decoder) failed(err error) {
	switch {
	case err == nil || d.err != nil:
	case err == io.EOF, err == io.ErrUnexpectedEOF:
		d.damaged("it is cut short")
	case err == zlib.ErrHeader, err == zlib.ErrDictionary, err == zlib.ErrChecksum, errors.As(err, new(flate.CorruptInputError)):
		d.damaged("its compressed data is corrupt")
	default:
		d.err = err
	}
}

func (d *decoder) place() string {
	if d.name == "" {
		return fmt.Sprintf("the variable at byte %d", d.start)
	}
	return fmt.Sprintf("variable %q", d.name)
}
