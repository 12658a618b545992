package table

import (
	"fmt"
	"math"
	"regexp"
	"slices"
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

// What number finds besides the value.
const (
	point = iota
	comma
	noMark
	notNumber
)

func number(text string) (v float64, mark int) {
	// Up to 15 digits and a power of ten are exact, so their quotient is rounded
	// just as ParseFloat would round it. Most cells are that short.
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

// IsCode reports whether text is digits that a float64 would change: they have
// zeros in front, as in 007, or are too many to be sure of.
func IsCode(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	return (len(text) > 1 && text[0] == '0' || len(digits) > 15) && strings.Trim(digits, "0123456789") == ""
}

// A mark records the use of a point, or of a comma, in a column's numbers.
type mark struct {
	row     int    // of the first number that has it
	text    string // of that number
	decimal bool   // some number shows that it does not separate thousands
}

// grouped matches a number whose mark could as well separate thousands.
var grouped = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)

// see notes that a number in the given row has a point or a comma.
func (c *column) see(which, row int, text string) {
	if c.marks == nil {
		c.marks = new([2]mark)
	}
	m := &c.marks[which]
	if m.text == "" {
		m.row, m.text = row, strings.Clone(text)
	}
	m.decimal = m.decimal || !grouped.MatchString(text)
}

// CheckMarks returns an error if a point or a comma in the given columns may
// separate thousands. The decimal mark that goes with the separator is
// trusted, and the other one needs proof.
func (t *Table) CheckMarks(columns []int) error {
	usualMark, otherMark := point, comma
	if t.separator == ';' {
		usualMark, otherMark = comma, point
	}
	// first returns the first number that has the mark, and its place.
	first := func(which int) string {
		for _, j := range columns {
			if t.IsText() && t.columns[j].marks != nil && t.columns[j].marks[which].text != "" {
				m := t.columns[j].marks[which]
				return fmt.Sprintf("%s (%s, %s)", m.text, t.Place(m.row), t.Title(j))
			}
		}
		return ""
	}
	usual, other := first(usualMark), first(otherMark)
	proved := slices.ContainsFunc(t.columns, func(c column) bool { return c.marks != nil && c.marks[otherMark].decimal })
	switch {
	case other != "" && usual != "":
		return fmt.Errorf("%s and %s use different marks; write all numbers with one decimal mark and no thousands separator", usual, other)
	case other != "" && !proved:
		return fmt.Errorf("%s may have decimals or thousands; save the file with commas between cells, decimal points and no thousands separator", other)
	}
	return nil
}
