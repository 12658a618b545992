package docs_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// files returns the project's files that have the given ending.
func files(t *testing.T, ending string) (paths []string) {
	err := fs.WalkDir(os.DirFS(".."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." && strings.HasPrefix(name, ".") {
			return fs.SkipDir
		}
		if strings.HasSuffix(name, ending) {
			paths = append(paths, "../"+name)
		}
		return err
	})
	if err != nil || len(paths) == 0 {
		t.Fatalf("no %s files: %v", ending, err)
	}
	return paths
}

// sources returns the Go files that are not tests.
func sources(t *testing.T) []string {
	return slices.DeleteFunc(files(t, ".go"), func(name string) bool { return strings.HasSuffix(name, "_test.go") })
}

// The rules that let a port take one package at a time.
func TestImportsPointOneWay(t *testing.T) {
	const module = "github.com/backprop-go/backprop/"
	mayImport := map[string][]string{
		"matrix":                 {"matrix/internal/kernel"},
		"matrix/internal/kernel": {},
		"matrix/grid":            {"matrix"},
		"mat5":                   {"matrix"},
		"cg":                     {},
		"gradcheck":              {},
		"network":                {"matrix", "cg"},
		"network/model":          {"matrix", "mat5", "cg", "network"},
		"network/digits":         {"matrix", "mat5"},
	}
	outsideWorld := []string{"os", "syscall", "log", "flag", "net", "unsafe"}
	prints := regexp.MustCompile(`(?m)^\s*(fmt\.Print|print(ln)?\()`)

	for _, name := range sources(t) {
		folder := strings.TrimPrefix(path.Dir(name), "../")
		allowed, public := mayImport[folder]
		if !public && !strings.HasPrefix(folder, "cmd/") {
			t.Errorf("%s is in no known package", name)
		}
		if public && prints.MatchString(read(t, name)) {
			t.Errorf("%s prints", name)
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		for _, spec := range file.Imports {
			imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module)
			top, _, _ := strings.Cut(imported, "/")
			switch {
			case top == "C" || strings.Contains(top, "."):
				t.Errorf("%s imports %s, which is not in the standard library", name, imported)
			case public && ours && !slices.Contains(allowed, imported), public && slices.Contains(outsideWorld, top):
				t.Errorf("%s may not import %s", name, imported)
			}
		}
	}
}

func TestEveryLinkLeadsToAFile(t *testing.T) {
	link := regexp.MustCompile(`(?:\]\(|src=")([^)"#:\s]+)[)"#]`)
	for _, page := range files(t, ".md") {
		for _, m := range link.FindAllStringSubmatch(read(t, page), -1) {
			if _, err := os.Stat(path.Join(path.Dir(page), m[1])); err != nil {
				t.Errorf("%s links to %s: %v", page, m[1], err)
			}
		}
	}
}
