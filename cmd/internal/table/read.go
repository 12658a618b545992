package table

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
)

// Read reads all the cells. If header is set, the first row of Head names the
// columns. For a cell that is no plain number, meaning gives the number that it
// stands for, if any, with NaN for a gap.
func (f *File) Read(header bool, meaning func(cell string) (float64, bool)) (*Table, error) {
	room := min(f.lines*int64(f.width), f.size+1)
	if room-2*int64(f.width) > mat5.MaxNumbers {
		return nil, errLimit
	}
	t := &Table{separator: f.separator, columns: make([]column, f.width)}
	first := f.Head[0].Line
	if header {
		t.Names = f.Head[0].Cells
		for _, name := range t.Names {
			if err := checkText(name); err != nil {
				return nil, fmt.Errorf("line %d %w", first, err)
			}
		}
		first = math.MaxInt
		if len(f.Head) > 1 {
			first = f.Head[1].Line
		}
	}

	// A column that turns out to hold text after some numbers needs those as they
	// were typed, so the file is read once more with that known from the start.
	cells := make([]float64, 0, room)
	for again := true; again; {
		var err error
		if cells, err = f.readCells(t, first, cells[:0], meaning); err != nil {
			return nil, err
		}
		if again = slices.ContainsFunc(t.columns, func(c column) bool { return c.late }); again {
			for j, c := range t.columns {
				t.columns[j] = column{spelt: c.spelt}
			}
		}
	}
	t.Cells = matrix.FromSlice(len(t.lines), f.width, cells)
	return t, nil
}

// readCells appends the cells from line first on.
func (f *File) readCells(t *Table, first int, cells []float64, meaning func(string) (float64, bool)) ([]float64, error) {
	t.lines = make([]int, 0, cap(cells)/f.width)
	for r := f.rows(f.separator); ; {
		row, err := r.next()
		switch {
		case err == io.EOF:
			return cells, nil
		case err != nil:
			return nil, err
		case row.Line < first:
			continue
		case len(cells) > mat5.MaxNumbers-f.width:
			return nil, errLimit
		}
		if row = f.aligned(row); !f.fits(row) {
			return nil, f.misfit(row)
		}
		for j := range t.columns {
			v := math.NaN()
			if j < len(row.Cells) {
				if v, err = t.columns[j].parse(len(t.lines), row.Cells[j], meaning); err != nil {
					return nil, fmt.Errorf("line %d %w", row.Line, err)
				}
			}
			cells = append(cells, v)
		}
		t.lines = append(t.lines, row.Line)
	}
}

// parse returns what the table holds for a cell in the given row.
func (c *column) parse(row int, text string, meaning func(string) (float64, bool)) (float64, error) {
	k, found := c.find(text)
	if !found {
		v, mark := number(text)
		if mark == point || mark == comma {
			c.see(mark, row, text)
		}
		if mark != notNumber && !c.spelt && (mark != noMark || !IsCode(text)) {
			c.number = true
			return v, nil
		}
		if mark == notNumber {
			var ok bool
			if v, ok = meaning(text); !ok {
				v = math.NaN()
			} else if math.IsNaN(v) {
				return v, nil
			}
		}
		if err := checkText(text); err != nil {
			return 0, err
		}
		c.spelt, c.late = true, c.number
		k = c.add(Value{Text: strings.Clone(text), Number: v})
	}
	c.values[k].Count++
	return float64(k), nil
}

// find returns the index of a text in c.values.
func (c *column) find(text string) (k int, found bool) {
	if c.index != nil {
		k, found = c.index[text]
		return k, found
	}
	for k := range c.values {
		if c.values[k].Text == text {
			return k, true
		}
	}
	return 0, false
}

// add appends a new value, and returns its index.
func (c *column) add(v Value) int {
	if c.values = append(c.values, v); len(c.values) == 8 {
		c.index = map[string]int{}
	}
	for k := len(c.index); c.index != nil && k < len(c.values); k++ {
		c.index[c.values[k].Text] = k
	}
	return len(c.values) - 1
}

func (f *File) misfit(row Row) error {
	return fmt.Errorf("line %d has %d cells, but the table has %d columns; mend or delete the line, and put quotes around any cell that holds %q",
		row.Line, len(row.Cells), f.width, f.separator)
}
