package dataset

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
)

func (l *loader) fromCSV(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	t, err := l.readCSV(f)
	if err != nil {
		return err
	}
	if l.opt.X != "" {
		return errors.New("-x names a variable of a MAT-file, but this is a CSV file; leave it out")
	}
	return l.fromTable(t)
}

// readCSV streams the file into a table, so that only its numbers take memory.
func (l *loader) readCSV(file io.ReaderAt) (*table, error) {
	room, err := countCells(file)
	if err != nil {
		return nil, err
	}
	separator, head, err := readHead(file)
	if err != nil {
		return nil, err
	}
	top, err := l.findTop(head)
	if err != nil {
		return nil, err
	}
	t := &table{names: top.names, separator: separator, columns: make([]column, top.width)}
	cells := make([]float64, 0, room)
	for r := newRecords(file, separator); ; {
		record, err := r.next()
		if err == io.EOF {
			break
		} else if err != nil {
			return nil, err
		}
		if record.line < top.firstLine {
			continue
		}
		if len(record.cells) < top.width || record.width() > top.width {
			return nil, fmt.Errorf("line %d has %d cells, but the table has %d columns; mend or delete the line, and put quotes around any cell that holds %q",
				record.line, len(record.cells), top.width, separator)
		}
		for j, text := range record.cells[:top.width] {
			cells = append(cells, t.columns[j].parse(len(t.lines), text))
		}
		t.lines = append(t.lines, record.line)
	}
	t.cells = matrix.FromSlice(len(t.lines), top.width, cells)
	return t, nil
}

// parse returns the number in a cell, or NaN, and remembers what that leaves out.
func (c *column) parse(row int, text string) float64 {
	v, ok := number(text)
	if !ok || isCode(text) {
		c.texts = append(c.texts, cell{row, strings.Clone(text)})
	}
	switch {
	case !ok && strings.EqualFold(text, "true"):
		return 1
	case !ok && isTruth(text):
		return 0
	case !ok:
		return math.NaN()
	case strings.Contains(text, "."):
		c.point.see(row, text)
	case strings.Contains(text, ","):
		c.comma.see(row, text)
	}
	return v
}

func (m *mark) see(row int, text string) {
	if m.first.text == "" {
		m.first = cell{row, strings.Clone(text)}
	}
	m.decimal = m.decimal || !grouped.MatchString(text)
}

const separators = "\t;,"

// countCells returns a bound on the number of cells, far faster than they can
// be read. With it the table never has to grow, and a huge file is refused at once.
func countCells(file io.ReaderAt) (int, error) {
	var counts [len(separators)]int
	lines, buffer := 1, make([]byte, 1<<16)
	for offset := int64(0); ; offset += int64(len(buffer)) {
		n, err := file.ReadAt(buffer, offset)
		if bytes.IndexByte(buffer[:n], 0) >= 0 {
			return 0, errors.New("it is neither a MAT-file nor UTF-8 text; save it as CSV in UTF-8, or with save -v7")
		}
		lines += bytes.Count(buffer[:n], []byte{'\n'})
		for k := range counts {
			counts[k] += bytes.Count(buffer[:n], []byte{separators[k]})
		}
		cells := lines + slices.Max(counts[:])
		switch {
		case cells-1 > mat5.MaxNumbers:
			return 0, fmt.Errorf("it passes the limit of %d numbers in a file; use a part of it", mat5.MaxNumbers)
		case err == io.EOF:
			return cells, nil
		case err != nil:
			return 0, err
		}
	}
}

// A record is a row that is not blank, with the spaces around its cells removed.
type record struct {
	line  int
	cells []string
}

// width returns the number of cells, less the empty ones at the end.
func (r record) width() int {
	n := len(r.cells)
	for n > 0 && r.cells[n-1] == "" {
		n--
	}
	return n
}

// count returns the number of cells that pass a test.
func (r record) count(test func(string) bool) int {
	n := 0
	for _, text := range r.cells {
		if test(text) {
			n++
		}
	}
	return n
}

type records struct{ *csv.Reader }

// newRecords reads the file from its start.
func newRecords(file io.ReaderAt, separator rune) records {
	buffered := bufio.NewReader(io.NewSectionReader(file, 0, math.MaxInt64))
	const byteOrderMark = "\uFEFF"
	if start, _ := buffered.Peek(len(byteOrderMark)); string(start) == byteOrderMark {
		buffered.Discard(len(byteOrderMark))
	}
	r := csv.NewReader(buffered)
	r.Comma, r.FieldsPerRecord, r.ReuseRecord = separator, -1, true
	r.TrimLeadingSpace = separator != '\t' // or it would swallow empty cells
	return records{r}
}

// next returns the next record, whose cells last until the next call.
func (r records) next() (record, error) {
	for {
		cells, err := r.Read()
		if broken, ok := err.(*csv.ParseError); ok {
			return record{}, fmt.Errorf(`line %d: a quotation mark is out of place; put quotes around the whole cell, and write "" for one inside it`, broken.StartLine)
		} else if err != nil {
			return record{}, err
		}
		line, _ := r.FieldPos(0)
		for j, text := range cells {
			if !utf8.ValidString(text) {
				return record{}, fmt.Errorf("line %d is not UTF-8 text; save the file as CSV in UTF-8", line)
			}
			if cells[j] = strings.TrimSpace(text); strings.Contains(cells[j], "\r") {
				return record{}, fmt.Errorf("line %d holds a lone carriage return; save the file with Unix or Windows line ends", line)
			}
		}
		if found := (record{line, cells}); found.width() > 0 {
			return found, nil
		}
	}
}
