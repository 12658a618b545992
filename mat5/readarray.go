package mat5

import (
	"bytes"
	"math"
	"slices"
)

// array reads the element whose tag was just read, which lies inside depth
// cells and structs.
func (d *decoder) array(kind dataType, size int64, depth int) *Array {
	switch {
	case kind != miMATRIX:
		d.damaged("an element of type %d stands where an array belongs", kind)
	case depth > maxDepth:
		d.pastLimit(maxDepth, "levels of nesting")
	case size == 0:
		return d.empty
	}
	a, outerEnd := &d.scratch[depth], d.end
	if d.pass == everything {
		a = new(Array)
	}
	d.end, d.next = d.pos+size, d.pos
	d.header(a, depth)
	nested := a.Class == Cell || a.Class == Struct
	switch {
	case a.Class.skipped():
	case !nested && !a.Sparse:
		d.dense(a, depth)
	case d.pass == outerHeaders:
		d.unread += size
		d.count(size/8, 0)
		if nested {
			d.countCells(a)
		}
	case nested:
		d.cells(a, depth)
	default:
		d.sparse(a)
	}
	// Octave gives a size 4 bytes too large to a text such as ['ab'; 'cd'], and
	// to each array around it. So these end where their last element does.
	if a.Class == Char && d.end == d.next+4 {
		d.oversized = true
	} else if a.Class != Char && !nested {
		d.next = padded(d.end)
	}
	d.end = outerEnd
	return a
}

// skipped reports whether the contents of c are private to MATLAB.
func (c Class) skipped() bool { return c == Object || c == Function || c == Opaque }

// header reads the flags, the dimensions and the names.
func (d *decoder) header(a *Array, depth int) {
	flags := d.short()
	if len(flags) != 8 {
		d.damaged("an array's flags take %d bytes, not 8", len(flags))
	}
	word := d.order.Uint32(flags)
	code := int(word & 0xff)
	if code == 0 || code >= len(classes) {
		d.damaged("there is no class %d", code)
	}
	*a = Array{Class: classes[code], Dims: a.Dims[:0], parts: a.parts[:0]}
	if a.Class == sparse {
		a.Class, a.Sparse = Double, true
	}
	if a.Class.Numeric() {
		a.Complex = word&complexFlag != 0
		if word&logicalFlag != 0 {
			a.Class = Logical
		}
	}
	if a.Class != Opaque {
		d.dims(a)
	}
	if name := d.short(); depth == 0 {
		d.name = cString(name)
	}
	if a.Class == Opaque {
		d.short() // the family of classes: "MCOS" or "java"
	}
	if a.Class == Opaque || a.Class == Object {
		a.ClassName = cString(d.short())
	}
	// Octave labels a sparse logical array as dense. It can be told by its first
	// element, which holds row numbers and is not the last.
	if a.Class == Logical && classes[code] == Uint8 && !a.Complex && d.next < d.end {
		kind, size, length := d.peekTag()
		a.Sparse = kind == miINT32 && padded(d.pos+length+size) < d.end
	}
}

func (d *decoder) dims(a *Array) {
	list := d.short()
	if len(list) == 0 || len(list)%4 != 0 {
		d.damaged("an array's dimensions take %d bytes", len(list))
	}
	for word := range slices.Chunk(list, 4) {
		dim := d.order.Uint32(word)
		if dim > math.MaxInt32 {
			d.damaged("an array has the dimension %d", int32(dim))
		}
		a.Dims = append(a.Dims, int(dim))
	}
	if len(a.Dims) == 1 {
		a.Dims = append(a.Dims, 1)
	}
}

// cString returns the text before the first zero.
func cString(b []byte) string {
	text, _, _ := bytes.Cut(b, []byte{0})
	return string(text)
}

// valueParts returns how many elements hold the values of a.
func (a *Array) valueParts() int {
	if a.Complex {
		return 2
	}
	return 1
}

// dense reads the values of a numeric array or a text.
func (d *decoder) dense(a *Array, depth int) {
	n := a.Len()
	total := int64(times(n, a.valueParts()))
	d.count(total, 0)
	if size := d.end - d.pos; size > 8*total+maxShort {
		d.damaged("a %s claims %d bytes", a.Describe(), size)
	}
	if depth == 0 && d.pass != everything && a.Class != Char {
		return // the next variable is found without reading on
	}
	for range a.valueParts() {
		kind, size := d.tag()
		width := int64(kind.width())
		fits := size == int64(n)*width || a.Class == Char && size <= 4*int64(n) // a character takes up to 4 bytes
		if !fits && width > 0 {
			d.damaged("%d numbers do not fill %s", size/width, a.Shape())
		}
		a.parts = append(a.parts, d.numbers(kind, size))
	}
}

// countCells returns how many arrays a cell array or a struct holds. It reads
// a struct's field names, which come before them.
func (d *decoder) countCells(a *Array) int {
	if a.Class == Cell {
		d.count(0, int64(a.Len()))
		return a.Len()
	}
	// The names come as one block, each padded to the same length.
	var length int64
	if word := d.short(); len(word) == 4 {
		length = int64(d.order.Uint32(word))
	}
	_, size := d.tag()
	if size > 0 && (length == 0 || size%length != 0) {
		d.damaged("%d bytes are no list of field names of %d bytes each", size, length)
	}
	fields := int(min(size/max(length, 1), maxCells+1))
	d.count(0, int64(times(max(a.Len(), 1), fields)))
	for len(a.Fields) < fields && d.pass == everything {
		a.Fields = append(a.Fields, cString(d.take(length)))
	}
	return times(a.Len(), fields)
}

// cells reads the arrays inside a cell array or a struct.
func (d *decoder) cells(a *Array, depth int) {
	for left := d.countCells(a); left > 0; left-- {
		kind, size := d.tag()
		if cell := d.array(kind, size, depth+1); d.pass == everything {
			a.Cells = append(a.Cells, cell)
		}
	}
}
