package main

import (
	"os"
	"strings"
	"testing"
)

func TestDigitsReplacesOnlyWhatItWrote(t *testing.T) {
	if testing.Short() {
		t.Skip("unpacks all the digits")
	}
	t.Chdir(t.TempDir())
	for range 2 {
		if _, stderr, status := backprop(t, "digits", "-o", "."); status != 0 {
			t.Fatal(stderr)
		}
	}
	if err := os.Rename("digits_test.mat", "PRML_NN_data.mat"); err != nil {
		t.Fatal(err)
	}
	if _, stderr, status := backprop(t, "digits", "-o", "."); status != 1 || !strings.Contains(stderr, "PRML_NN_data.mat exists and is not") {
		t.Errorf("over other examples: status %d, %q", status, stderr)
	}
}
