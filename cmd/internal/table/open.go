package table

// How a file's first rows tell its separator, its width and its titles.

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/mat5"
)

// A File is a text table whose cells have not been read yet.
type File struct {
	Head      []Row // its first rows, below any titles; the very first has a cell for each column
	Titles    []Row // the rows above the table
	Separator rune  // a comma, a semicolon, a tab, or a space for any run of blanks

	text         io.ReaderAt
	size, lines  int64
	oldMac       bool // lines end in CR alone
	width, least int  // a row has width cells, but may lack empty ones after the first least
}

// The head is 50 rows, or as few as three if they are very long.
const headRows, headBytes = 50, 1 << 22

// ErrLimit refuses a file that holds too many numbers.
var ErrLimit = fmt.Errorf("it passes the limit of %d numbers in a file; use a part of it", mat5.MaxNumbers)

// Open finds where the table in text begins. If separator is 0, it finds that too.
func Open(text io.ReaderAt, separator rune) (*File, error) {
	f := &File{text: text}
	err := f.measure()
	if err != nil {
		return nil, err
	}
	candidates, best := "\t;, ", []int(nil)
	if separator != 0 {
		candidates = string(separator)
	}
	for _, separator := range candidates {
		head, failure := f.readHead(separator)
		if s := score(head, separator); slices.Compare(s, best) > 0 {
			best, f.Separator, f.Head, err = s, separator, head, failure
		}
	}
	if err != nil && err != io.EOF {
		return nil, err
	} else if len(f.Head) == 0 {
		return nil, errors.New("it holds no examples; give a row for each")
	}
	f.removeHashes()
	f.findWidth()
	f.findTitles()
	first := &f.Head[0]
	if !f.fits(*first) {
		return nil, f.misfit(*first)
	}
	first.Cells = append(first.Cells, make([]string, f.width)...)[:f.width]
	return f, nil
}

// measure counts the bytes and the lines, far faster than they can be parsed.
// So the table never has to grow, and a huge file is refused at once.
func (f *File) measure() error {
	var count [256]int64
	for buffer := make([]byte, 1<<16); ; {
		n, err := f.text.ReadAt(buffer, f.size)
		for _, c := range []byte("\x00\n\r\t;,") {
			count[c] += int64(bytes.Count(buffer[:n], []byte{c}))
		}
		f.size += int64(n)
		f.lines = 1 + max(count['\n'], count['\r'])
		f.oldMac = count['\n'] <= 1 && count['\r'] > count['\n']
		switch {
		case count[0] > 0:
			return errors.New("it is neither a MAT-file nor UTF-8 text; save it as CSV in UTF-8, or with save -v7")
		case f.lines-1+max(count['\t'], count[';'], count[',']) > mat5.MaxNumbers:
			return ErrLimit
		case err == io.EOF:
			return nil
		case err != nil:
			return err
		}
	}
}

// readHead returns the first rows, up to any error.
func (f *File) readHead(separator rune) (head []Row, err error) {
	r := f.rows(separator)
	for len(head) < 3 || len(head) < headRows && r.InputOffset() < headBytes {
		row, err := r.next()
		if err != nil {
			return head, err
		}
		head = append(head, Row{row.Line, slices.Clone(row.Cells)})
	}
	return head, nil
}

// score rates a separator by the numbers that it finds in the first rows, and
// then by how many of those rows it gives the same length.
func score(head []Row, separator rune) []int {
	width, alike := commonest(head, Row.length)
	if width < 2 && separator == ',' { // a single column is read as with commas
		return []int{0}
	} else if width < 2 {
		return []int{-1}
	}
	// Blanks count for least, because they also occur inside texts, and tabs for most.
	weight, numbers := map[rune]int{'\t': 4, ';': 3, ',': 3, ' ': 2}[separator], 0
	for _, row := range head {
		// Blanks find numbers in a text such as "10 to 20" too, so they must find mostly numbers.
		if n := row.Count(IsNumber); separator != ' ' || 2*n > len(row.Cells) {
			numbers += n
		}
	}
	return []int{weight * numbers, alike}
}

// commonest returns the width that most rows have, and how many do. In a tie, the later row's wins.
func commonest(rows []Row, widthOf func(Row) int) (width, count int) {
	counts := map[int]int{}
	for _, row := range rows {
		n := widthOf(row)
		if counts[n]++; counts[n] >= count {
			width, count = n, counts[n]
		}
	}
	return width, count
}

// removeHashes removes the "# " that NumPy and gnuplot put before the lines above the numbers.
func (f *File) removeHashes() {
	for k, row := range f.Head {
		if f.Separator == ' ' && len(row.Cells) > 1 && row.Cells[0] == "#" {
			f.Head[k].Cells = row.Cells[1:]
		}
		row.Cells[0] = strings.TrimPrefix(row.Cells[0], "# ")
		if row.hasNumber() {
			return
		}
	}
}

// findWidth takes the table's width from what most rows have.
func (f *File) findWidth() {
	width, alike := commonest(f.Head, Row.length)
	// Tabs that only line the columns up give rows of many lengths, but with one number of filled cells.
	if filled, n := commonest(f.Head, Row.filled); f.Separator == '\t' && n > alike {
		width = filled
	}
	f.width = width
	for k, row := range f.Head {
		f.Head[k] = f.aligned(row)
	}
	used, _ := commonest(f.Head, Row.used)
	f.least = min(used, width)
}

// findTitles moves the rows above the table from Head to Titles. The table
// begins at the first full row, or earlier if an example with gaps comes first.
func (f *File) findTitles() {
	top := max(0, slices.IndexFunc(f.Head, func(r Row) bool { return f.least <= r.used() && r.used() <= f.width }))
	isHeader := !f.Head[top].hasNumber() && f.Head[len(f.Head)-1].hasNumber()
	mayBeExample := func(r Row) bool { return r.hasNumber() || f.fits(r) && r.used() > 1 }
	if k := slices.IndexFunc(f.Head[:top], mayBeExample); k >= 0 && !isHeader {
		top = k
	}
	// R writes no name for the first column, which holds the rows' names.
	if top > 0 && !isHeader && f.width > 2 && len(f.Head[top-1].Cells) == f.width-1 && beginWithNames(f.Head[top:]) {
		top--
		f.Head[top].Cells = slices.Insert(f.Head[top].Cells, 0, "")
	}
	f.Titles, f.Head = f.Head[:top], f.Head[top:]
}

// beginWithNames reports whether the rows' first cells all differ, and are words
// or row numbers. Up to ten numbers may differ by chance, so those must count from 1.
func beginWithNames(rows []Row) bool {
	names := map[string]bool{}
	for i, r := range rows {
		if v, ok := Number(r.Cells[0]); !ok || v == float64(i+1) || !IsFraction(v) && len(rows) > 10 {
			names[r.Cells[0]] = true
		}
	}
	return len(names) == len(rows)
}

// aligned returns a row without the extra tabs that only line its cells up.
func (f *File) aligned(row Row) Row {
	if f.Separator == '\t' && row.used() > f.width && row.filled() == f.width {
		row.Cells = slices.DeleteFunc(row.Cells, isEmpty)
	}
	return row
}

// fits reports whether a row has as many cells as the table, but for empty ones at its end.
func (f *File) fits(row Row) bool { return len(row.Cells) >= f.least && row.used() <= f.width }

func (f *File) misfit(row Row) error {
	return fmt.Errorf("line %d has %d cells, but the table has %d columns; mend or delete the line, and put quotes around any cell that holds %q, or name another separator with -sep",
		row.Line, len(row.Cells), f.width, f.Separator)
}
