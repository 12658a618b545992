package mat5

import (
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// NewText returns s as one row of class Char.
func NewText(s string) *Array {
	runes := []rune(s)
	if padding(s) == 0 {
		return &Array{Class: Char, Dims: []int{min(len(runes), 1), len(runes)}, parts: []numbers{integers(miUTF16, runes)}}
	}
	s = string(runes) // valid UTF-8
	padded := s + strings.Repeat("\x00", padding(s))
	return &Array{Class: Char, Dims: []int{1, len(s)}, parts: []numbers{integers(miUTF8, []byte(padded))}}
}

// padding returns how many zeros NewText adds to s. A text with a character
// beyond U+FFFF is written as UTF-8, since no other encoding of it is read by
// all programs. Octave then takes the length for a count of bytes, but SciPy
// and matio for a count of characters. The zeros make up the difference.
func padding(s string) int {
	if !strings.ContainsFunc(s, func(r rune) bool { return r > 0xffff }) {
		return 0
	}
	return len(s) - utf8.RuneCountInString(s)
}

// unpadded returns s without that padding, which SciPy saves again as blanks.
func unpadded(s string) string {
	text, found := strings.CutSuffix(s, strings.Repeat("\x00", padding(s)))
	if !found {
		text = strings.TrimSuffix(s, strings.Repeat(" ", padding(s)))
	}
	return text
}

// NewTexts returns a Cell of one column that holds the texts.
func NewTexts(texts []string) *Array {
	a := &Array{Class: Cell, Dims: []int{len(texts), 1}}
	for _, text := range texts {
		a.Cells = append(a.Cells, NewText(text))
	}
	return a
}

// Strings returns the texts in a Cell, or the rows of a Char without the
// blanks that pad several rows to one length. An empty text has no rows.
func (a *Array) Strings() ([]string, error) {
	if a.Class != Cell {
		return a.rows()
	}
	texts := make([]string, len(a.Cells))
	for k, cell := range a.Cells {
		rows, err := cell.rows()
		if err != nil || len(rows) > 1 {
			return nil, fmt.Errorf("has a %s in cell %d, not one line of text", cell.Describe(), k+1)
		}
		texts[k] = strings.Join(rows, "")
	}
	return texts, nil
}

func (a *Array) rows() ([]string, error) {
	if a.Class != Char || len(a.parts) == 0 {
		return nil, a.isNot("text")
	}
	kind, stored := a.parts[0].kind, &a.parts[0]
	if stored.len == 0 {
		return nil, nil
	}
	units := make([]rune, stored.len)
	for k := range units {
		units[k] = rune(stored.at(k))
	}
	if a.Dims[0] == 1 && kind == miUTF8 {
		return []string{unpadded(decode(kind, units))}, nil
	} else if a.Dims[0] == 1 {
		return []string{decode(kind, units)}, nil
	}
	// The text runs column by column. To part it into rows, convert it to what
	// the dimensions count: code units as stored (Octave), whole characters
	// (SciPy), or UTF-16 code units (MATLAB).
	if len(units) != a.Len() {
		kind, units = miUTF32, []rune(decode(kind, units))
	}
	if len(units) != a.Len() {
		kind, units = miUTF16, convert[rune](utf16.Encode(units))
	}
	if len(units) != a.Len() {
		return nil, fmt.Errorf("is a %s that holds %d characters; save it again as a cell of texts", a.Describe(), len(units))
	}
	rows := make([]string, a.Dims[0])
	for i := range rows {
		var row []rune
		for k := i; k < len(units); k += len(rows) {
			row = append(row, units[k])
		}
		rows[i] = strings.TrimRight(decode(kind, row), " ")
	}
	return rows, nil
}

// decode returns the text that code units of the given type spell.
func decode(kind dataType, units []rune) string {
	switch kind {
	case miUTF8, miINT8:
		return string(convert[byte](units))
	case miUTF16, miUINT16:
		return string(utf16.Decode(convert[uint16](units)))
	}
	return string(units)
}

func convert[To, From byte | uint16 | rune](from []From) []To {
	to := make([]To, len(from))
	for k, unit := range from {
		to[k] = To(unit)
	}
	return to
}
