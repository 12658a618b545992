package cli

import "testing"

func TestTextStaysText(t *testing.T) {
	cases := []struct{ text, terminal, cell string }{
		{"größe 猫", "größe 猫", "größe 猫"},
		{"", "", ""},
		{"\x1b[31mred", `\x1b[31mred`, `\x1b[31mred`},
		{"a\r\nb\t\x7f", `a\r\nb\t\x7f`, `a\r\nb\t\x7f`},
		{"\u009b\u202e", `\u009b\u202e`, `\u009b\u202e`},
		{"\x9b", "\ufffd", "\ufffd"},
		{"=1+1", "=1+1", "'=1+1"},
		{" @SUM(A1)", " @SUM(A1)", "' @SUM(A1)"},
		{"-1+1", "-1+1", "'-1+1"},
		{"+Inf", "+Inf", "'+Inf"},
		{"-1", "-1", "-1"},
		{"+2.5e-3", "+2.5e-3", "+2.5e-3"},
	}
	for _, c := range cases {
		if terminal, cell := Safe(c.text), SafeCell(c.text); terminal != c.terminal || cell != c.cell {
			t.Errorf("%q: got %q and %q, want %q and %q", c.text, terminal, cell, c.terminal, c.cell)
		}
	}
}

func TestJSONEscapesWhatPackageJSONLeaves(t *testing.T) {
	if got, want := SafeJSON("[\"é\x7f\u009b\u202e\"]"), `["é\u007f\u009b\u202e"]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
