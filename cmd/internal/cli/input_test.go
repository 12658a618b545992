package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/backprop-go/backprop/mat5"
)

func TestErrorsNameThePathOnceAndTheCause(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{"empty": "", "table": "a,b\n1,2\n"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		name, words string
		cause       error
	}{
		{"missing", "no such file", fs.ErrNotExist},
		{".", "it is a folder", nil},
		{"empty", "the file is empty", nil},
		{"table", "not a MAT-file", mat5.ErrNotMAT},
	} {
		path := filepath.Join(folder, c.name)
		_, err := ReadMAT(path)
		if err == nil || !strings.HasPrefix(err.Error(), path+": ") || strings.Count(err.Error(), path) != 1 {
			t.Fatalf("%s: error %v", c.name, err)
		}
		if c.cause != nil && !errors.Is(err, c.cause) || c.cause == nil && !strings.Contains(err.Error(), c.words) {
			t.Errorf("%s: error %v, want %q", c.name, err, c.words)
		}
	}
}
