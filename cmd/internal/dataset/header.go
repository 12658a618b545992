package dataset

// How the first rows of a CSV file tell its separator, its titles and its header.

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const headRows = 50

// readHead returns the separator that finds the most numbers in the first
// rows, and those rows.
func readHead(file io.ReaderAt) (separator rune, head []record, err error) {
	best := -1
	for _, candidate := range separators {
		var rows []record
		var failure error
		numbers, split := 0, 0
		for r := newRecords(file, candidate); len(rows) < headRows; {
			row, err := r.next()
			if err != nil {
				failure = err
				break
			}
			rows = append(rows, record{row.line, slices.Clone(row.cells)})
			numbers += row.count(isNumber)
			if len(row.cells) > 1 {
				split = 1 // breaks a tie
			}
		}
		// Without any separator, a file counts as one with commas.
		if score := 2*numbers + split; score > best || score == best && split == 0 {
			best, separator, head, err = score, candidate, rows, failure
		}
	}
	if err == io.EOF {
		err = nil
	}
	return separator, head, err
}

// A top is where the examples of a CSV file begin.
type top struct {
	firstLine, width int
	names            []string
}

// findTop passes over the titles and the header.
func (l *loader) findTop(head []record) (top, error) {
	width := commonWidth(head)
	var title record
	// Above a header of words, a short row is a title even if it holds a number.
	headerLine := 0
	if k := slices.IndexFunc(head, func(row record) bool { return row.width() >= width }); k >= 0 && isWords(head[k]) {
		headerLine = head[k].line
	}
	for len(head) > 1 && (isTitle(head[0], width) || head[0].line < headerLine) {
		title, head = head[0], head[1:]
		l.note(fmt.Sprintf("line %d is a title, so it is left out", title.line))
	}
	if len(head) == 0 || len(head) == 1 && head[0].count(isNumber) == 0 {
		return top{}, errors.New("it holds no examples; give a row of numbers for each, with commas, semicolons or tabs between them")
	}
	first, below := head[0], head[1:]
	header, err := isHeader(first, below, l.opt.Like)
	switch {
	case err != nil:
		return top{}, err
	case !header && title.width() > 1:
		return top{}, fmt.Errorf("line %d looks like a header, but does not name all %d columns; name them all, or delete the line", title.line, width)
	case !header:
		return top{first.line, width, nil}, nil
	}
	names := first.cells[:max(first.width(), min(width, len(first.cells)))]
	last := indexOf(names)
	for j, name := range names {
		if last[name] != j && name != "" {
			return top{}, fmt.Errorf("line %d names two columns %s; give each its own name", first.line, quote(name))
		}
	}
	return top{below[0].line, len(names), names}, nil
}

// commonWidth returns the width that most rows have, and of two the later one's.
func commonWidth(rows []record) int {
	counts, width := map[int]int{}, 0
	for _, row := range rows {
		if counts[row.width()]++; counts[row.width()] >= counts[width] {
			width = row.width()
		}
	}
	return width
}

// isTitle reports whether a row holds only text, and too little for a header,
// in which only the first columns may lack a name.
func isTitle(row record, width int) bool {
	named := slices.IndexFunc(row.cells, func(text string) bool { return text != "" })
	return row.count(isNumber) == 0 && (row.width() < width || slices.Contains(row.cells[named:row.width()], ""))
}

// isWords reports whether a row holds nothing that an example's features would.
func isWords(row record) bool { return row.count(isNumber)+row.count(isTruth) == 0 }

const headerCure = "if it is, begin each name with a letter; if not, add a header above it"

func errLoneLabel(line int, label string) error {
	return fmt.Errorf("line %d has the only label %s, so it may be a header; %s", line, quote(label), headerCure)
}

// isHeader reports whether the first row names the columns of the rows below.
func isHeader(first record, below []record, like *Layout) (bool, error) {
	if len(below) == 0 {
		return false, nil
	}
	if like != nil && like.Names != nil && strings.Contains(joined(first.cells), joined(like.Names)) {
		return true, nil
	}
	var numbers []float64
	named, lone := false, "" // a word that must be a name, and one that may be
	for j, text := range first.cells {
		initial, _ := utf8.DecodeRuneInString(text)
		if v, ok := number(text); ok {
			numbers = append(numbers, v)
		} else if unicode.IsLetter(initial) && !isMissing(text) && !isTruth(text) {
			if unlikeBelow(text, below, j) {
				lone = text
			}
			named = named || allNumbers(below, j) || strings.EqualFold(text, "class") || strings.EqualFold(text, "label")
		}
	}
	// Numbers can be names too: years, wavelengths, or the 0, 1, 2, … of pandas,
	// which starts again from 0 at a column of labels.
	rising := true
	for k, v := range numbers {
		rising = rising && isWhole(v) && (k == 0 || v > numbers[k-1])
	}
	n := len(numbers)
	unlikeData := first.cells[0] == "" || below[0].count(isFraction) > 0
	switch {
	case named && rising, isWords(first) && first.count(isMissing) == 0:
		return true, nil
	case lone != "" && rising && n > 1:
		return false, errLoneLabel(first.line, lone)
	case n >= 3 && numbers[0] == 0 && numbers[n-1] == 0 && countsUp(numbers[:n-1]) && unlikeData:
	case n < 3 || numbers[0] > 1 || numbers[0] < 0 || !countsUp(numbers):
		return false, nil
	case numbers[0] == 0 && unlikeData:
		return true, nil
	case len(below) < 3:
		return false, nil
	}
	return false, fmt.Errorf("line %d counts the columns, so it may be a header; %s", first.line, headerCure)
}

// joined returns cells as one text, in which to look for a run of them.
func joined(cells []string) string { return "\x00" + strings.Join(cells, "\x00") + "\x00" }

// unlikeBelow reports whether text is missing from a column j that holds a few
// values over and over, as one of labels does.
func unlikeBelow(text string, rows []record, j int) bool {
	seen := map[string]bool{}
	for _, row := range rows {
		if j < len(row.cells) {
			seen[row.cells[j]] = true
		}
	}
	return !seen[text] && len(seen) > 1 && 2*len(seen) <= len(rows)
}

// allNumbers reports whether column j holds a number in every row.
func allNumbers(rows []record, j int) bool {
	return !slices.ContainsFunc(rows, func(row record) bool { return j >= len(row.cells) || !isNumber(row.cells[j]) })
}

func isFraction(text string) bool {
	v, ok := number(text)
	return ok && !isWhole(v)
}
