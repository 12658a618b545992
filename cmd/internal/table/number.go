package table

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Number returns the value of a finite decimal number, whose decimal mark may
// be a point or a comma.
func Number(text string) (float64, bool) {
	v, mark := number(text)
	return v, mark != notNumber
}

// IsNumber reports whether Number accepts text.
func IsNumber(text string) bool {
	_, ok := Number(text)
	return ok
}

// The decimal mark that number finds in a text, if it is a number at all.
const (
	point = iota
	comma
	noMark
	notNumber
)

func number(text string) (v float64, mark int) {
	// Most cells are short, and need no ParseFloat: up to 15 digits and a power
	// of ten are both exact, so their quotient is rounded correctly.
	mark, short, digits, decimals := noMark, len(text) <= 15, 0, 0
	for k := range len(text) {
		switch c := text[k]; {
		case '0' <= c && c <= '9':
			v, digits = 10*v+float64(c-'0'), digits+1
		case mark == noMark && c == '.':
			mark, decimals = point, len(text)-1-k
		case mark == noMark && c == ',' && k < len(text)-1:
			mark, decimals = comma, len(text)-1-k
		case c == '-' || c == '+' || c == 'e' || c == 'E':
			short = short && k == 0 && c == '-'
		default:
			return 0, notNumber // ParseFloat would also take Inf, NaN and hexadecimal
		}
	}
	if short && digits > 0 {
		if text[0] == '-' {
			v = -v
		}
		return v / math.Pow10(decimals), mark
	}
	v, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil {
		return 0, notNumber
	}
	return v, mark
}

// Decimal writes v without an exponent, and −0 as 0.
func Decimal(v float64) string { return strconv.FormatFloat(v+0, 'f', -1, 64) }

// IsCode reports whether text is digits that would not survive as a float64:
// they have zeros in front, as in 007, or there are over 15 of them.
func IsCode(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	return (len(text) > 1 && text[0] == '0' || len(digits) > 15) && strings.Trim(digits, "0123456789") == ""
}

// A cell is a number as it was typed, kept for a message.
type cell struct {
	row  int
	text string
}

// grouped matches a number whose mark could as well separate thousands.
var grouped = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)

// noteMark records that a number in column c of the row being read has a point or a comma.
func (t *Table) noteMark(c *Column, mark int, text string) {
	if c.marked[mark] == nil {
		c.marked[mark] = &cell{len(t.lines), strings.Clone(text)}
	}
	t.isDecimal[mark] = t.isDecimal[mark] || !grouped.MatchString(text)
}

// CheckMarks returns an error if a point or a comma in the given columns may
// separate thousands. The usual decimal mark is trusted, and the other needs
// proof. Between semicolons the comma is usual, and otherwise the point.
func (t *Table) CheckMarks(columns []int) error {
	usual, other := point, comma
	if t.separator == ';' {
		usual, other = comma, point
	}
	var first [2]string // number with each mark, and its place
	for _, j := range columns {
		for mark, c := range t.Columns[j].marked {
			if c != nil && first[mark] == "" {
				first[mark] = fmt.Sprintf("%s (%s, %s)", c.text, t.Place(c.row), t.Title(j))
			}
		}
	}
	switch {
	case first[other] != "" && first[usual] != "":
		return fmt.Errorf("%s and %s use different marks; write all numbers with one decimal mark and no thousands separator", first[usual], first[other])
	case first[other] != "" && !t.isDecimal[other]:
		return fmt.Errorf("%s may have decimals or thousands; save the file with commas between cells, decimal points and no thousands separator", first[other])
	}
	return nil
}
