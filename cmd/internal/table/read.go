package table

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
)

// A Meaning gives the number that a word stands for, if any, and NaN for a gap.
type Meaning func(word string) (v float64, ok bool)

// Read reads all the cells. If header is set, the first row of Head names the columns.
func (f *File) Read(header bool, meaning Meaning) (*Table, error) {
	room := min(f.lines*int64(f.width), f.size+1)
	if room-2*int64(f.width) > mat5.MaxNumbers { // the header and an empty last line do not count
		return nil, ErrLimit
	}
	t := &Table{Columns: make([]Column, f.width), separator: f.Separator}
	above := f.Head[0].Line - 1 // the last line before the examples
	if header {
		t.Names, above = f.Head[0].Cells, f.Head[0].Line
		if err := checkText(strings.Join(t.Names, ",")); err != nil {
			return nil, fmt.Errorf("line %d %w", above, err)
		}
	}
	cells := make([]float64, 0, room)
	t.lines = make([]int, 0, int(room)/f.width)
	err := f.readRows(t, above, cells, meaning)

	// Numbers that came before their column's first text have lost their
	// spelling. Then the file is read again, with such columns known from the start.
	if err == nil && slices.ContainsFunc(t.Columns, Column.lostSpellings) {
		for j, c := range t.Columns {
			t.Columns[j] = Column{keepsText: c.keepsText}
		}
		t.lines = t.lines[:0]
		err = f.readRows(t, above, cells, meaning)
	}
	return t, err
}

func (c Column) lostSpellings() bool {
	kept := 0
	for _, v := range c.Values {
		kept += v.Count
	}
	return c.keepsText && kept < c.Filled
}

// readRows fills t from the lines after the one above, using the room in cells.
func (f *File) readRows(t *Table, above int, cells []float64, meaning Meaning) error {
	for r := f.rows(f.Separator); ; {
		row, err := r.next()
		switch {
		case err == io.EOF:
			t.Cells = matrix.FromSlice(len(t.lines), f.width, cells)
			return nil
		case err != nil:
			return err
		case row.Line <= above:
			continue
		case len(cells) > mat5.MaxNumbers-f.width:
			return ErrLimit
		}
		if row = f.aligned(row); !f.fits(row) {
			return f.misfit(row)
		}
		for j := range t.Columns {
			v := math.NaN()
			if j < len(row.Cells) {
				if v, err = t.parse(&t.Columns[j], row.Cells[j], meaning); err != nil {
					return fmt.Errorf("line %d %w", row.Line, err)
				}
			}
			cells = append(cells, v)
		}
		t.lines = append(t.lines, row.Line)
	}
}

// parse returns what the table holds for a text in column c: a number, NaN, or an index in c.Values.
func (t *Table) parse(c *Column, text string, meaning Meaning) (float64, error) {
	k := c.find(text)
	if k < 0 {
		v, mark := number(text)
		if mark == point || mark == comma {
			t.noteMark(c, mark, text)
		}
		if mark == notNumber {
			var known bool
			if v, known = meaning(text); !known {
				v = math.NaN() // a word
			} else if math.IsNaN(v) {
				return v, nil // a gap
			}
		} else if !c.keepsText && (mark != noMark || !IsCode(text)) {
			c.count(v)
			return v, nil
		}
		if err := checkText(text); err != nil {
			return 0, err
		}
		k = c.add(Value{Text: strings.Clone(text), Number: v})
	}
	c.Values[k].Count++
	c.count(c.Values[k].Number)
	return float64(k), nil
}

// find returns the index of a text in c.Values, or -1.
func (c *Column) find(text string) int {
	if c.index != nil {
		return c.index[text] - 1
	}
	for k := range c.Values {
		if c.Values[k].Text == text {
			return k
		}
	}
	return -1
}

// add appends a new value, and returns its index. A few values are quicker to
// search than a map, and far smaller in a table of many columns.
func (c *Column) add(v Value) int {
	c.Values, c.keepsText = append(c.Values, v), true
	if len(c.Values) == 8 {
		c.index = map[string]int{}
	}
	for k := len(c.index); c.index != nil && k < len(c.Values); k++ {
		c.index[c.Values[k].Text] = k + 1
	}
	return len(c.Values) - 1
}

// checkText returns an error unless text is sound. The error reads well after "line 3".
func checkText(text string) error {
	switch {
	case !utf8.ValidString(text):
		return errors.New("is not UTF-8 text; save the file as CSV in UTF-8")
	case strings.Contains(text, "\r"):
		return errors.New("holds a lone carriage return; save the file with one kind of line end")
	}
	return nil
}
