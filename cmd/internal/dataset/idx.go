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

	"github.com/backprop-go/backprop/mat5"
)

const idxPictures, idxLabels = "\x00\x00\x08\x03", "\x00\x00\x08\x01"

// readIDX returns the pictures in content as X and, if their file lies beside path, the labels as y.
func readIDX(path string, content *io.SectionReader) (mat5.File, error) {
	dims, pixels, err := idxArray(content, idxPictures)
	if err != nil {
		return nil, err
	}
	// mat5 stacks the pictures with each one's pixels column by column.
	count, height, width := dims[0], dims[1], dims[2]
	byRows := make([]byte, height*width)
	for picture := range slices.Chunk(pixels, len(byRows)) {
		copy(byRows, picture)
		for k, v := range byRows {
			picture[k%width*height+k/width] = v
		}
	}
	x := mat5.NewUint8(len(pixels), 1, pixels)
	x.Dims = []int{height, width, count}
	file := mat5.File{{Name: "X", Array: x}}

	folder, name := filepath.Split(path)
	beside := strings.NewReplacer("images-idx3", "labels-idx1", "images.idx3", "labels.idx1").Replace(name)
	if beside == name {
		return file, nil
	}
	content, done, err := contents(folder + beside)
	if errors.Is(err, fs.ErrNotExist) {
		return file, nil
	}
	var labels []byte
	if err == nil {
		defer done()
		_, labels, err = idxArray(content, idxLabels)
	}
	if err != nil {
		return nil, fmt.Errorf("its labels in %s: %w", beside, err)
	}
	return append(file, mat5.Var{Name: "y", Array: mat5.NewUint8(len(labels), 1, labels)}), nil
}

// idxArray reads an IDX file that starts with magic, whose last byte counts the dimensions.
func idxArray(content *io.SectionReader, magic string) (dims []int, data []byte, err error) {
	errDamaged := errors.New("the IDX file is cut short or damaged; fetch it again")
	header := make([]byte, 4+4*magic[3])
	if _, err := io.ReadFull(content, header); err != nil || string(header[:4]) != magic {
		return nil, nil, errDamaged
	}
	size := 1.0 // a float cannot wrap around
	for field := range slices.Chunk(header[4:], 4) {
		n := binary.BigEndian.Uint32(field)
		dims, size = append(dims, int(n)), size*float64(n)
	}
	if size == 0 || size != float64(content.Size())-float64(len(header)) {
		return nil, nil, errDamaged
	}
	if size > mat5.MaxNumbers {
		return nil, nil, fmt.Errorf("it passes the limit of %d numbers in a file; use a part of it", mat5.MaxNumbers)
	}
	data = make([]byte, int(size))
	_, err = io.ReadFull(content, data)
	return dims, data, err
}
