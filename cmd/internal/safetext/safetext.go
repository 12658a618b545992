// Package safetext keeps users' text, such as labels and file names, from
// acting as anything but text in a terminal or a spreadsheet.
package safetext

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Terminal spells out the characters of s that would steer a terminal or
// reorder the line: an escape code becomes \x1b, a line break \n.
func Terminal(s string) string {
	return escape(s, func(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") })
}

// JSON does the same for compact JSON, in which package json leaves some, such
// as U+009B. The result decodes to the same value.
func JSON(s string) string {
	return escape(s, func(r rune) string { return fmt.Sprintf(`\u%04x`, r) })
}

func escape(s string, spell func(rune) string) string {
	var safe strings.Builder
	for _, r := range s {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			safe.WriteString(spell(r))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

var number = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

// Cell returns s for a CSV cell, which may be shown in a terminal too. Text
// that a spreadsheet would run as a formula gets a leading apostrophe; a
// number such as -1 stays a number.
func Cell(s string) string {
	s = Terminal(s)
	start := strings.TrimSpace(s)
	if start != "" && strings.ContainsAny(start[:1], "=+-@") && !number.MatchString(start) {
		return "'" + s
	}
	return s
}
