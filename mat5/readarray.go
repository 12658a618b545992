package mat5

import (
	"bytes"
	"math"
	"slices"
)

// array reads the element whose tag was just read, which lies inside depth
// cells and structs.
func (d *decoder) array(kind dataType, size int64, depth int) *Array {
	if kind != miMATRIX {
		d.damaged("an element of type %d stands where an array belongs", kind)
	}
	if depth > maxDepth {
		d.beyond(maxDepth, "levels of nesting")
	}
	if size == 0 || d.err != nil {
		return d.empty
	}
	a := &d.scratch[depth]
	if d.keeping() {
		a = new(Array)
	}
	outer := d.end
	d.end, d.next = d.pos+size, d.pos
	d.header(a, depth)
	nested := a.Class == Cell || a.Class == Struct
	switch {
	case d.err != nil, a.Class.skipped():
	case !nested && !a.Sparse:
		d.dense(a, depth)
	case d.pass == skim:
		d.unseen += size
		d.count(size/8, 0)
		if nested {
			d.countCells(a)
		}
	case nested:
		d.contents(a, depth)
	default:
		d.sparse(a)
	}
	// Octave claims 4 bytes too many for a text such as ['ab'; 'cd'] and for
	// what contains it, so those end where their last element does.
	if a.Class == Char && d.end == d.next+4 {
		d.excess += 4
	} else if a.Class != Char && !nested {
		d.next = padded(d.end)
	}
	d.end = outer
	return a
}

// skipped reports whether the contents of c are private to MATLAB.
func (c Class) skipped() bool { return c == Object || c == Function || c == Opaque }

// header reads the flags, the dimensions and the names.
func (d *decoder) header(a *Array, depth int) {
	flags := d.short()
	if len(flags) != 8 {
		d.damaged("an array's flags take %d bytes, not 8", len(flags))
		return
	}
	word := d.order.Uint32(flags)
	code := int(word & 0xff)
	if code == 0 || code >= len(classes) {
		d.damaged("there is no class %d", code)
		return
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
	// Octave labels a sparse logical array as dense. Its row numbers, with
	// more elements behind them, give it away.
	if a.Class == Logical && classes[code] == Uint8 && !a.Complex && d.indexAhead() {
		a.Sparse = true
	}
}

func (d *decoder) dims(a *Array) {
	list := d.short()
	if len(list) == 0 || len(list)%4 != 0 {
		d.damaged("an array's dimensions take %d bytes", len(list))
		return
	}
	for word := range slices.Chunk(list, 4) {
		dim := d.order.Uint32(word)
		if dim > math.MaxInt32 {
			d.damaged("an array has the dimension %d", int32(dim))
			return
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
	if size := d.end - d.pos; size > 8*total+maxLabel {
		d.damaged("a %s claims %d bytes", a.Describe(), size)
	}
	if depth == 0 && d.pass != keep && a.Class != Char {
		return
	}
	for range a.valueParts() {
		kind, size := d.tag()
		fits := size == int64(n)*int64(kind.width())
		if a.Class == Char { // a character takes up to four bytes
			fits = fits || size <= 4*int64(n)
		}
		if !fits && kind.width() > 0 {
			d.damaged("%d numbers do not fill %s", size/int64(kind.width()), a.Shape())
		}
		a.parts = append(a.parts, d.numbers(kind, size))
	}
}

// countCells reads the field names of a struct, and returns how many arrays
// follow them, or follow the name of a cell array.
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
	for len(a.Fields) < fields && d.keeping() {
		a.Fields = append(a.Fields, cString(d.take(length)))
	}
	return times(a.Len(), fields)
}

// contents reads the arrays inside a cell array or a struct.
func (d *decoder) contents(a *Array, depth int) {
	for left := d.countCells(a); left > 0 && d.err == nil; left-- {
		kind, size := d.tag()
		if cell := d.array(kind, size, depth+1); d.keeping() {
			a.Cells = append(a.Cells, cell)
		}
	}
}
