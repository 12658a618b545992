package mat5

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A Class is the kind of value that an array holds.
type Class string

// The classes, by MATLAB's names.
const (
	Double  Class = "double"
	Single  Class = "single"
	Int8    Class = "int8"
	Uint8   Class = "uint8"
	Int16   Class = "int16"
	Uint16  Class = "uint16"
	Int32   Class = "int32"
	Uint32  Class = "uint32"
	Int64   Class = "int64"
	Uint64  Class = "uint64"
	Logical Class = "logical"

	Char   Class = "char"
	Cell   Class = "cell"
	Struct Class = "struct"

	Object   Class = "object"
	Function Class = "function"
	Opaque   Class = "opaque" // a categorical, string, table, ...
)

// Numeric reports whether c holds numbers. Logical does: 0 and 1.
func (c Class) Numeric() bool {
	return slices.Contains([]Class{Double, Single, Int8, Uint8, Int16, Uint16, Int32, Uint32, Int64, Uint64, Logical}, c)
}

// An Array is a value of any class. Its elements count from 0, column by
// column: in an R×C array, row i of column j is element i + j·R.
type Array struct {
	Class     Class
	ClassName string // of an Object or Opaque, such as "categorical"
	Dims      []int  // two or more, but none for Opaque
	Complex   bool
	Sparse    bool

	// Cells holds the elements of a Cell. In a Struct, field f of element k
	// is Cells[k·len(Fields)+f].
	Cells  []*Array
	Fields []string

	// parts holds the values, and then any imaginary parts. In a sparse array
	// they follow two lists of indices, which sparse.go describes.
	parts []numbers
}

// Len returns the number of elements, or math.MaxInt if there are more.
func (a *Array) Len() int {
	n := 1
	for _, d := range a.Dims {
		n = times(n, d)
	}
	return n
}

// times returns a·b for two sizes, or math.MaxInt if that is less.
func times(a, b int) int {
	if b > 0 && a > math.MaxInt/b {
		return math.MaxInt
	}
	return a * b
}

// Shape returns the dimensions as text, such as "28×28×1000".
func (a *Array) Shape() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(a.Dims), "[]"), " ", "×")
}

// Describe returns the shape and the class, such as "3×4 sparse double".
func (a *Array) Describe() string {
	text := a.Shape()
	if a.Sparse {
		text += " sparse"
	}
	if a.Complex {
		text += " complex"
	}
	if a.ClassName != "" {
		return strings.TrimSpace(text + " " + a.ClassName + " object")
	}
	return strings.TrimSpace(text + " " + string(a.Class))
}

// isNot returns the error for an array that is not what the caller wants.
func (a *Array) isNot(wanted string) error {
	return fmt.Errorf("is a %s, not %s", a.Describe(), wanted)
}

// Members returns the fields of a 1×1 struct as variables, and nil for any
// other array.
func (a *Array) Members() File {
	if a.Class != Struct || a.Len() != 1 {
		return nil
	}
	members := make(File, len(a.Fields))
	for f, name := range a.Fields {
		members[f] = Var{name, a.Cells[f]}
	}
	return members
}
