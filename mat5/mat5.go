// Package mat5 reads and writes MAT-files of version 5: what "save -v6" and
// "save -v7" write in MATLAB and Octave, and scipy.io.savemat in Python.
//
// Such a file is a header of 128 bytes and then one element for each
// variable. An element is a tag, which gives a type and a size, and then that
// many bytes. A variable's element, which may be compressed with zlib, holds
// further elements:
//
//	numbers, text:  flags, dimensions, name, values [, imaginary parts]
//	sparse:         flags, dimensions, name, rows, column starts, values [, imaginary parts]
//	cell array:     flags, dimensions, name, one array for each cell
//	struct:         flags, dimensions, name, field names, one array for each field
//
// Values run column by column. A file often stores them in a smaller type than
// their class, such as bytes for doubles that are small whole numbers.
// Objects and function handles are listed, but their contents are skipped.
package mat5

import (
	"errors"
	"math/bits"
	"slices"
	"strings"
)

// MaxNumbers is the most numbers that a file or a dense matrix may hold:
// 2²⁸, or 2²⁶ where int has 32 bits.
const MaxNumbers = 1 << (24 + bits.UintSize/16)

const (
	maxCells = 1 << 22 // cells and fields in a file
	maxDepth = 64      // cells and structs around an array
	maxShort = 1 << 10 // bytes in a name or a list of dimensions
)

// ErrNotMAT reports input that is no MAT-file of any kind, not even a damaged
// one. The caller may want to try another format.
var ErrNotMAT = errors.New("not a MAT-file")

// A FormatError reports a damaged MAT-file.
type FormatError string

func (e FormatError) Error() string {
	return "damaged MAT-file: " + string(e) + "; copy or save it again"
}

// An UnsupportedError reports a related format that this package does not
// read, or a file beyond its limits. It says what to do about it.
type UnsupportedError string

func (e UnsupportedError) Error() string { return string(e) }

// A File is the variables of a MAT-file, in order.
type File []Var

// A Var is an array with a name.
type Var struct {
	Name string
	*Array
}

// Find returns the named variable. A dotted path, such as "train.X", enters a
// 1×1 struct. Of two variables with one name the later counts, as in MATLAB.
func (f File) Find(path string) (*Array, bool) {
	for _, v := range slices.Backward(f) {
		if v.Name == path {
			return v.Array, true
		}
		if rest, ok := strings.CutPrefix(path, v.Name+"."); ok {
			return v.Members().Find(rest)
		}
	}
	return nil, false
}
