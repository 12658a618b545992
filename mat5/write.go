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
	for _, v := range f {
		if !identifier.MatchString(v.Name) {
			return fmt.Errorf("%q is no name for a variable; use a letter and then up to 62 letters, digits or underscores", v.Name)
		}
		if _, err := measure(v.Array, v.Name, 0); err != nil {
			return fmt.Errorf("variable %q %w", v.Name, err)
		}
	}
	out := bufio.NewWriter(w) // keeps its first error for Flush
	fmt.Fprintf(out, "%-*s", versionAt, "MATLAB 5.0 MAT-file, written by backprop")
	out.Write(append(binary.LittleEndian.AppendUint16(nil, version5), "IM"...))
	for _, v := range f {
		if !compress {
			writeArray(out, v.Array, v.Name)
			continue
		}
		var packed bytes.Buffer // because its size must be written first
		deflater := zlib.NewWriter(&packed)
		writeArray(deflater, v.Array, v.Name)
		deflater.Close()
		writeTag(out, miCOMPRESSED, int64(packed.Len()))
		packed.WriteTo(out)
	}
	return out.Flush()
}

// measure returns the size in bytes of a, which lies inside depth cells, or
// the reason why it cannot be written.
func measure(a *Array, name string, depth int) (size int64, err error) {
	switch {
	case a == nil || len(a.Dims) < 2 && a.Class != Opaque:
		return 0, UnsupportedError("lacks a value or its dimensions")
	case depth > maxDepth:
		return 0, UnsupportedError(fmt.Sprintf("passes the limit of %d levels of nesting", maxDepth))
	case a.Class == Cell && len(a.Cells) == a.Len():
	case a.Class == Char && len(a.parts) == 1:
	case a.Class.Numeric() && !a.Sparse && len(a.parts) == a.valueParts() && a.parts[0].len == a.Len():
	default:
		return 0, UnsupportedError(fmt.Sprintf("holds a %s; only dense numbers, texts and cells that fill their dimensions can be written", a.Describe()))
	}
	size = 16 + 8 + padded(4*int64(len(a.Dims))) + 8 + padded(int64(len(name))) // flags, dimensions, name
	for _, part := range a.parts {
		size += 8 + padded(part.size())
	}
	for _, cell := range a.Cells {
		inner, err := measure(cell, "", depth+1)
		if err != nil {
			return 0, err
		}
		size += 8 + inner
	}
	if size > math.MaxInt32 {
		return 0, UnsupportedError("passes the format's limit of 2 GiB; save it in parts")
	}
	return size, nil
}

// writeArray writes an array that measure has accepted. It leaves errors to w.
func writeArray(w io.Writer, a *Array, name string) {
	flags := slices.Index(classes[:], a.Class)
	if a.Class == Logical {
		flags = slices.Index(classes[:], Uint8) | logicalFlag
	}
	if a.Complex {
		flags |= complexFlag
	}
	size, _ := measure(a, name, 0)
	writeTag(w, miMATRIX, size)
	header := []numbers{integers(miUINT32, []int{flags, 0}), integers(miINT32, a.Dims), integers(miINT8, []byte(name))}
	for _, e := range append(header, a.parts...) {
		writeTag(w, e.kind, e.size())
		for _, chunk := range e.chunks {
			w.Write(chunk)
		}
		w.Write(make([]byte, padded(e.size())-e.size()))
	}
	for _, cell := range a.Cells {
		writeArray(w, cell, "")
	}
}

func writeTag(w io.Writer, kind dataType, size int64) {
	w.Write(binary.LittleEndian.AppendUint64(nil, uint64(size)<<32|uint64(kind)))
}
