package dataset

// MNIST's IDX files: four bytes of type, a big-endian uint32 for each
// dimension, and then one byte for each pixel, row by row, or for each label.

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/table"
	"github.com/backprop-go/backprop/mat5"
)

const idxPictures, idxLabels = "\x00\x00\x08\x03", "\x00\x00\x08\x01"

// readIDX returns the pictures in content as X and, if their file lies beside path, the labels as y.
func readIDX(path string, content *io.SectionReader) (Source, error) {
	x, err := idxArray(content, idxPictures)
	if err != nil {
		return Source{}, err
	}
	folder, name := filepath.Split(path)
	beside := strings.NewReplacer("images-idx3", "labels-idx1", "images.idx3", "labels.idx1").Replace(name)
	if beside == name {
		return Source{variables: variables{{"X", x}}}, nil
	}
	y, err := readFile(folder+beside, func(labels *io.SectionReader) (*mat5.Array, error) { return idxArray(labels, idxLabels) })
	if errors.Is(err, fs.ErrNotExist) {
		return Source{variables: variables{{"X", x}}}, nil
	} else if err != nil {
		return Source{}, fmt.Errorf("its labels in %s: %w", beside, err)
	}
	return Source{variables: variables{{"X", x}, {"y", y}}}, nil
}

// idxArray reads an IDX file that starts with magic, whose last byte counts the dimensions.
func idxArray(content *io.SectionReader, magic string) (*mat5.Array, error) {
	errDamaged := errors.New("the IDX file is cut short or damaged; fetch it again")
	header := make([]byte, 4+4*magic[3])
	if _, err := io.ReadFull(content, header); err != nil || string(header[:4]) != magic {
		return nil, errDamaged
	}
	dims, size := []int(nil), 1.0 // a float cannot wrap around
	for field := range slices.Chunk(header[4:], 4) {
		n := binary.BigEndian.Uint32(field)
		dims, size = append(dims, int(n)), size*float64(n)
	}
	if size == 0 || size != float64(content.Size())-float64(len(header)) {
		return nil, errDamaged
	} else if size > mat5.MaxNumbers {
		return nil, table.ErrLimit
	}
	data := make([]byte, int(size))
	if _, err := io.ReadFull(content, data); err != nil || magic == idxLabels {
		return mat5.NewUint8(len(data), 1, data), err
	}

	// A MAT-file's stack has each picture's pixels column by column.
	count, height, width := dims[0], dims[1], dims[2]
	byRows := make([]byte, height*width)
	for picture := range slices.Chunk(data, len(byRows)) {
		copy(byRows, picture)
		for k, v := range byRows {
			picture[k%width*height+k/width] = v
		}
	}
	stack := mat5.NewUint8(len(data), 1, data)
	stack.Dims = []int{height, width, count}
	return stack, nil
}
