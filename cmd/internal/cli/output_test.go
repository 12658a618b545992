package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"runtime"
	"strings"
	"testing"
)

var note = Starting("a note", "note")

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func put(path, text string) error { return os.WriteFile(path, []byte(text), 0o666) }

func producing(text string, failure error) func(io.Writer) error {
	return func(w io.Writer) error {
		io.WriteString(w, text)
		return failure
	}
}

func newNote(t *testing.T, path string) *Output {
	t.Helper()
	o, err := NewOutput(path, note)
	check(t, err)
	return o
}

// wantFiles compares all the files below the current folder with want.
func wantFiles(t *testing.T, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	check(t, fs.WalkDir(os.DirFS("."), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		text, err := os.ReadFile(path)
		got[path] = string(text)
		return err
	}))
	if !maps.Equal(got, want) {
		t.Errorf("the files are %.40q, want %q", got, want)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got error %v, want %q", err, words)
	}
}

func TestAFileIsWrittenWholeOrNotAtAll(t *testing.T) {
	t.Chdir(t.TempDir())
	o := newNote(t, "f")
	wantFiles(t, nil)
	for _, step := range []struct {
		text    string
		failure error
		want    string
	}{
		{"first", nil, "first"},
		{strings.Repeat("half", 9999), errors.New("too large"), "first"},
		{"second", nil, "second"},
	} {
		if err := o.Write(producing(step.text, step.failure)); !errors.Is(err, step.failure) {
			t.Errorf("got error %v, want %v", err, step.failure)
		}
		wantFiles(t, map[string]string{"f": step.want})
	}
}

func TestOnlyAnEmptyFileOrOneOfTheSameKindIsReplaced(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, put("empty", ""), put("same", "note 1"), put("other", "a,b"))
	check(t, newNote(t, "empty").Write(producing("note 2", nil)), newNote(t, "same").Write(producing("note 3", nil)))
	_, err := NewOutput("other", note)
	wantError(t, err, "other exists and is not a note")
	wantFiles(t, map[string]string{"empty": "note 2", "same": "note 3", "other": "a,b"})
}

func TestARefusalNamesTheCause(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, put("in", ""), os.WriteFile("locked", nil, 0o444))
	cases := map[string]string{
		"./in":   "also an input",
		"./new":  "also an input",
		"no/f":   "the folder no does not exist; create it",
		"locked": "read-only",
		".":      "folder",
		"":       "empty",
	}
	if cmp.Or(os.Symlink("in", "to-in"), os.Symlink("new", "to-new"), os.Symlink("no/f", "astray"), os.Symlink("loop", "loop")) == nil {
		maps.Insert(cases, maps.All(map[string]string{
			"to-in": "also an input", "to-new": "also an input", "astray": "the folder no does not exist", "loop": "cannot be written",
		}))
	}
	for path, want := range cases {
		_, err := NewOutput(path, note, "in", "new")
		wantError(t, err, want)
	}
	wantFiles(t, map[string]string{"in": "", "locked": ""})
}

func TestAReplacedFileKeepsItsPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no permission bits")
	}
	t.Chdir(t.TempDir())
	for _, mode := range []fs.FileMode{0o600, 0o664, 0o777} {
		check(t, put("f", "note"), os.Chmod("f", mode), newNote(t, "f").Write(producing("note", nil)))
		info, err := os.Stat("f")
		if check(t, err); info.Mode() != mode {
			t.Errorf("%v became %v", mode, info.Mode())
		}
	}
}

func TestWritingGoesThroughLinksAndLeavesThem(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.MkdirAll("a/b", 0o777))
	if cmp.Or(os.Symlink("a/b", "short"), os.Symlink("../f", "a/b/link"), os.Symlink("short/link", "latest")) != nil {
		t.Skip("no symbolic links")
	}
	for _, text := range []string{"note, where the link dangled", "note, over the first"} {
		check(t, newNote(t, "latest").Write(producing(text, nil)))
		wantFiles(t, map[string]string{"a/f": text})
	}
}

func TestWorkThatCannotBePutInPlaceIsKept(t *testing.T) {
	for _, c := range []struct {
		name, before string
		meanwhile    func() error
		cause, kept  string
		others       map[string]string
	}{
		{"appeared", "", func() error { return put("d/f.txt", "theirs") }, "in the meantime", "d/f-2.txt", map[string]string{"d/f.txt": "theirs"}},
		{"changed", "note", func() error { return put("d/f.txt", "theirs") }, "in the meantime", "d/f-2.txt", map[string]string{"d/f.txt": "theirs"}},
		{"second name taken", "", func() error { return cmp.Or(put("d/f.txt", "1"), put("d/f-2.txt", "2")) }, "in the meantime", "d/f-3.txt", map[string]string{"d/f.txt": "1", "d/f-2.txt": "2"}},
		{"made read-only", "note", func() error { return os.Chmod("d/f.txt", 0o444) }, "read-only", "d/f-2.txt", map[string]string{"d/f.txt": "note"}},
		{"now a folder", "", func() error { return os.Mkdir("d/f.txt", 0o777) }, "a folder", "d/f-2.txt", map[string]string{}},
		{"folder gone", "note", func() error { return os.RemoveAll("d") }, "does not exist", "f-2.txt", map[string]string{}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			check(t, os.Mkdir("d", 0o777))
			if c.before != "" {
				check(t, put("d/f.txt", c.before))
			}
			o := newNote(t, "d/f.txt")
			check(t, c.meanwhile())
			err := o.Write(producing("ours", nil))
			wantError(t, err, c.cause)
			wantError(t, err, "the result is in "+c.kept+" instead")
			c.others[c.kept] = "ours"
			wantFiles(t, c.others)
		})
	}
}

func TestOfRivalsForANewNameOneWinsAndNoneIsLost(t *testing.T) {
	t.Chdir(t.TempDir())
	const rivals = 8
	kept := make(chan [2]string)
	for i := range rivals {
		temp := fmt.Sprint("temp", i)
		check(t, put(temp, temp))
		go func() { kept <- [2]string{keep(temp, "f"), temp} }()
	}
	want := map[string]string{}
	for range rivals {
		file := <-kept
		want[file[0]] = file[1]
	}
	if wantFiles(t, want); len(want) != rivals {
		t.Errorf("%d rivals left %q", rivals, want)
	}
}
