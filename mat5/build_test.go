package mat5

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// A builder puts files together byte by byte, from the specification's
// numbers, to reach what no program at hand writes.
type builder struct{ binary.ByteOrder }

var little, big = builder{binary.LittleEndian}, builder{binary.BigEndian}

// The specification's numbers for classes.
const (
	mxCELL   = 1
	mxSTRUCT = 2
	mxCHAR   = 4
	mxSPARSE = 5
	mxDOUBLE = 6
	mxUINT8  = 9
	mxFUNC   = 16
	mxOPAQUE = 17
)

func (b builder) file(variables ...[]byte) []byte {
	head := fmt.Appendf(nil, "%-124s", "MATLAB 5.0 MAT-file")
	return slices.Concat(head, b.encode([]uint16{0x0100, 'M'<<8 | 'I'}), slices.Concat(variables...))
}

// encode takes a slice of numbers of any fixed size.
func (b builder) encode(values any) []byte {
	data, err := binary.Append(nil, b.ByteOrder, values)
	if err != nil {
		panic(err)
	}
	return data
}

func (b builder) tag(kind dataType, size uint32) []byte {
	return b.encode([]uint32{uint32(kind), size})
}

func (b builder) element(kind dataType, values any) []byte {
	data := b.encode(values)
	if n := len(data); 0 < n && n <= 4 {
		return slices.Concat(b.encode([]uint32{uint32(n)<<16 | uint32(kind)}), data, make([]byte, 4-n))
	}
	return slices.Concat(b.tag(kind, uint32(len(data))), data, make([]byte, -len(data)&7))
}

func (b builder) name(s string) []byte { return b.element(1, []byte(s)) }

func (b builder) array(flags uint32, name string, dims []int32, rest ...[]byte) []byte {
	return b.element(14, slices.Concat(b.element(6, []uint32{flags, 0}), b.element(5, dims), b.name(name), slices.Concat(rest...)))
}

func (b builder) scalar(name string, v float64) []byte {
	return b.array(mxDOUBLE, name, []int32{1, 1}, b.element(9, []float64{v}))
}

// claim returns array with another size in its tag.
func (b builder) claim(size uint32, array []byte) []byte {
	return slices.Concat(b.tag(14, size), array[8:])
}

func deflate(data []byte) []byte {
	var packed bytes.Buffer
	w, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	w.Write(data)
	w.Close()
	return packed.Bytes()
}

func (b builder) stream(packed []byte) []byte {
	return slices.Concat(b.tag(15, uint32(len(packed))), packed)
}

func (b builder) compressed(array []byte) []byte { return b.stream(deflate(array)) }

func load(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func fixture(t testing.TB, name string) []byte { return load(t, "../testdata/mat/"+name+".mat") }

func parse(t testing.TB, data []byte) File {
	t.Helper()
	file, err := Read(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func find(t testing.TB, file File, path string) *Array {
	t.Helper()
	a, ok := file.Find(path)
	if !ok {
		t.Fatalf("no variable %s", path)
	}
	return a
}

// refused checks that data gives an error of type E that has all the words.
func refused[E error](t *testing.T, data []byte, words ...string) {
	t.Helper()
	_, err := Read(bytes.NewReader(data))
	if !errors.As(err, new(E)) {
		t.Fatalf("error %v, want a %T", err, *new(E))
	}
	for _, word := range words {
		if word == "" || !strings.Contains(err.Error(), word) {
			t.Errorf("error %q lacks %q", err, word)
		}
	}
}

// spell returns everything in a as one line.
func spell(a *Array) string {
	text := a.Describe()
	if re, im, err := a.Parts(); err == nil {
		text += fmt.Sprintf(" %s + %si", re.First(99), im.First(99))
	}
	if a.Real() {
		text += fmt.Sprintf(" %s", a.First(99))
	}
	if a.Class == Char {
		rows, err := a.Strings()
		if text += fmt.Sprintf(" %q", rows); err != nil {
			text += " " + err.Error()
		}
	}
	if a.Class == Struct {
		text += fmt.Sprintf(" %s", a.Fields)
	}
	for _, cell := range a.Cells {
		text += " {" + spell(cell) + "}"
	}
	return text
}

func spellAll(file File) []string {
	var lines []string
	for _, v := range file {
		lines = append(lines, v.Name+": "+spell(v.Array))
	}
	return lines
}

func holds(t *testing.T, file File, want ...string) {
	t.Helper()
	if got := spellAll(file); !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
