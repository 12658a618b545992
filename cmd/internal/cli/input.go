package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/backprop-go/backprop/mat5"
)

// ReadMAT returns the variables of the MAT-file at path. An error is one line
// that begins with the path, and wraps its cause, such as mat5.ErrNotMAT or
// fs.ErrNotExist.
func ReadMAT(path string) (mat5.File, error) {
	file, err := read(path)
	if inner := new(fs.PathError); errors.As(err, &inner) {
		err = inner.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

func read(path string) (mat5.File, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("it is a folder; name a file")
	case !info.Mode().IsRegular():
		return nil, errors.New("it is a pipe or a device; save its contents to a file first")
	case info.Size() == 0:
		return nil, errors.New("the file is empty; copy or save it again")
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return mat5.Read(f)
}
