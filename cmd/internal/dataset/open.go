package dataset

// How a file's first bytes tell its format.

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/table"
	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/network/model"
)

// unread are the formats that are known by their start, and refused.
var unread = []struct{ start, cure string }{
	{"\x93NUMPY", "it is a NumPy file; save the array with numpy.savetxt or scipy.io.savemat"},
	{"PK\x03\x04", "it is an Excel workbook, a NumPy .npz file or another ZIP archive; save the table as CSV in UTF-8"},
	{"\xd0\xcf\x11\xe0", "it is an Excel workbook; save the sheet as CSV in UTF-8"},
	{"\x00\x00\x08\x01", "it is an IDX file of labels; name the file of pictures beside it, which has images-idx3 in its name"},
}

var arff = regexp.MustCompile(`(?im)^@relation\s`)

// Open reads the file at path, or standard input for "-".
func Open(path string, opt Options) (Source, remarks, error) {
	content, done, err := contents(path)
	if err != nil {
		return Source{}, nil, err
	}
	defer done()
	start := make([]byte, min(content.Size(), 1<<16))
	if _, err := content.ReadAt(start, 0); err != nil {
		return Source{}, nil, err
	}
	for _, format := range unread {
		if bytes.HasPrefix(start, []byte(format.start)) {
			return Source{}, nil, errors.New(format.cure)
		}
	}
	var file mat5.File
	if bytes.HasPrefix(start, []byte(idxPictures)) {
		file, err = readIDX(path, content)
	} else if file, err = mat5.Read(content); errors.Is(err, mat5.ErrNotMAT) {
		if arff.Match(start) {
			return Source{}, nil, errors.New("it is an ARFF file; save it as CSV in Weka, or delete its lines down to @data")
		}
		return readTable(content, opt)
	}
	return Source{variables: flatten("", file)}, nil, err
}

// readTable reads a text table.
func readTable(text io.ReaderAt, opt Options) (source Source, said remarks, err error) {
	file, err := table.Open(text, opt.Separator)
	if err != nil {
		return source, nil, err
	}
	header, err := hasHeader(file, opt)
	if err != nil {
		return source, nil, err
	}
	for _, title := range file.Titles {
		said.add(fmt.Sprintf("line %d is a title, so it is left out", title.Line))
	}
	if source.table, err = file.Read(header, model.Number); err != nil {
		return source, nil, err
	}
	if source.table.Rows() == 0 {
		return source, nil, errors.New("it holds no examples below its header; give a row for each, or add -header no")
	}
	if name := repeated(source.table.Names); name != "" {
		if opt.Header == "" {
			return source, nil, fmt.Errorf("line %d names two columns %s; give each its own name, or add -header yes to do without names", file.Head[0].Line, cli.Quote(name))
		}
		source.table.Names = nil
	}
	return source, said, nil
}

// repeated returns a name that stands twice, or "".
func repeated(names []string) string {
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		if seen[name] {
			return name
		}
		seen[name] = name != ""
	}
	return ""
}

// maxBytes is the most that is taken from a pipe, or unpacked from gzip.
const maxBytes = 4 * mat5.MaxNumbers

// contents returns a file's bytes, unpacked if they are gzipped. A regular file
// stays on disk, and anything else is read into memory.
func contents(path string) (content *io.SectionReader, done func() error, err error) {
	defer func() {
		if inner := new(fs.PathError); errors.As(err, &inner) {
			err = inner.Err // the caller names the path
		}
	}()
	f, done := os.Stdin, func() error { return nil }
	if path != "-" {
		if f, err = os.Open(path); err != nil {
			return nil, nil, err
		}
		done = f.Close
	}
	info, err := f.Stat()
	switch {
	case err != nil:
	case info.IsDir():
		err = errors.New("it is a folder; name a file")
	case info.Mode().IsRegular():
		content = io.NewSectionReader(f, 0, info.Size())
	default:
		content, err = inMemory(f)
	}
	if err == nil {
		if unpacked, notGzip := gzip.NewReader(io.NewSectionReader(content, 0, content.Size())); notGzip == nil {
			if content, err = inMemory(unpacked); err != nil {
				err = fmt.Errorf("it cannot be unpacked: %w", err)
			}
		}
	}
	if err == nil && content.Size() == 0 {
		err = errors.New("the file is empty; copy or save it again")
	}
	if err != nil {
		done()
		return nil, nil, err
	}
	return content, done, nil
}

func inMemory(r io.Reader) (*io.SectionReader, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if len(data) > maxBytes {
		err = fmt.Errorf("it passes the limit of %d bytes from a pipe or from gzip; save it to a plain file", maxBytes)
	}
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), err
}
