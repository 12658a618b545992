package cli

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A Kind is a kind of file that a command writes, such as a model.
type Kind struct {
	Name  string                   // for messages, such as "a model"
	Holds func(io.ReadSeeker) bool // whether a file is of this kind, and holds nothing else
}

// Starting returns the kind of the files that start with signature.
func Starting(name, signature string) Kind {
	return Kind{name, func(r io.ReadSeeker) bool {
		start := make([]byte, len(signature))
		_, err := io.ReadFull(r, start)
		return err == nil && string(start) == signature
	}}
}

// An Output is a file that a command will write when its work is done.
type Output struct {
	path   string
	target string      // path with its symbolic links followed
	old    fs.FileInfo // the file that may be replaced, or nil
}

// NewOutput makes sure that path can be written, and that nothing would be lost:
// a file is replaced only if it is empty or of the same kind. It must not be
// one of others, which lists the command's inputs and its other outputs.
func NewOutput(path string, kind Kind, others ...string) (*Output, error) {
	if path == "" {
		return nil, errors.New("the name of an output file is empty")
	}
	for _, other := range others {
		if sameFile(path, other) {
			return nil, fmt.Errorf("%s: this file is also an input or another output; choose another name", path)
		}
	}
	old, err := writable(path)
	o := &Output{path, follow(path), old}
	if err != nil {
		return nil, o.explain(err)
	}
	if old != nil && old.Size() > 0 {
		f, err := os.Open(path)
		if err != nil {
			return nil, o.explain(err)
		}
		defer f.Close()
		if !kind.Holds(f) {
			return nil, fmt.Errorf("%s exists and is not %s; choose another name, or delete the file first", path, kind.Name)
		}
	}
	writing.Lock()
	defer writing.Unlock()
	trial, err := o.createTemp(folderOf(o.target))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; create it first", o.explain(err))
	} else if err != nil {
		return nil, o.explain(err)
	}
	trial.Close()
	return o, os.Remove(trial.Name())
}

// Write makes the file hold what write produces, whole or not at all. It does
// not replace a file that has appeared or changed since NewOutput.
//
// If the result cannot be put in place, Write keeps it under another name, and
// the error gives that name. It tries the file's own folder, then the current
// folder, and then the temporary one, so it may call write more than once.
func (o *Output) Write(write func(io.Writer) error) error {
	writing.Lock()
	defer writing.Unlock()
	var cause error // why the result is not in its place
	for _, folder := range []string{folderOf(o.target), "", os.TempDir() + string(filepath.Separator)} {
		temp, err := o.createTemp(folder)
		if err != nil {
			cause = cmp.Or(cause, err)
			continue
		}
		buffer := bufio.NewWriter(temp)
		err = write(buffer)
		if diskErr := cmp.Or(buffer.Flush(), temp.Sync(), temp.Close()); diskErr != nil {
			os.Remove(temp.Name())
			cause = cmp.Or(cause, diskErr)
			continue
		}
		if err != nil {
			os.Remove(temp.Name())
			return fmt.Errorf("%s: cannot be written: %w", o.path, err)
		}
		if cause == nil {
			if cause = o.place(temp.Name()); cause == nil {
				return nil
			}
		}
		return fmt.Errorf("%w; the result is in %s instead", o.explain(cause), keep(temp.Name(), folder+filepath.Base(o.path)))
	}
	return o.explain(cause)
}

// createTemp creates a file in folder, with the permissions of the one that it will replace.
// It is not hidden, so that one left by a power cut can be found.
func (o *Output) createTemp(folder string) (*os.File, error) {
	mode := fs.FileMode(0o666)
	if o.old != nil {
		mode = o.old.Mode().Perm()
	}
	return os.OpenFile(folder+"backprop-"+rand.Text()+".partial", os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
}

// place gives the finished file temp its proper name.
func (o *Output) place(temp string) error {
	now, err := writable(o.target)
	switch {
	case err != nil:
		return err
	case now == nil:
		err = renameToNew(temp, o.target)
	case o.old == nil || !os.SameFile(now, o.old) || now.Size() != o.old.Size() || !now.ModTime().Equal(o.old.ModTime()):
		return fs.ErrExist
	default:
		os.Chmod(temp, now.Mode().Perm()) // undoes the umask; some file systems have no permissions
		err = os.Rename(temp, o.target)
	}
	if err == nil {
		o.old, _ = os.Stat(o.target)
	}
	return err
}

// keep renames temp to the first free name like path (model-2.mat, model-3.mat, …),
// and returns the name that it has in the end.
func keep(temp, path string) string {
	ext := filepath.Ext(path)
	for n := 2; ; n++ {
		name := fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, ext), n, ext)
		if err := renameToNew(temp, name); err == nil {
			return name
		} else if !errors.Is(err, fs.ErrExist) {
			return temp
		}
	}
}

// renameToNew renames a file, or returns fs.ErrExist if the name is taken.
// A hard link takes a free name atomically, but some file systems have no links.
func renameToNew(from, to string) error {
	if os.Link(from, to) == nil {
		os.Remove(from)
		return nil
	}
	if _, err := os.Lstat(to); err == nil {
		return fs.ErrExist
	}
	return os.Rename(from, to)
}

// writable returns the file at path, or nil if there is none. Anything but an
// ordinary file that may be written is an error.
func writable(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is a folder or a device, not a file")
	case info.Mode()&0o200 == 0:
		return nil, errors.New("it is read-only")
	}
	return info, nil
}

// follow returns the file that path leads to through symbolic links. Unlike
// filepath.EvalSymlinks, it does not need that file to exist.
func follow(path string) string {
	for range 255 { // links can form a loop
		link, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(link) {
			link = folderOf(path) + link
		}
		path = link
	}
	return path
}

// folderOf returns path up to its last separator. filepath.Dir would also
// remove "link/..", which changes the meaning if link is a symbolic link.
func folderOf(path string) string {
	folder, _ := filepath.Split(path)
	return folder
}

// sameFile reports whether two paths name one file, which need not exist yet.
func sameFile(a, b string) bool {
	a, b = follow(a), follow(b)
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA != nil && errB != nil && filepath.Base(a) == filepath.Base(b) {
		infoA, errA = os.Stat(folderOf(a) + ".")
		infoB, errB = os.Stat(folderOf(b) + ".")
	}
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// explain rewords an error of the file system, to name the output and not the temporary file.
func (o *Output) explain(err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = fmt.Errorf("the folder %s does not exist", filepath.Dir(o.target))
	case errors.Is(err, fs.ErrExist):
		err = errors.New("another program has written it in the meantime")
	}
	return fmt.Errorf("%s: cannot be written: %w", o.path, cmp.Or(errors.Unwrap(err), err))
}
