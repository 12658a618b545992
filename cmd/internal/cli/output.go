package cli

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// A Kind is a kind of file that a command writes, such as a model.
type Kind struct {
	Name  string                   // for messages, such as "a model"
	Holds func(io.ReadSeeker) bool // whether a file is of this kind, and holds nothing else
}

// An Output is a file that a command will write when its work is done.
type Output struct{ Path string }

// NewOutput makes sure that path can be written, and that nothing would be lost:
// a file is replaced only if it is empty or of the same kind. It must not be
// one of the others, which are the command's inputs and its other outputs.
func NewOutput(path string, kind Kind, others ...string) (*Output, error) {
	if err := CheckOutput(path, others...); err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		f, err := os.Open(path)
		if err != nil {
			return nil, explain(path, err)
		}
		defer f.Close()
		if !kind.Holds(f) {
			return nil, fmt.Errorf("%s exists and is not %s; choose another name, or delete the file first", path, kind.Name)
		}
	}
	return &Output{path}, nil
}

// Write makes the file hold what write produces, whole or not at all.
func (o *Output) Write(write func(io.Writer) error) error { return WriteFile(o.Path, write) }

// Starting returns the kind of the files that start with signature.
func Starting(name, signature string) Kind {
	return Kind{name, func(r io.ReadSeeker) bool {
		start := make([]byte, len(signature))
		_, err := io.ReadFull(r, start)
		return err == nil && string(start) == signature
	}}
}

// CheckOutput reports why path could not be written, or that it is one of the
// inputs. Commands call it before their work, so that none is lost.
func CheckOutput(path string, inputs ...string) error {
	for _, input := range inputs {
		if SameFile(path, input) {
			return fmt.Errorf("%s: this file is also an input; choose another name for the output", path)
		}
	}
	temp, _, err := begin(path)
	if err != nil {
		return explain(path, err)
	}
	temp.Close()
	return os.Remove(temp.Name())
}

// SameFile reports whether two paths name one file, which need not exist yet.
func SameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA != nil && errB != nil && filepath.Base(a) == filepath.Base(b) {
		infoA, errA = os.Stat(filepath.Dir(a))
		infoB, errB = os.Stat(filepath.Dir(b))
	}
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// WriteFile makes path hold what write produces. If anything fails, a file that
// was there before is untouched.
func WriteFile(path string, write func(io.Writer) error) error {
	temp, target, err := begin(path)
	if err != nil {
		return explain(path, err)
	}
	defer os.Remove(temp.Name())
	buffer := bufio.NewWriter(temp)
	err = write(buffer)
	for _, finish := range []func() error{buffer.Flush, temp.Sync, temp.Close} {
		if failure := finish(); err == nil {
			err = failure
		}
	}
	if err == nil {
		err = os.Rename(temp.Name(), target)
	}
	return explain(path, err)
}

// begin creates a temporary file that can be renamed to target, which is
// path with its links followed. A file that it replaces keeps its permissions.
func begin(path string) (temp *os.File, target string, err error) {
	if path == "" {
		return nil, "", errors.New("the file name is empty")
	}
	target, mode := path, fs.FileMode(0o666)
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, "", err
	case !old.Mode().IsRegular():
		return nil, "", errors.New("it is a folder or a device; name a file")
	case old.Mode()&0o200 == 0:
		return nil, "", errors.New("it is read-only")
	default:
		mode = old.Mode().Perm()
		if target, err = filepath.EvalSymlinks(path); err != nil {
			return nil, "", err
		}
	}
	name := filepath.Join(filepath.Dir(target), ".backprop-"+rand.Text())
	temp, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	return temp, target, err
}

// explain words err in terms of path, without the temporary file's name.
func explain(path string, err error) error {
	var inner *fs.PathError
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s: cannot be written: the folder %s does not exist; create it first", path, filepath.Dir(path))
	case errors.As(err, &inner):
		err = inner.Err
	}
	return fmt.Errorf("%s: cannot be written: %w", path, err)
}
