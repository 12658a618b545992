package mat5

import (
	"bytes"
	"fmt"
	"math/bits"
	"runtime"
	"slices"
	"testing"
)

// allocated returns the bytes that f asks for, garbage included.
func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func nest(depth int) []byte {
	array := little.scalar("", 1)
	for range depth {
		array = little.array(mxCELL, "v", []int32{1, 1}, array)
	}
	return array
}

func TestLimitsAreTheDocumentedOnes(t *testing.T) {
	if want := map[int]int{32: 1 << 26, 64: 1 << 28}[bits.UintSize]; MaxNumbers != want {
		t.Errorf("MaxNumbers is %d, want %d", MaxNumbers, want)
	}
	parse(t, little.file(nest(64)))
}

// Where a file here lacks the body that its header announces, only a reader
// that adds up the headers first names the limit and not the damage.
func TestLimitsAreMetBeforeMemoryIsSpent(t *testing.T) {
	b := little
	numbers, cells := fmt.Sprint(MaxNumbers, " numbers"), "4194304 cells"
	half := b.array(mxUINT8, "v", []int32{MaxNumbers/2 + 1, 1})
	const megabytes = 4 << 20
	someBytes := b.array(mxUINT8, "", []int32{megabytes, 1}, b.element(2, make([]byte, megabytes)))
	someCells := b.array(mxCELL, "", []int32{1 << 16, 1}, bytes.Repeat(b.scalar("", 1), 1<<16))
	pair := func(first, second []byte) []byte {
		return b.compressed(b.claim(MaxNumbers+8, b.array(mxCELL, "v", []int32{2, 1}, first, second)))
	}
	for _, c := range []struct {
		name, limit string
		variables   []byte
	}{
		{"terabytes", numbers, b.array(mxDOUBLE, "v", []int32{1 << 20, 1 << 20})},
		{"a product that overflows", numbers, b.array(mxDOUBLE, "v", []int32{1 << 16, 1 << 16, 1 << 16, 1 << 16})},
		{"imaginary parts", numbers, b.array(mxDOUBLE|0x800, "v", []int32{MaxNumbers/2 + 1, 1})},
		{"two variables", numbers, slices.Concat(b.compressed(half), b.compressed(half))},
		{"bytes of a cell array", numbers, b.compressed(b.claim(8*MaxNumbers+8, nest(1)))},
		{"numbers in two cells", numbers, pair(someBytes, b.array(mxUINT8, "", []int32{MaxNumbers - 9, 1}))},
		{"cells", cells, b.array(mxCELL, "v", []int32{1 << 11, 1<<11 + 1})},
		{"cells in two cells", cells, pair(someCells, b.array(mxCELL, "", []int32{1<<22 - 9, 1}))},
		{"fields", cells, b.array(mxSTRUCT, "v", []int32{1<<21 + 1, 1}, b.element(5, []int32{1}), b.name("ab"))},
		{"nesting", "64 levels", b.compressed(nest(65))},
	} {
		t.Run(c.name, func(t *testing.T) {
			data := b.file(c.variables)
			if n := allocated(func() { refused[UnsupportedError](t, data, "limit of "+c.limit) }); n > 1<<20 {
				t.Errorf("allocated %d bytes", n)
			}
		})
	}
}

func TestMemoryFollowsTheBytesThatArrive(t *testing.T) {
	b := little
	const n = MaxNumbers / 2
	for _, array := range [][]byte{
		b.claim(8*n+64, b.array(mxDOUBLE, "v", []int32{n, 1}, b.tag(9, 8*n))),
		b.claim(n, b.array(mxCELL, "v", []int32{1 << 21, 1})),
	} {
		data := b.file(b.compressed(array))
		if n := allocated(func() { refused[FormatError](t, data, "cut short") }); n > 1<<20 {
			t.Errorf("allocated %d bytes", n)
		}
	}
}

func TestLoadingTakesTwiceTheMatrix(t *testing.T) {
	b := little
	const size = 8 * 1000 * 500
	array := b.array(mxDOUBLE, "X", []int32{1000, 500}, b.element(9, make([]byte, size)))
	for _, data := range [][]byte{b.file(array), b.file(b.compressed(array))} {
		var err error
		if n := allocated(func() { _, err = parse(t, data)[0].Matrix() }); err != nil || n > 2.1*size {
			t.Errorf("allocated %d bytes for a matrix of %d, error %v", n, size, err)
		}
	}
}

func TestSmallVariablesShareTheirBuffers(t *testing.T) {
	const count = 1000
	data := little.file(bytes.Repeat(little.compressed(little.scalar("v", 1)), count))
	var file File
	if n := allocated(func() { file = parse(t, data) }); len(file) != count || n > count<<10 {
		t.Errorf("allocated %d bytes for %d variables", n, len(file))
	}
}
