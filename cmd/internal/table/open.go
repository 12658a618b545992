package table

// How a file's first rows tell its separator, its width and its titles.

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/mat5"
)

// A File is a text table whose cells have not been read yet.
type File struct {
	Head   []Row // its first rows, below any titles; the very first has a cell for each column
	Titles []Row // the rows above the table

	text         io.ReaderAt
	size, lines  int64
	oldMac       bool // lines end in CR alone
	separator    rune
	width, least int // a row has width cells, but may lack empty ones after the first least
}

// The head is 50 rows, or as few as three if they are very long.
const headRows, headBytes = 50, 1 << 22

var errLimit = fmt.Errorf("it passes the limit of %d numbers in a file; use a part of it", mat5.MaxNumbers)

// Open finds where the table in text begins. The separator is a comma, a
// semicolon, a tab, a space for any run of blanks, or 0 for the one that fits best.
func Open(text io.ReaderAt, separator rune) (*File, error) {
	f := &File{text: text}
	if err := f.measure(); err != nil {
		return nil, err
	}
	if err := f.readHead(separator); err != nil {
		return nil, err
	}
	if len(f.Head) == 0 {
		return nil, errors.New("it holds no examples; give a row for each")
	}
	f.findTop()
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
	const counted = "\n\r\t;,"
	var counts [len(counted)]int64
	for buffer := make([]byte, 1<<16); ; {
		n, err := f.text.ReadAt(buffer, f.size)
		if bytes.IndexByte(buffer[:n], 0) >= 0 {
			return errors.New("it is neither a MAT-file nor UTF-8 text; save it as CSV in UTF-8, or with save -v7")
		}
		for k := range counts {
			counts[k] += int64(bytes.Count(buffer[:n], []byte{counted[k]}))
		}
		f.size, f.lines, f.oldMac = f.size+int64(n), 1+max(counts[0], counts[1]), counts[0] <= 1 && counts[1] > counts[0]
		switch {
		case f.lines-1+slices.Max(counts[2:]) > mat5.MaxNumbers:
			return errLimit
		case err == io.EOF:
			return nil
		case err != nil:
			return err
		}
	}
}

// readHead reads the first rows with the separator that finds the most numbers
// in them. Blanks count for least, because they also stand inside texts, and
// tabs for most, because they never do. In a tie, the one that splits the most rows alike wins.
func (f *File) readHead(only rune) (err error) {
	best := [2]int{-1}
	for _, candidate := range []struct {
		separator rune
		weight    int
	}{{'\t', 4}, {';', 3}, {',', 3}, {' ', 2}} {
		if only != 0 && only != candidate.separator {
			continue
		}
		var rows []Row
		var failure error
		var score [2]int
		for r := f.rows(candidate.separator); failure == nil && len(rows) < headRows && (r.InputOffset() < headBytes || len(rows) < 3); {
			var row Row
			if row, failure = r.next(); failure == nil {
				rows = append(rows, Row{row.Line, slices.Clone(row.Cells)})
				score[0] += candidate.weight * row.count(IsNumber)
			}
		}
		if width, alike := commonest(rows, func(r Row) int { return len(r.Cells) }); width > 1 {
			score[1] = alike
		} else if candidate.separator != ',' && only == 0 {
			continue // a single column is read as with commas
		}
		if slices.Compare(score[:], best[:]) > 0 {
			best, f.separator, f.Head, err = score, candidate.separator, rows, failure
		}
	}
	if err == io.EOF {
		return nil
	}
	return err
}

// commonest returns the width that most rows have, and how many do. Of two
// widths it takes the later row's.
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

// findTop sets the table's width, and moves the rows above it from Head to Titles.
func (f *File) findTop() {
	for k := range f.Head {
		f.Head[k].Cells = withoutHash(f.Head[k].Cells, f.separator)
		if f.Head[k].count(IsNumber) > 0 {
			break
		}
	}
	width, alike := commonest(f.Head, func(r Row) int { return len(r.Cells) })
	// Tabs that only line the columns up give rows of many lengths, but with one number of filled cells.
	if filled, n := commonest(f.Head, func(r Row) int { return len(r.Cells) - r.count(isEmpty) }); f.separator == '\t' && n > alike {
		width = filled
	}
	f.width = width
	for k, row := range f.Head {
		f.Head[k] = f.aligned(row)
	}
	f.least, _ = commonest(f.Head, Row.used)
	f.least = min(f.least, width)

	// The table begins no later than the first full row. If that is all words, it is
	// a header. A row above it is a title, unless it may be an example with gaps.
	full := slices.IndexFunc(f.Head, func(r Row) bool { return f.least <= r.used() && r.used() <= width })
	top := 0
	for ; top < full; top++ {
		row := f.Head[top]
		aboveHeader := f.Head[full].count(IsNumber) == 0 && f.Head[len(f.Head)-1].count(IsNumber) > 0
		if !aboveHeader && (row.count(IsNumber) > 0 || f.fits(row) && row.used() > 1) {
			break
		}
	}
	if top > 0 && f.isShortHeader(f.Head[top-1], f.Head[top:]) {
		top--
		f.Head[top].Cells = slices.Insert(f.Head[top].Cells, 0, "")
	}
	f.Titles, f.Head = f.Head[:top], f.Head[top:]
}

// withoutHash removes the "# " that NumPy and gnuplot put before a header.
func withoutHash(cells []string, separator rune) []string {
	if separator == ' ' && len(cells) > 1 && cells[0] == "#" {
		return cells[1:]
	}
	cells[0] = strings.TrimPrefix(cells[0], "# ")
	return cells
}

// isShortHeader reports whether a row is a header as R writes it, which has no
// cell for the first column. That column holds the rows' names, which all differ.
func (f *File) isShortHeader(row Row, below []Row) bool {
	names := map[string]bool{}
	for i, r := range below {
		// In a few rows, any whole numbers may differ by chance.
		if v, ok := Number(r.Cells[0]); !ok || v == float64(i+1) || v == math.Trunc(v) && len(below) > 10 {
			names[r.Cells[0]] = true
		}
	}
	isExample := below[0].count(IsNumber) > 0 || below[len(below)-1].count(IsNumber) == 0
	return len(row.Cells) == f.width-1 && f.width > 2 && isExample && len(names) == len(below)
}

// aligned returns a row without the extra tabs that only line its cells up.
func (f *File) aligned(row Row) Row {
	if f.separator == '\t' && row.used() > f.width && len(row.Cells)-row.count(isEmpty) == f.width {
		row.Cells = slices.DeleteFunc(row.Cells, isEmpty)
	}
	return row
}

// fits reports whether a row has as many cells as the table, but for empty ones at its end.
func (f *File) fits(row Row) bool { return len(row.Cells) >= f.least && row.used() <= f.width }

// Blanks reports whether runs of blanks part the cells.
func (f *File) Blanks() bool { return f.separator == ' ' }
