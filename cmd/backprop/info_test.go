package main

import (
	"encoding/json"
	"strings"
	"testing"
)

// The expected values restate the recipes in this folder's README.
const matFixtures = "../../testdata/mat/"

func TestInfoListsVariablesAsSafeText(t *testing.T) {
	const want = `name     type               first values, column by column
special  1×3 double         NaN +Inf 2
thing    1×1 gadget object  -
cancels  1×4 double         1e+17 1 NaN -1e+17
word     1×3 char           "é猫😀"
padded   2×3 char           "né😀" "ab"
names    1×2 cell           "x" "\x1b[31m"
even     1×2 int64          9007199254740992 1152921504606846976
`
	if stdout, stderr, status := backprop(t, "info", matFixtures+"scipy.mat"); status != 0 || stdout != want {
		t.Errorf("status %d, stderr %q, output\n%s", status, stderr, stdout)
	}
}

func TestInfoEntersStructsAndShortensLongRows(t *testing.T) {
	stdout, _, _ := backprop(t, "info", matFixtures+"octave_v7.mat")
	words := strings.Join(strings.Fields(stdout), " ")
	for _, want := range []string{"data.inner.y 2×1 double 7 8", "stack 2×3×2 double 1 2 3 4 5 6 7 8 … none"} {
		if !strings.Contains(words, want) {
			t.Errorf("no row %q in\n%s", want, stdout)
		}
	}
}

func TestInfoJSON(t *testing.T) {
	for file, variables := range map[string][]string{
		"octave_v7.mat": {
			`{"vars":[{"name":"X","class":"double","dims":[2,3],"complex":false,"sum":21.5,"first":[1,4,2,5,3,6.5]}`,
			`{"name":"none","class":"double","dims":[0,3],"complex":false,"sum":0,"first":[]}`,
			`{"name":"i64","class":"int64","dims":[1,2],"complex":false,"sum":0,"first":[-9223372036854775808,9223372036854775807]}`,
			`{"name":"flags","class":"logical","dims":[1,3],"complex":false,"sum":2,"first":[1,0,1]}`,
			`{"name":"z","class":"double","dims":[1,2],"complex":true}`,
			`{"name":"S","class":"sparse","dims":[3,3],"complex":false,"sum":24,"first":[0,8,0,7,0,9,0,0]}`,
			`{"name":"data","class":"struct","dims":[1,1],"complex":false},{"name":"people"`,
		},
		"scipy.mat": {
			`{"name":"special","class":"double","dims":[1,3],"complex":false,"sum":"Inf","first":["NaN","Inf",2]}`,
			`{"name":"thing","class":"object","dims":[1,1],"complex":false}`,
			`{"name":"cancels","class":"double","dims":[1,4],"complex":false,"sum":1,"first":[1e+17,1,"NaN",-1e+17]}`,
		},
	} {
		stdout, stderr, status := backprop(t, "info", matFixtures+file, "-json")
		if status != 0 || !json.Valid([]byte(stdout)) {
			t.Fatalf("%s: status %d, stderr %q, output %s", file, status, stderr, stdout)
		}
		for _, want := range variables {
			if !strings.Contains(stdout, want) {
				t.Errorf("no %s in %s", want, stdout)
			}
		}
	}
}

func TestInfoRefusesInOneLine(t *testing.T) {
	const path = matFixtures + "octave_v4.mat"
	stdout, stderr, status := backprop(t, "info", path, "-json")
	if status != 1 || stdout != "" || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, path+": MAT-file version 4") {
		t.Errorf("status %d, stdout %q, stderr %q", status, stdout, stderr)
	}
}
