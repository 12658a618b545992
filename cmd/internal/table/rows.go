package table

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"strings"
)

// A Row is a line that is not blank, with the spaces around its cells removed.
type Row struct {
	Line  int
	Cells []string
}

// used returns the number of cells, less the empty ones at the end.
func (r Row) used() int {
	n := len(r.Cells)
	for n > 0 && r.Cells[n-1] == "" {
		n--
	}
	return n
}

// Count returns the number of cells that pass a test.
func (r Row) Count(test func(string) bool) int {
	n := 0
	for _, text := range r.Cells {
		if test(text) {
			n++
		}
	}
	return n
}

func (r Row) length() int     { return len(r.Cells) }
func (r Row) filled() int     { return len(r.Cells) - r.Count(isEmpty) }
func (r Row) hasNumber() bool { return r.Count(IsNumber) > 0 }

func isEmpty(text string) bool { return text == "" }

// A rowReader reads a file's rows from its start.
type rowReader struct{ *csv.Reader }

// rows returns a reader for the given separator, where a space stands for any run of blanks.
func (f *File) rows(separator rune) rowReader {
	var text io.Reader = io.NewSectionReader(f.text, 0, math.MaxInt64)
	if f.oldMac {
		text = replacer{text, '\r', '\n'}
	}
	if separator == ' ' {
		text = replacer{text, '\t', ' '}
	}
	buffered := bufio.NewReaderSize(text, 1<<16)
	const byteOrderMark = "\uFEFF"
	if start, _ := buffered.Peek(len(byteOrderMark)); string(start) == byteOrderMark {
		buffered.Discard(len(byteOrderMark))
	}
	r := csv.NewReader(buffered)
	r.Comma, r.FieldsPerRecord, r.ReuseRecord = separator, -1, true
	r.TrimLeadingSpace = separator != '\t' // or it would swallow empty cells
	return rowReader{r}
}

// next returns the next row, whose cells last until the next call.
func (r rowReader) next() (Row, error) {
	for {
		cells, err := r.Read()
		if broken, ok := err.(*csv.ParseError); ok {
			return Row{}, fmt.Errorf(`line %d: a quotation mark is out of place; put quotes around the whole cell, and write "" for one inside it`, broken.StartLine)
		} else if err != nil {
			return Row{}, err
		}
		line, _ := r.FieldPos(0)
		for j, text := range cells {
			cells[j] = strings.TrimSpace(text)
		}
		row := Row{line, cells}
		if r.Comma == ' ' {
			row.Cells = cells[:row.used()]
		}
		if row.used() > 0 {
			return row, nil
		}
	}
}

// A replacer reads text with one byte in place of another.
type replacer struct {
	io.Reader
	old, new byte
}

func (r replacer) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	for k, c := range p[:n] {
		if c == r.old {
			p[k] = r.new
		}
	}
	return n, err
}
