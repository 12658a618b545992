package mat5

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
)

// Write writes f as a MAT-file, like "save -v7" if compress is set and like
// "save -v6" if not. It writes dense numbers, texts and cell arrays. The same
// variables always give the same bytes.
func Write(w io.Writer, f File, compress bool) error {
	identifier := regexp.MustCompile(`^[A-Za-z]\w{0,62}$`)
	elements := make([]element, len(f))
	for i, v := range f {
		if !identifier.MatchString(v.Name) {
			return fmt.Errorf("%q is no name for a variable; use a letter and then up to 62 letters, digits or underscores", v.Name)
		}
		var err error
		if elements[i], err = encode(v.Array, v.Name, 0); err != nil {
			return fmt.Errorf("variable %q %w", v.Name, err)
		}
	}
	out := bufio.NewWriter(w) // keeps its first error for Flush
	fmt.Fprintf(out, "%-*s", versionAt, "MATLAB 5.0 MAT-file, written by backprop")
	out.Write(binary.LittleEndian.AppendUint16(nil, version5))
	out.WriteString("IM")
	for _, e := range elements {
		if compress {
			e = e.compressed()
		}
		e.writeTo(out)
	}
	return out.Flush()
}

// An element is ready to be written. It holds bytes or other elements.
type element struct {
	kind   dataType
	size   int64
	chunks [][]byte
	inner  []element
}

func bytesElement(kind dataType, b []byte) element {
	return element{kind: kind, size: int64(len(b)), chunks: [][]byte{b}}
}

// words returns the values as 32-bit integers.
func words(values ...int) []byte {
	var b []byte
	for _, v := range values {
		b = binary.LittleEndian.AppendUint32(b, uint32(v))
	}
	return b
}

// encode returns the element for a, which lies inside depth cells and structs.
func encode(a *Array, name string, depth int) (element, error) {
	if err := writable(a, depth); err != nil {
		return element{}, err
	}
	flags := slices.Index(classes[:], a.Class)
	if a.Class == Logical {
		flags = slices.Index(classes[:], Uint8) | logicalFlag
	}
	if a.Complex {
		flags |= complexFlag
	}
	e := element{kind: miMATRIX, inner: []element{
		bytesElement(miUINT32, words(flags, 0)),
		bytesElement(miINT32, words(a.Dims...)),
		bytesElement(miINT8, []byte(name)),
	}}
	for _, part := range a.parts {
		e.inner = append(e.inner, element{kind: part.kind, size: int64(part.len) * int64(part.kind.width()), chunks: part.chunks})
	}
	for _, cell := range a.Cells {
		inner, err := encode(cell, "", depth+1)
		if err != nil {
			return element{}, err
		}
		e.inner = append(e.inner, inner)
	}
	for _, inner := range e.inner {
		e.size += 8 + padded(inner.size)
	}
	if e.size > math.MaxInt32 {
		return element{}, UnsupportedError("passes the format's limit of 2 GiB; save it in parts")
	}
	return e, nil
}

// writable returns an error unless Write can express a.
func writable(a *Array, depth int) error {
	switch {
	case a == nil || len(a.Dims) < 2 && a.Class != Opaque:
		return UnsupportedError("lacks a value or its dimensions")
	case depth > maxDepth:
		return UnsupportedError(fmt.Sprintf("passes the limit of %d levels of nesting", maxDepth))
	case a.Class == Cell && len(a.Cells) == a.Len():
	case a.Class == Char && len(a.parts) == 1:
	case a.Class.Numeric() && !a.Sparse && len(a.parts) == a.valueParts() && a.parts[0].len == a.Len():
	default:
		return UnsupportedError(fmt.Sprintf("holds a %s; only dense numbers, texts and cells that fill their dimensions can be written", a.Describe()))
	}
	return nil
}

// writeTo leaves errors to w, which remembers them or has none.
func (e element) writeTo(w io.Writer) {
	w.Write(words(int(e.kind), int(e.size)))
	for _, chunk := range e.chunks {
		w.Write(chunk)
	}
	for _, inner := range e.inner {
		inner.writeTo(w)
		w.Write(make([]byte, padded(inner.size)-inner.size))
	}
}

func (e element) compressed() element {
	var packed bytes.Buffer
	deflater := zlib.NewWriter(&packed)
	e.writeTo(deflater)
	deflater.Close()
	return bytesElement(miCOMPRESSED, packed.Bytes())
}
