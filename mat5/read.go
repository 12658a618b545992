package mat5

import (
	"bufio"
	"compress/zlib"
	"encoding/binary"
	"io"
	"math"
)

// Read returns the variables of the MAT-file that r holds from its start.
//
// A file may hold MaxNumbers numbers, and 2²² cells and fields nested 64
// deep. A cell array, struct or sparse array counts as at least one number for
// every 8 bytes. Past a limit the error is an UnsupportedError.
func Read(r io.ReadSeeker) (File, error) {
	d, err := newDecoder(r)
	if err != nil {
		return nil, err
	}
	// A few compressed megabytes can hold gigabytes, so the limits are checked
	// before any number is kept, and as far as possible before it is inflated.
	d.walk(skim)
	if _, lost := d.err.(FormatError); lost {
		// Only the inner headers show where Octave's wrong sizes really end.
		d.err = nil
		d.walk(survey)
	} else if d.numberCount+d.unseen > MaxNumbers || d.cellCount+d.unseen/8 > maxCells {
		// The unseen bytes could hold too much: a number takes 1, a cell 8.
		d.walk(survey)
	}
	file := d.walk(keep)
	if d.err != nil {
		return nil, d.err
	}
	return file, nil
}

// A pass is one walk through the file.
type pass int

const (
	skim   pass = iota // read each variable's header
	survey             // read the headers inside it too
	keep               // read everything
)

type decoder struct {
	source    io.ReadSeeker
	size      int64 // of source
	subsystem int64 // where the element begins that is no variable
	order     binary.ByteOrder
	empty     *Array // stands for every [] that is written as a bare tag
	err       error  // the first

	// Buffers serve one variable after another:
	// source → file → [limited → packed → inflater → unpacked] = in.
	file, packed, unpacked, in *bufio.Reader
	limited                    io.LimitedReader
	inflater                   io.Reader

	pass                   pass
	numberCount, cellCount int64 // met in this pass
	unseen                 int64 // bytes whose headers a skim did not reach

	scratch [maxDepth + 1]Array // for the passes that keep nothing

	name           string // of the current variable
	start          int64  // its place in source
	pos, next, end int64  // within it: what is read, the next tag, the array's end
	excess         int64  // bytes that its tag claims but that are not there
}

func newDecoder(r io.ReadSeeker) (*decoder, error) {
	size, err := r.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	d := &decoder{source: r, size: size, empty: newArray(Double, miDOUBLE, 0, 0, nil)}
	d.file, d.packed, d.unpacked = bufio.NewReader(r), bufio.NewReader(nil), bufio.NewReader(nil)
	if _, err := r.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	head, err := d.file.Peek(headerSize)
	if err != nil && err != io.EOF {
		return nil, err
	}
	if d.order, err = identify(head); err != nil {
		return nil, err
	}
	d.subsystem = int64(d.order.Uint64(head[subsystemAt:]))
	return d, nil
}

// walk makes one pass, and returns the variables if it is the last.
func (d *decoder) walk(p pass) File {
	d.pass, d.numberCount, d.cellCount = p, 0, 0
	var file File
	for d.start = headerSize; d.start < d.size && d.err == nil; {
		d.seek()
		d.in, d.name, d.pos, d.next, d.end, d.excess = d.file, "", 0, 0, math.MaxInt64, 0
		kind, size := d.tag()
		after := d.start + d.pos + size // variables are not padded
		if d.err == nil && d.start != d.subsystem {
			if a := d.variable(kind, size); d.keeping() {
				file = append(file, Var{d.name, a})
			}
		}
		if kind != miCOMPRESSED {
			after -= d.excess
		}
		if after > d.size {
			d.damaged("it is cut short by %d bytes", after-d.size)
		}
		d.start = after
	}
	return file
}

// seek moves d.file to d.start.
func (d *decoder) seek() {
	_, err := d.source.Seek(d.start, io.SeekStart)
	d.failed(err)
	d.file.Reset(d.source)
}

// variable reads the element whose tag was just read.
func (d *decoder) variable(kind dataType, size int64) *Array {
	compressed := kind == miCOMPRESSED
	if compressed {
		d.inflate(size)
		kind, size = d.tag()
	}
	a := d.array(kind, size, 0)
	if compressed && d.keeping() && !a.Class.skipped() {
		d.checksum()
	}
	return a
}

// inflate goes on reading from the zlib stream in the next size bytes.
func (d *decoder) inflate(size int64) {
	d.limited = io.LimitedReader{R: d.file, N: size}
	d.packed.Reset(&d.limited)
	var err error
	if used, ok := d.inflater.(zlib.Resetter); ok {
		err = used.Reset(d.packed, nil)
	} else {
		d.inflater, err = zlib.NewReader(d.packed)
	}
	d.failed(err)
	d.unpacked.Reset(d.inflater)
	d.in, d.pos, d.next = d.unpacked, 0, 0
}

// checksum reads to the end of the stream, where zlib checks it. Some programs
// stop before the checksum, which is allowed.
func (d *decoder) checksum() {
	_, err := d.in.Discard(int(d.next-d.pos) + maxLabel)
	if err == nil {
		d.damaged("its compressed data goes on after its end")
	} else if err != io.EOF && err != io.ErrUnexpectedEOF {
		d.failed(err)
	}
}

// keeping reports whether what is read now will be returned.
func (d *decoder) keeping() bool { return d.pass == keep && d.err == nil }

// count holds the file to its limits as it claims more numbers and cells.
func (d *decoder) count(numbers, cells int64) {
	if numbers > MaxNumbers-d.numberCount {
		d.beyond(MaxNumbers, "numbers in a file")
	}
	if cells > maxCells-d.cellCount {
		d.beyond(maxCells, "cells and fields in a file")
	}
	d.numberCount += numbers
	d.cellCount += cells
}
