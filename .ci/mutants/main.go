// Mutants proves that the tests can fail. It plants one small fault at a time
// in the equations and the line search, and demands that the package's short
// tests notice, without the course's weights. The tree is left alone.
//
// Run it from the top of the repository:
//
//	go run ./.ci/mutants
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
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

func main() {
	log.SetFlags(0)
	scratch, err := os.MkdirTemp("", "mutants")
	if err != nil {
		log.Fatal(err)
	}
	err = plantAll(scratch)
	os.RemoveAll(scratch)
	if err != nil {
		log.Fatal(err)
	}
}

func plantAll(scratch string) error {
	planted, missed := 0, 0
	for _, file := range slices.Concat(lesson, training) {
		source, err := os.ReadFile(file.path)
		if err != nil {
			return err
		}
		if caught, err := test(scratch, file.path, string(source)); caught || err != nil {
			return fmt.Errorf("%s: the tests fail with no fault planted (%v)", file.path, err)
		}
		for _, f := range file.faults {
			name := fmt.Sprintf("%s (%s): %q to %q", file.path, f.equation, f.right, f.wrong)
			if n := strings.Count(string(source), f.right); n != 1 {
				return fmt.Errorf("%s: the text stands %d times, not once", name, n)
			}
			caught, err := test(scratch, file.path, strings.Replace(string(source), f.right, f.wrong, 1))
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			if planted++; !caught {
				missed++
				fmt.Println("not caught:", name)
			}
		}
	}
	if missed > 0 {
		return fmt.Errorf("%d of %d planted faults were not caught", missed, planted)
	}
	fmt.Printf("all %d planted faults were caught\n", planted)
	return nil
}

// test runs the tests beside path as if that file held source. A fault that
// does not compile, or that only hangs, proves nothing and is an error.
func test(scratch, path, source string) (failed bool, err error) {
	mutant, overlay, binary := filepath.Join(scratch, "mutant.go"), filepath.Join(scratch, "overlay.json"), filepath.Join(scratch, "test.exe")
	replace, err := json.Marshal(map[string]map[string]string{"Replace": {path: mutant}})
	if err != nil {
		return false, err
	}
	for name, text := range map[string]string{mutant: source, overlay: string(replace)} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			return false, err
		}
	}
	build := exec.Command("go", "test", "-c", "-vet=off", "-overlay", overlay, "-o", binary, "./"+filepath.Dir(path))
	if output, err := build.CombinedOutput(); err != nil {
		return false, fmt.Errorf("%w\n%s", err, output)
	}
	run := exec.Command(binary, "-test.short", "-test.failfast", "-test.timeout=60s")
	run.Dir = scratch // from here the course's weights cannot be found
	output, err := run.CombinedOutput()
	if err != nil && (!strings.Contains(string(output), "--- FAIL") || strings.Contains(string(output), "test timed out")) {
		return false, fmt.Errorf("%w\n%s", err, output)
	}
	return err != nil, nil
}
