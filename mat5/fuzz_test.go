package mat5

import (
	"bytes"
	"errors"
	"slices"
	"testing"
)

// survives reads data and uses whatever comes of it. Any error must be one of
// the package's own.
func survives(t *testing.T, data []byte) (File, error) {
	file, err := Read(bytes.NewReader(data))
	if err != nil && err != ErrNotMAT && !errors.As(err, new(FormatError)) && !errors.As(err, new(UnsupportedError)) {
		t.Fatalf("foreign error %v from %x", err, data)
	}
	for _, v := range file {
		file.Find(v.Name + ".X")
		use(t, v.Array)
	}
	return file, err
}

func use(t *testing.T, a *Array) {
	a.Strings()
	a.First(8)
	a.Rounds()
	if re, im, err := a.Parts(); err == nil {
		use(t, re)
		use(t, im)
	}
	if a.Len() < 1<<12 { // a sparse array may ask for gigabytes, within the limit
		floats, err := a.Floats()
		if err == nil && len(floats) != a.Len() {
			t.Fatalf("a %s has %d numbers", a.Describe(), len(floats))
		}
		a.Matrix()
		a.Transposed()
	}
	for _, cell := range a.Cells {
		use(t, cell)
	}
}

// pieces returns each variable of some fixtures as a file of its own.
func pieces(t testing.TB, names ...string) (files [][]byte) {
	for _, name := range names {
		for rest := fixture(t, name)[128:]; len(rest) > 0; {
			size := 8 + little.Uint32(rest[4:])
			files, rest = append(files, little.file(rest[:size])), rest[size:]
		}
	}
	return files
}

func TestEveryTruncationIsAnError(t *testing.T) {
	for _, data := range pieces(t, "octave_v6", "octave_v7", "scipy") {
		for size := range len(data) {
			// A header alone is a file without variables.
			if _, err := survives(t, data[:size]); err == nil && size != 128 {
				t.Errorf("no error for %d bytes of %x", size, data)
			}
		}
	}
}

func TestEveryChangedByteIsSurvived(t *testing.T) {
	flips := []byte{0x01, 0x02, 0x04, 0x08, 0x10, 0x80, 0xff}
	if testing.Short() {
		flips = []byte{0x81}
	}
	for _, data := range pieces(t, "octave_v6", "octave_odd", "scipy") {
		for i := 116; i < len(data); i++ { // the text before that is free
			for _, flip := range flips {
				data[i] ^= flip
				survives(t, data)
				data[i] ^= flip
			}
		}
	}
}

// FuzzRead also writes back what it can, which must read the same.
func FuzzRead(f *testing.F) {
	for _, data := range pieces(f, "octave_v6", "octave_v7", "octave_odd", "scipy") {
		f.Add(data)
	}
	f.Add(big.file(big.scalar("a", 1), big.compressed(big.scalar("b", 2))))
	f.Add(fixture(f, "octave_v4"))
	f.Add(fixture(f, "octave_odd_v6"))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := survives(t, data)
		var again bytes.Buffer
		if err == nil && Write(&again, file, false) == nil {
			if got, want := spellAll(parse(t, again.Bytes())), spellAll(file); !slices.Equal(got, want) {
				t.Errorf("wrote %q, read %q", want, got)
			}
		}
	})
}
