package cli

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Safe escapes the characters of s that would control a terminal or change the
// direction of the text: an escape code becomes \x1b, and a line break \n.
func Safe(s string) string {
	return escape(s, func(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") })
}

// SafeJSON is Safe for JSON on one line. Package json leaves some control
// characters unescaped, such as U+009B. The result decodes to the same value.
func SafeJSON(s string) string {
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

// SafeCell returns s for a CSV cell, which may be shown in a terminal too. Text
// that a spreadsheet would run as a formula gets a leading apostrophe; a
// number such as -1 stays a number.
func SafeCell(s string) string {
	s = Safe(s)
	start := strings.TrimSpace(s)
	if start != "" && strings.ContainsAny(start[:1], "=+-@") && !number.MatchString(start) {
		return "'" + s
	}
	return s
}

// List joins the first few items, for a message.
func List(items []string) string {
	const most = 12
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

// Quote quotes the start of a user's text, for a message.
func Quote(text string) string {
	const most = 40
	if runes := []rune(text); len(runes) > most {
		text = string(runes[:most]) + "…"
	}
	return strconv.Quote(text)
}
