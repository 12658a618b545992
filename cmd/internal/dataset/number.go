package dataset

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// number returns the value of a finite decimal number, whose decimal mark may
// be a point or a comma.
func number(text string) (float64, bool) {
	for _, c := range []byte(text) {
		if (c < '0' || c > '9') && !strings.ContainsRune("+-.,eE", rune(c)) {
			return 0, false // ParseFloat would also take Inf, NaN and hexadecimal
		}
	}
	v, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return v, err == nil
}

func isNumber(text string) bool {
	_, ok := number(text)
	return ok
}

// isTruth reports whether text is how programs write a 1 or a 0 that means yes or no.
func isTruth(text string) bool {
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
}

// decimal writes v without an exponent, and −0 as 0.
func decimal(v float64) string { return strconv.FormatFloat(v+0, 'f', -1, 64) }

// isCode reports whether text is digits that would change by way of a
// float64: with zeros in front, as in 007, or too many to be sure of.
func isCode(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	return (len(text) > 1 && text[0] == '0' || len(digits) > 15) && strings.Trim(digits, "0123456789") == ""
}

// isMissing reports whether text is how programs write that a value is unknown.
func isMissing(text string) bool {
	return slices.Contains([]string{"", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"}, text)
}

func isWhole(v float64) bool { return v == math.Trunc(v) }

func isFinite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// grouped matches a number whose mark could as well separate thousands.
var grouped = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
