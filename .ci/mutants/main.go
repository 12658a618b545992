// Mutants proves that the tests can fail. It plants one small fault at a time
// in the equations and the line search, and demands that the package's short
// tests notice, without the course's weights. A fault in the loops that people
// read must also fail the tour, with those weights and without. The faults are
// given to the compiler as an overlay, so no source file changes.
//
// Run it from the top of the repository:
//
//	go run ./.ci/mutants
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A fault turns the text right, which stands once in its file, into wrong.
type fault struct{ equation, right, wrong string }

// A file is a source file and the faults to plant in it.
type file struct {
	path   string
	faults []fault
}

// loops is the file whose faults the tour must notice.
const loops = "network/backprop.go"

func main() {
	log.SetFlags(0)
	weights := []string{""} // the tour's -weights; "" means the built-in ones
	for _, folder := range []string{"testdata", "../shared/course"} {
		path, err := filepath.Abs(filepath.Join(folder, "PRML_NN_weights.mat"))
		if _, absent := os.Stat(path); err == nil && absent == nil {
			weights = []string{"", path}
		}
	}
	if len(weights) == 1 {
		fmt.Println("the course's weights are absent, so the tour runs only without them")
	}

	results, cores := make(chan error), make(chan struct{}, runtime.GOMAXPROCS(0))
	files, planted := slices.Concat(lesson, training), 0
	for _, file := range files {
		planted += len(file.faults)
		for _, f := range append([]fault{{}}, file.faults...) { // the zero fault is the control
			go func() {
				cores <- struct{}{}
				err := try(file.path, f, weights)
				<-cores
				if err != nil {
					err = fmt.Errorf("%s (%s): %q to %q: %w", file.path, f.equation, f.right, f.wrong, err)
				}
				results <- err
			}()
		}
	}
	var failures error
	for range len(files) + planted {
		failures = errors.Join(failures, <-results)
	}
	if failures != nil {
		log.Fatal(failures)
	}
	fmt.Printf("all %d planted faults were caught\n", planted)
}

// try plants f in the file at path, and returns an error unless each judge
// notices. With the zero fault, each judge must pass instead.
func try(path string, f fault, weights []string) error {
	source, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	faulty := f != fault{}
	if n := strings.Count(string(source), f.right); faulty && n != 1 {
		return fmt.Errorf("the text stands %d times, not once", n)
	}
	scratch, err := os.MkdirTemp("", "mutants")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	mutant, overlay, binary := filepath.Join(scratch, "mutant.go"), filepath.Join(scratch, "overlay.json"), filepath.Join(scratch, "judge.exe")
	replace, err := json.Marshal(map[string]map[string]string{"Replace": {path: mutant}})
	if err := errors.Join(err, os.WriteFile(overlay, replace, 0o600),
		os.WriteFile(mutant, []byte(strings.Replace(string(source), f.right, f.wrong, 1)), 0o600)); err != nil {
		return err
	}

	// A fault that does not compile, or that only hangs, proves nothing. So a
	// judge must fail with its own word for a failed check.
	build := func(args ...string) error {
		flags := []string{"-overlay", overlay, "-ldflags=-s -w", "-o", binary}
		if output, err := exec.Command("go", slices.Insert(args, 1, flags...)...).CombinedOutput(); err != nil {
			return fmt.Errorf("%w\n%s", err, output)
		}
		return nil
	}
	judge := func(word string, args ...string) error {
		run := exec.Command(binary, args...)
		run.Dir = scratch // from here the course's weights cannot be found
		output, err := run.CombinedOutput()
		switch {
		case err == nil && faulty:
			return fmt.Errorf("not caught by %q", args)
		case err != nil && (!faulty || !strings.Contains(string(output), word) || strings.Contains(string(output), "test timed out")):
			return fmt.Errorf("%q: %w\n%s", args, err, output)
		}
		return nil
	}

	if err := build("test", "-c", "-vet=off", "./"+filepath.Dir(path)); err != nil {
		return err
	}
	if err := judge("--- FAIL", "-test.short", "-test.failfast", "-test.timeout=60s"); err != nil || path != loops {
		return err
	}
	if err := build("build", "-buildvcs=false", "./cmd/backprop"); err != nil {
		return err
	}
	for _, w := range weights {
		err = errors.Join(err, judge("MISS", "tour", "-iters=1", "-weights="+w))
	}
	return err
}
