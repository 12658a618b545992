package dataset

// How a file's first bytes tell its format.

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/table"
	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/network/model"
)

// refused lists the formats that are known by their first bytes, but not read.
var refused = []struct{ start, cure string }{
	{"\x93NUMPY", "it is a NumPy file; save the array with numpy.savetxt or scipy.io.savemat"},
	{"PK\x03\x04", "it is an Excel workbook, a NumPy .npz file or another ZIP archive; save the table as CSV in UTF-8"},
	{"\xd0\xcf\x11\xe0", "it is an Excel workbook; save the sheet as CSV in UTF-8"},
	{idxLabels, "it is an IDX file of labels; name the file of pictures beside it, which has images-idx3 in its name"},
}

var (
	arff   = regexp.MustCompile(`(?im)^@relation\s`)
	libsvm = regexp.MustCompile(`^[-+]?\d+( +[1-9]\d*:[-+.\de]+){2,} *\r?\n[-+]?\d+( +[1-9]\d*:[-+.\de]+)+ *\r?\n`)
)

// Open reads the file at path, or standard input for "-".
func Open(path string, opt Options) (Source, error) {
	return readFile(path, func(content *io.SectionReader) (Source, error) {
		start := make([]byte, min(content.Size(), 1<<16))
		if _, err := content.ReadAt(start, 0); err != nil {
			return Source{}, err
		}
		for _, format := range refused {
			if bytes.HasPrefix(start, []byte(format.start)) {
				return Source{}, errors.New(format.cure)
			}
		}
		if bytes.HasPrefix(start, []byte(idxPictures)) {
			return readIDX(path, content)
		}
		if file, err := mat5.Read(content); !errors.Is(err, mat5.ErrNotMAT) {
			return Source{variables: flatten("", file)}, err
		}
		if arff.Match(start) {
			return Source{}, errors.New("it is an ARFF file; save it as CSV in Weka, or delete its lines down to @data")
		}
		if libsvm.Match(start) && opt.Separator == 0 {
			return Source{}, errors.New("it is a LIBSVM file; convert it with scikit-learn's load_svmlight_file and scipy.io.savemat, or add -sep blank if it is a table")
		}
		return readTable(content, opt)
	})
}

// readTable reads a text table.
func readTable(text io.ReaderAt, opt Options) (s Source, err error) {
	file, err := table.Open(text, opt.Separator)
	if err != nil {
		return s, err
	}
	header, err := hasHeader(file, opt)
	if err != nil {
		return s, err
	}
	for _, title := range file.Titles {
		s.remarks = append(s.remarks, fmt.Sprintf("line %d is a title, so it is left out", title.Line))
	}
	if s.table, err = file.Read(header, model.Number); err != nil {
		return s, err
	}
	switch name := repeated(s.table.Names); {
	case s.table.Rows() == 0:
		return s, errors.New("it holds no examples below its header; give a row for each, or add -header no")
	case name != "" && opt.Header == "":
		return s, fmt.Errorf("line %d names two columns %s; give each its own name, or add -header yes to do without names", file.Head[0].Line, cli.Quote(name))
	case name != "":
		s.table.Names = nil
	}
	return s, nil
}

// repeated returns a name that occurs twice, or "".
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

// readFile decodes a file's bytes, unpacked if they are gzipped. Its errors leave it to the caller to name the path.
func readFile[T any](path string, decode func(*io.SectionReader) (T, error)) (none T, err error) {
	f := os.Stdin
	if path != "-" {
		if f, err = os.Open(path); err != nil {
			return none, errors.Unwrap(err)
		}
		defer f.Close()
	}
	var content *io.SectionReader
	switch info, err := f.Stat(); {
	case err != nil:
		return none, errors.Unwrap(err)
	case info.IsDir():
		return none, errors.New("it is a folder; name a file")
	case info.Mode().IsRegular():
		content = io.NewSectionReader(f, 0, info.Size())
	default:
		if content, err = inMemory(f); err != nil {
			return none, err
		}
	}
	if unpacked, notGzip := gzip.NewReader(io.NewSectionReader(content, 0, content.Size())); notGzip == nil {
		if content, err = inMemory(unpacked); err != nil {
			return none, fmt.Errorf("it cannot be unpacked: %w", err)
		}
	}
	if content.Size() == 0 {
		return none, errors.New("the file is empty; copy or save it again")
	}
	return decode(content)
}

// inMemory reads a stream, which unlike a regular file cannot be read twice.
func inMemory(r io.Reader) (*io.SectionReader, error) {
	const maxBytes = 4 * mat5.MaxNumbers
	data, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if len(data) > maxBytes {
		err = fmt.Errorf("it passes the limit of %d bytes from a pipe or from gzip; save it to a plain file", maxBytes)
	}
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), err
}
