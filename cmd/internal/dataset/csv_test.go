package dataset

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// loadText reads a CSV file in which "|" ends a line.
func loadText(text string, opt Options) (*Set, error) {
	l := &loader{opt: opt}
	t, err := l.readCSV(strings.NewReader(strings.ReplaceAll(text, "|", "\n")))
	if err == nil {
		err = l.fromTable(t)
	}
	return l.finish("f", err)
}

// outcome returns a set as "names: features=label …", or else the error.
func outcome(s *Set, err error) string {
	if err != nil {
		return err.Error()
	}
	var parts []string
	if s.Names != nil {
		parts = append(parts, strings.Join(s.Names, ",")+":")
	}
	for i := range s.X.Rows() {
		part := strings.ReplaceAll(strings.Trim(fmt.Sprint(s.X.Row(i)), "[]"), " ", ",")
		if s.Classes != nil {
			part += "=" + s.Labels[s.Classes[i]]
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

// expect compares an outcome with a set or, after "!", with part of an error.
func expect(t *testing.T, name string, s *Set, err error, want string) {
	t.Helper()
	part, refused := strings.CutPrefix(want, "!")
	if got := outcome(s, err); refused != (err != nil) || !strings.Contains(got, part) || !refused && got != want {
		t.Errorf("%q:\n got %s\nwant %s", name, got, want)
	}
}

var csvForms = map[string]string{
	"clean":            "a,b,kind|5.5,-2,cat|1.25,30,dog|4,7,cat|",
	"no last newline":  "a,b,kind|5.5,-2,cat|1.25,30,dog|4,7,cat",
	"semicolons":       "a;b;kind|5,5;-2;cat|1,25;30;dog|4;7;cat|",
	"semicolon points": "a;b;kind|5.5;-2;cat|1.25;30;dog|4;7;cat|",
	"tabs":             "a\tb\tkind|5.5\t-2\tcat|1.25\t30\tdog|4\t7\tcat|",
	"tabs and commas":  "a\tb\tkind|5,5\t-2\tcat|1,25\t30\tdog|4\t7\tcat|",
	"quoted commas":    `"a","b","kind"|"5,5",-2,"cat"|"1,25",30,"dog"|4,7,"cat"|`,
	"Windows":          "\uFEFF\"a\",b,kind\r|5.5,-2,cat\r|1.25,30,dog\r|4,7,cat\r|",
	"blank rows":       "|,,|a,b,kind||5.5,-2,cat| , ,|1.25,30,dog|4,7,cat|||",
	"titles":           "Pets of 2024|Weighed, measured|Source,,|a,b,kind|5.5,-2,cat|1.25,30,dog|4,7,cat|",
	"sep line":         "sep=;|a;b;kind|5,5;-2;cat|1,25;30;dog|4;7;cat|",
	"spaces":           `a , b , kind|5.5 , -2 , cat |1.25, +30, "dog"|4.,7e0,cat|`,
	"empty columns":    ",a,b,kind,,|,5.5,-2,cat,,|,1.25,30,dog,,|,4,7,cat|",
	"row numbers":      "n,a,b,kind|1,5.5,-2,cat|2,1.25,30,dog|3,4,7,cat|",
	"pandas index":     ",a,b,kind|17,5.5,-2,cat|3,1.25,30,dog|8,4,7,cat|",
	"two ids":          "Unnamed: 0,PetId,a,b,kind|4,P7,5.5,-2,cat|2,P1,1.25,30,dog|9,P3,4,7,cat|",
}

func TestEveryFormOfCSVGivesTheSameSet(t *testing.T) {
	for name, text := range csvForms {
		s, err := loadText(text, Options{})
		expect(t, name, s, err, "a,b: 5.5,-2=cat 1.25,30=dog 4,7=cat")
	}
}

var csvCases = []struct{ text, y, want string }{
	// Headers.
	{"5.5,2,cat|1,30,dog", "", "5.5,2=cat 1,30=dog"},
	{"Pets|5,5;2;cat|1;30;dog", "", "5.5,2=cat 1,30=dog"},
	{"1,2,other|5,3,0|4,9,other|7,7,0", "", "1,2=other 5,3=0 4,9=other 7,7=0"},
	{"2019,2020,kind|5,3,0|4,9,1", "", "2019,2020: 5,3=0 4,9=1"},
	{"0,1,2|5.5,3,0|4,9,1", "", "0,1: 5.5,3=0 4,9=1"},
	{",0,1,2|0,5,3,0|1,4,9,1", "", "0,1: 5,3=0 4,9=1"},
	{"0,1,2|5,3,0|4,9,1|3,3,2", "", "!line 1 counts the columns, so it may be a header"},
	{"400,410,kind" + strings.Repeat("|5,3,cat|4,9,dog", 4), "", `!line 1 has the only label "kind", so it may be a header`},
	{"2019,2020,class|5,3,a|4,9,b|4,3,a|7,7,b", "", "2019,2020: 5,3=a 4,9=b 4,3=a 7,7=b"},
	{"2019,2020,Label|5,3,a|4,9,b", "", "2019,2020: 5,3=a 4,9=b"},
	{"2019,2020,kind|5,3,a|4,9,b|4,3,a|7,7,b", "", `!line 1 has the only label "kind", so it may be a header`},
	{"0,1,0|1.5,2.5,0|5.5,6.1,1", "", "!line 1 counts the columns, so it may be a header"},
	{",0,1,0|0,1,2,0|1,5,6,1", "", "!line 1 counts the columns, so it may be a header"},
	{"0,1,0|1,1,1|0,0,0|1,0,0", "", "0,1=0 1,1=1 0,0=0 1,0=0"},
	{"Survey,,|Year:,2024,|a,b,kind|5,3,0|4,9,1", "", "a,b: 5,3=0 4,9=1"},
	{"5,3,|4,9,1|3,3,0", "", "!line 1, column 3: the label is empty"},
	{"True,False,yes|False,False,no", "", "1,0=yes 0,0=no"},
	{"a,b|5,3,0|4,9,1", "", "!line 1 looks like a header, but does not name all 3 columns"},
	{"a,a,y|5,3,0|4,9,1", "", `!line 1 names two columns "a"`},
	{"a,b,y", "", "!it holds no examples"},
	{"5,NA,0|4,9,1|3,3,1", "", `!line 1, column 2: "NA" is not a finite number`},
	{"?,?,cat|4,9,dog|3,3,cat", "", `!line 1, column 1: "?"`},
	{"5.5,x,0|4,9,1|3,3,1", "", `!line 1, column 2: "x" is text among the features`},

	// Decimal marks.
	{"1.234,0|2.345,1", "", "1.234=0 2.345=1"},
	{"1,234;0|2,345;1", "", "1.234=0 2.345=1"},
	{"1.234;0|0.345;1", "", "1.234=0 0.345=1"},
	{"1.234;0|987;1", "", "!1.234 (line 1, column 1) may have decimals or thousands"},
	{`"1,234",0|987,1`, "", "!1,234 (line 1, column 1) may have decimals or thousands"},
	{"1,234\t0|987\t1", "", "!1,234 (line 1, column 1) may have decimals or thousands"},
	{`5,"1,000"|7,2`, "", "!1,000 (line 1, column 2) may have decimals or thousands"},
	{"2,5;1.234;0|3,5;987;1", "", "!2,5 (line 1, column 1) and 1.234 (line 1, column 2) use different marks"},
	{"a;y|1.234,5;0|3;1", "", `!line 2, column "a": "1.234,5" is not a plain number`},
	{"a,y|5,5,0|3,1|4,0", "", "!line 2 has 3 cells, but the table has 2 columns"},

	// Cells.
	{"a,b,y|5,,0|4,9,1", "", `!line 2, column "b": empty cell`},
	{"a\tb\ty|5\t\t0|4\t9\t1", "", `!line 2, column "b": empty cell`},
	{"a,b,y|5,3,0|4,1e999,1", "", `!line 3, column "b": "1e999" is not a finite number`},
	{"a,b,y|5,3,0|4,0x10,1", "", `!"0x10" is not a plain number`},
	{"a,b,y|5,3,0|4,9,1|7,1", "", "!line 4 has 2 cells"},
	{`a,y|5,0|4,"1|3,0`, "", "!line 3: a quotation mark is out of place"},
	{"a,y|5,caf\xe9|4,tea", "", "!line 2 is not UTF-8"},
	{"\xff\xfea\x00,\x00y\x00", "", "!neither a MAT-file nor UTF-8"},
	{"a,y\r5,0\r4,1\r", "", "!lone carriage return"},
	{"5 3 0|4 9 1", "", "!commas, semicolons or tabs"},

	// Labels.
	{"5,1|4,1.0|3,1 |9,+1|8,-0|7,0e0", "", "5=1 4=1 3=1 9=1 8=0 7=0"},
	{"5,007|4,9007199254740993|7,9007199254740992", "", "5=007 4=9007199254740993 7=9007199254740992"},
	{"5,a|4,A", "", "5=a 4=A"},
	{"5,01|4,1", "", `!both "01" and "1"`},
	{"5,Yes|4,no|7,yes", "", `!both "Yes" and "yes"`},
	{"5,no.|4,no", "", `!both "no" and "no."`},
	{"5,0|4,NA|7,1", "", `!line 2, column 2: "NA" marks an unknown label`},
	{"5,0|4,-Inf|7,1", "", `!"-Inf" marks an unknown label`},
	{"5,0|4,|7,1", "", "!line 2, column 2: the label is empty"},
	{"5,1|4,1", "", "!one class only"},
	{"0,1|0,2|0,3|0,4|0,5|0,6|0,7|0,8|0,9|0,10|0,11", "", "!11 different values in 11 examples"},

	// Which column.
	{"1,5,0.5|0,4,2|1,3,3", "", "!give labels that are whole numbers or names of classes (if the labels are in column 1, add -y 1)"},
	{"kind,a,b|cat,5,0|dog,4,1|cat,3,1", "", `!(if the labels are in column "kind", add -y kind)`},
	{"kind,a,b|cat,5,0|dog,4,1", "KIND", "a,b: 5,0=cat 4,1=dog"},
	{"1,5,0|2,4,1|3,9,1", "1", "5,0=1 4,1=2 9,1=3"},
	{"a,b|5,0|4,1", "3", `!there is no column "3"; give -y a number from 1 to 2 or one of a, b`},
	{"label,a,b|1,5,0|0,4,1|1,3,1", "", "!choose with -y label or -y b"},
	{"class,a,label|1,5,0|0,4,1|1,3,1", "", "class,a: 1,5=0 0,4=1 1,3=1"},
	{"x,y,colour|1,5,0|0,4,1|1,5,1", "", "x,y: 1,5=0 0,4=1 1,5=1"},
	{"1,0|2,0|3,1", "", "1=0 2=0 3=1"},
	{"2,5,0|1,4,1|3,9,1", "", "2,5=0 1,4=1 3,9=1"},
	{"7,5,0|3,5,1|1,5,0|9,5,1|2,5,0|11,5,1|4,5,0|10,5,1|5,5,0|8,5,1|6,5,0", "", "5=0 5=1 5=0 5=1 5=0 5=1 5=0 5=1 5=0 5=1 5=0"},

	// One-hot blocks and binary features.
	{"5,1,0,0|4,0,0,1|9,0,1,0", "", "5=1 4=3 9=2"},
	{"a,dog,cat|5,1,0|4,0,1", "", "a: 5=dog 4=cat"},
	{"a,dog,cat|5,True,False|4,FALSE,true", "", "a: 5=dog 4=cat"},
	{"a,b,ok|5,True,True|4,True,False", "", "a,b: 5,1=True 4,1=False"},
	{"a,0,1|5,1,0|4,0,1", "", "a: 5=0 4=1"},
	{"a,3,7|5,1,0|4,0,1", "", "a: 5=3 4=7"},
	{"0,1,2|5.5,1,0|4,0,1", "", "0: 5.5=1 4=2"},
	{"a,b,label|5,1,0|4,0,1", "", "a,b: 5,1=0 4,0=1"},
	{"0,0,0|0,1,1|1,0,1|1,1,0", "", "0,0=0 0,1=1 1,0=1 1,1=0"},
	{"5,1,0,0|4,0,1,1|9,0,1,0", "", "5,1,0=0 4,0,1=1 9,0,1=0"},
}

func TestCSVIsReadRightOrRefusedByCause(t *testing.T) {
	for _, c := range csvCases {
		s, err := loadText(c.text, Options{Y: c.y})
		expect(t, c.text, s, err, c.want)
	}
}

func TestClassesAreSorted(t *testing.T) {
	s, err := loadText("0,b|0,10|0,-1|0,B|0,9", Options{})
	if err != nil || !slices.Equal(s.Labels, []string{"-1", "9", "10", "B", "b"}) || !slices.Equal(s.Classes, []int{4, 2, 0, 3, 1}) {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestOptionalLabels(t *testing.T) {
	for _, c := range []struct{ text, y, want string }{
		{"5,0.5|4,2", "", "5,0.5 4,2"},
		{"5|4", "", "5 4"},
		{"5,0|4,1|9,1", "", "5=0 4=1 9=1"},
		{"5,0|4,1|9,1", "none", "5,0 4,1 9,1"},
		{"5,cat|4,cat", "", "5=cat 4=cat"},
	} {
		s, err := loadText(c.text, Options{Y: c.y, Labels: Optional})
		expect(t, c.text, s, err, c.want)
	}
}

func TestTablesAreMatchedToTheModel(t *testing.T) {
	named := &Layout{Features: 2, Names: []string{"a", "b"}, Labels: []string{"cat", "dog", "emu"}}
	bare := &Layout{Features: 2, Labels: []string{"0", "1", "2"}}
	labelsFirst := &Layout{Features: 2, Labels: []string{"0", "1"}, LabelColumn: 1}
	years := &Layout{Features: 2, Names: []string{"2019", "2020"}, Labels: []string{"0", "1"}}
	numbered := &Layout{Features: 2, Labels: []string{"0", "1"}, RowNumbers: true}
	for _, c := range []struct {
		like          *Layout
		need          Need
		text, y, want string
	}{
		{named, Ignored, "B,remark,a|7,nice,5", "", "a,B: 5,7"},
		{named, Ignored, "a,b,kind|5,7,|4,9,", "", "a,b: 5,7 4,9"},
		{named, Ignored, "5,7,yak", "", "5,7"},
		{named, Ignored, "a,c|5,7", "", `!no column holds the model's feature "b"`},
		{named, Required, "id,kind,b,a|9,emu,7,5", "", "a,b: 5,7=emu"},
		{named, Required, "a,b,emu,cat|5,7,1,0|4,9,0,1", "", "a,b: 5,7=emu 4,9=cat"},
		{named, Required, "a,b,kind,remark|5,7,emu,nice", "", `!the labels could be in any of columns "kind", "remark"`},
		{named, Required, "a,b,kind,remark|5,7,emu,nice", "kind", "a,b: 5,7=emu"},
		{named, Required, "a,b|5,7", "", "!there are no labels"},
		{named, Required, "5,7,cat|4,9,yak", "", `!line 2, column 3: the model lacks the label "yak"`},
		{named, Required, "5,7,0,0,1", "", "!do not match the model's labels"},
		{bare, Required, "5,7,2.0", "", "5,7=2"},
		{bare, Required, "5,7,0,0,1|4,9,1,0,0", "", "5,7=2 4,9=0"},
		{bare, Required, "5,7", "", "!it has 2 columns, but the model takes 2 features and a label"},
		{bare, Required, "5,7,3,1", "4", "!the examples have 3 features, but the model takes 2"},
		{bare, Required, "2,7,0|1,9,0", "", "!the labels could be in column 1 or column 3"},
		{bare, Ignored, "2,7,0|1,9,0", "", "!the labels could be in column 1 or column 3"},
		{bare, Ignored, "2,7,0|1,9,0", "1", "7,0 9,0"},
		{bare, Ignored, "label,a,b|1,7,0|0,9,1|1,3,2", "", `!the labels could be in column "label" or column "b"`},
		{bare, Ignored, "1,5|2,4|3,9", "", "1,5 2,4 3,9"},
		{bare, Ignored, "11,5,7|12,4,9|13,9,9", "", "5,7 4,9 9,9"},
		{bare, Ignored, "11,5,0|12,4,1|13,9,1", "", "!either column 1 numbers the rows or column 3 holds labels"},
		{bare, Ignored, "5,7,8", "", "!column 3 does not hold its labels"},
		{bare, Ignored, "5", "", "!it has 1 columns, but the model takes 2 features"},
		{years, Ignored, "2019,2020|1.5,2|5,6", "", "2019,2020: 1.5,2 5,6"},
		{years, Ignored, "2019,2021|5,6", "", "2019,2021 5,6"},
		{numbered, Ignored, "9,90,1|17,88,0", "", "!either column 1 numbers the rows or column 3 holds labels"},
		{numbered, Required, "9,90,1|17,88,0", "", "!either column 1 numbers the rows or column 3 holds labels"},
		{numbered, Ignored, "9,90,1|17,88,0", "1", "90,1 88,0"},
		{numbered, Required, "9.5,90,1|17,88,0", "", "9.5,90=1 17,88=0"},
		{labelsFirst, Ignored, "1,5,0|0,4,1", "", "5,0 4,1"},
		{labelsFirst, Required, "1,5,0|0,4,1", "", "5,0=1 4,1=0"},
	} {
		s, err := loadText(c.text, Options{Like: c.like, Labels: c.need, Y: c.y})
		expect(t, c.text, s, err, c.want)
	}
}

func TestLoadAnnouncesItsChoices(t *testing.T) {
	t.Chdir(t.TempDir())
	text := "Pets\nid,a,kind\n" + strings.Repeat("0,5,cat\n0,4,dog\n", 4) + "0,4,dgo\n"
	for _, name := range []string{"pets.csv", "pets.mat"} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var heard []string
	_, err := Load("pets.csv", Options{Remark: func(line string) { heard = append(heard, line) }})
	if want := []string{
		"pets.csv: line 1 is a title, so it is left out",
		`pets.csv: column "id" only numbers the rows, so it is left out`,
		`pets.csv: the labels are in column "kind"`,
		`pets.csv: line 11 is the only example of class "dgo"; is that right?`,
	}; err != nil || !slices.Equal(heard, want) {
		t.Errorf("heard %q, error %v", heard, err)
	}
	s, err := Load("pets.csv", Options{X: "a"})
	expect(t, "-x", s, err, "!pets.csv: -x names a variable of a MAT-file")
	s, err = Load("pets.mat", Options{})
	expect(t, "text as .mat", s, err, "!pets.mat: not a MAT-file")
	s, err = Load(filepath.Join("no", "file.csv"), Options{})
	expect(t, "missing", s, err, "!file.csv: ")
}

// commas is an endless file of empty cells.
type commas []byte

func (c commas) ReadAt(p []byte, _ int64) (int, error) { return copy(p, c), nil }

func TestCSVPastTheLimitIsRefusedUnread(t *testing.T) {
	if testing.Short() {
		t.Skip("counts to the limit")
	}
	_, err := new(loader).readCSV(commas(strings.Repeat(",", 1<<16)))
	expect(t, "endless", nil, err, "!passes the limit of")
}

// FuzzCSV checks that any text gives a sound set or an error, and that a
// model of that set reads the same text in the same way or refuses it.
func FuzzCSV(f *testing.F) {
	for _, text := range csvForms {
		f.Add(text, "")
	}
	for _, c := range csvCases {
		f.Add(c.text, c.y)
	}
	f.Fuzz(func(t *testing.T, text, y string) {
		for _, need := range []Need{Required, Optional} {
			s, err := loadText(text, Options{Y: y, Labels: need})
			if err != nil {
				continue
			}
			if slices.ContainsFunc(s.X.Flat(), func(v float64) bool { return !isFinite(v) }) {
				t.Fatalf("a feature is not finite: %s", outcome(s, nil))
			}
			if need == Optional {
				continue
			}
			if len(s.Classes) != s.X.Rows() || len(s.Labels) < 2 {
				t.Fatalf("%d examples, classes %v, labels %q", s.X.Rows(), s.Classes, s.Labels)
			}
			if again, err := loadText(text, Options{Like: &s.Layout}); err == nil && outcome(again, nil) != outcome(s, nil) {
				t.Fatalf("trained on %s\nevaluated %s", outcome(s, nil), outcome(again, nil))
			}
			if again, err := loadText(text, Options{Like: &s.Layout, Labels: Ignored}); err == nil && !slices.Equal(again.X.Flat(), s.X.Flat()) {
				t.Fatalf("trained on %s\npredicted %s", outcome(s, nil), outcome(again, nil))
			}
		}
	})
}
