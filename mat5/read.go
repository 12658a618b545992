package mat5

import (
	"bufio"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"io"
	"math"
)

// Read returns the variables of the MAT-file that r holds from its start.
//
// A file may hold MaxNumbers numbers, and 2²² cells and fields nested 64
// deep. A cell array, struct or sparse array counts as at least one number for
// every 8 bytes. Past a limit the error is an UnsupportedError.
func Read(r io.ReadSeeker) (File, error) {
	d := &decoder{source: r, file: bufio.NewReader(nil), packed: bufio.NewReader(nil), unpacked: bufio.NewReader(nil)}
	d.empty = newArray(Double, miDOUBLE, 0, 0, nil)

	// A few compressed megabytes can hold gigabytes, so the limits are checked
	// on the headers before any number is kept. The outer headers are enough,
	// unless what they enclose could pass a limit (a number takes at least 1
	// byte and a cell 8), or a wrong size from Octave has led that pass astray.
	_, err := d.read(outerHeaders)
	couldPass := d.numberCount+d.unread > MaxNumbers || d.cellCount+d.unread/8 > maxCells
	if err == nil && couldPass || errors.As(err, new(FormatError)) {
		_, err = d.read(allHeaders)
	}
	if err != nil {
		return nil, err
	}
	return d.read(everything)
}

// A pass says how much of the file is read on one way through it.
type pass int

const (
	outerHeaders pass = iota // the class, dimensions and name of each variable
	allHeaders               // those of the arrays inside it too
	everything
)

type decoder struct {
	source io.ReadSeeker
	order  binary.ByteOrder
	empty  *Array // stands for every [] that is written as a bare tag

	// One set of buffers serves all the variables. in is either file or unpacked:
	// source → file → packed → inflater → unpacked.
	file, packed, unpacked, in *bufio.Reader
	inflater                   io.Reader

	pass                   pass
	numberCount, cellCount int64               // met in this pass
	unread                 int64               // bytes of the arrays that outerHeaders did not enter
	scratch                [maxDepth + 1]Array // reused by the passes that return nothing

	name           string // of the current variable
	start          int64  // its offset in source
	pos, next, end int64  // offsets within it: the next byte, the next tag, the current array's end
	oversized      bool   // its size is too large, as Octave writes it around a small text
}

// read makes one pass through the file. Only the last returns the variables.
func (d *decoder) read(p pass) (file File, err error) {
	defer func() {
		if r := recover(); r != nil {
			f, ok := r.(failure)
			if !ok {
				panic(r)
			}
			file, err = nil, f.error
		}
	}()
	d.pass, d.numberCount, d.cellCount = p, 0, 0
	fileSize, err := d.source.Seek(0, io.SeekEnd)
	d.check(err)
	d.seek(0)
	head := d.peek(int(min(fileSize, headerSize)))
	d.order, err = identify(head)
	d.check(err)
	subsystem := int64(d.order.Uint64(head[subsystemAt:]))

	for offset := int64(headerSize); offset < fileSize; {
		d.seek(offset)
		kind, size := d.tag()
		offset += d.pos + size // variables are not padded
		if d.start != subsystem {
			if a := d.variable(kind, size); p == everything {
				file = append(file, Var{d.name, a})
			}
		}
		if d.oversized && kind != miCOMPRESSED {
			offset = d.start + d.next
		}
		if offset > fileSize {
			d.damaged("it is cut short by %d bytes", offset-fileSize)
		}
	}
	return file, nil
}

// seek gets ready to read a variable at offset.
func (d *decoder) seek(offset int64) {
	_, err := d.source.Seek(offset, io.SeekStart)
	d.check(err)
	d.file.Reset(d.source)
	d.in, d.name, d.start = d.file, "", offset
	d.pos, d.next, d.end, d.oversized = 0, 0, math.MaxInt64, false
}

// variable reads the element whose tag was just read.
func (d *decoder) variable(kind dataType, size int64) *Array {
	if kind != miCOMPRESSED {
		return d.array(kind, size, 0)
	}
	d.inflate(size)
	kind, size = d.tag()
	a := d.array(kind, size, 0)
	if d.pass == everything && !a.Class.skipped() {
		// zlib tests its checksum at the end of the stream. Some programs
		// write none, so a stream may also end early.
		if _, err := d.in.Discard(int(d.next-d.pos) + maxShort); err == nil {
			d.damaged("its compressed data goes on after its end")
		} else if err != io.EOF && err != io.ErrUnexpectedEOF {
			d.check(err)
		}
	}
	return a
}

// inflate goes on reading from the zlib stream in the next size bytes.
func (d *decoder) inflate(size int64) {
	d.packed.Reset(io.LimitReader(d.file, size))
	var err error
	if used, ok := d.inflater.(zlib.Resetter); ok {
		err = used.Reset(d.packed, nil)
	} else {
		d.inflater, err = zlib.NewReader(d.packed)
	}
	d.check(err)
	d.unpacked.Reset(d.inflater)
	d.in, d.pos, d.next = d.unpacked, 0, 0
}

// count adds the numbers and cells that a header announces, up to the limits.
func (d *decoder) count(numbers, cells int64) {
	if numbers > MaxNumbers-d.numberCount {
		d.pastLimit(MaxNumbers, "numbers in a file")
	}
	if cells > maxCells-d.cellCount {
		d.pastLimit(maxCells, "cells and fields in a file")
	}
	d.numberCount += numbers
	d.cellCount += cells
}
