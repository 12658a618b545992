package dataset

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/backprop-go/backprop/network/model"
)

// loadText reads a table in which "|" ends a line.
func loadText(text string, opt Options) (model.Data, error) {
	source, err := readTable(strings.NewReader(strings.ReplaceAll(text, "|", "\n")), opt)
	if err != nil {
		return model.Data{}, err
	}
	return load("f", source, opt)
}

// outcome returns data as "names: features=label …", or else the error.
func outcome(d model.Data, err error) string {
	if err != nil {
		return err.Error()
	}
	var parts []string
	if d.Layout.Named() || d.Layout.Features() > len(d.Layout.Columns) {
		parts = append(parts, strings.Join(d.Layout.FeatureNames(), ",")+":")
	}
	for i := range d.X.Rows() {
		part := strings.ReplaceAll(strings.Trim(fmt.Sprint(d.X.Row(i)), "[]"), " ", ",")
		if d.Classes != nil {
			part += "=" + d.Labels[d.Classes[i]]
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

// like returns a model of the given labels and layout. Each name, which may be "", is a column of numbers.
func like(labels string, l model.Layout, names ...string) *model.Model {
	for _, name := range names {
		l.Columns = append(l.Columns, model.Column{Name: name})
	}
	return &model.Model{Labels: strings.Fields(labels), Layout: l, Scale: model.Scale{Mean: make([]float64, l.Features())}}
}

// expect compares an outcome with a set or, after "!", with part of an error.
func expect(t *testing.T, name string, s model.Data, err error, want string) {
	t.Helper()
	part, refused := strings.CutPrefix(want, "!")
	if got := outcome(s, err); refused != (err != nil) || !strings.Contains(got, part) || !refused && got != want {
		t.Errorf("%q:\n got %s\nwant %s", name, got, want)
	}
}

var csvForms = map[string]string{
	"clean":             "a,b,kind|5.5,-2,cat|1.25,30,dog|4,7,cat|",
	"no last newline":   "a,b,kind|5.5,-2,cat|1.25,30,dog|4,7,cat",
	"semicolons":        "a;b;kind|5,5;-2;cat|1,25;30;dog|4;7;cat|",
	"semicolon points":  "a;b;kind|5.5;-2;cat|1.25;30;dog|4;7;cat|",
	"tabs":              "a\tb\tkind|5.5\t-2\tcat|1.25\t30\tdog|4\t7\tcat|",
	"tabs and commas":   "a\tb\tkind|5,5\t-2\tcat|1,25\t30\tdog|4\t7\tcat|",
	"quoted commas":     `"a","b","kind"|"5,5",-2,"cat"|"1,25",30,"dog"|4,7,"cat"|`,
	"Windows":           "\uFEFF\"a\",b,kind\r|5.5,-2,cat\r|1.25,30,dog\r|4,7,cat\r|",
	"blank rows":        "|,,|a,b,kind||5.5,-2,cat| , ,|1.25,30,dog|4,7,cat|||",
	"titles":            "Pets of 2024|Weighed, measured|Source,,|a,b,kind|5.5,-2,cat|1.25,30,dog|4,7,cat|",
	"sep line":          "sep=;|a;b;kind|5,5;-2;cat|1,25;30;dog|4;7;cat|",
	"spaces":            `a , b , kind|5.5 , -2 , cat |1.25, +30, "dog"|4.,7e0,cat|`,
	"empty columns":     ",a,b,kind,,|,5.5,-2,cat,,|,1.25,30,dog,,|,4,7,cat|",
	"row numbers":       "index,a,b,kind|1,5.5,-2,cat|2,1.25,30,dog|3,4,7,cat|",
	"pandas index":      ",a,b,kind|17,5.5,-2,cat|3,1.25,30,dog|8,4,7,cat|",
	"old Mac":           "a,b,kind\r5.5,-2,cat\r1.25,30,dog\r4,7,cat\r",
	"blanks":            "   a   b kind|  5.5  -2 cat |1.25 \t30 \"dog\"|4 7 cat",
	"blanks and commas": "a b kind|5,5 -2 cat|1,25 30 dog|4 7 cat",
	"tabs that align":   "a\t\tb\tkind|5.5\t-2\tcat|1.25\t30\t\tdog|4\t\t\t7\tcat",
	"NumPy":             "# a b kind|5.5 -2 cat|1.25 30 dog|4 7 cat",
	"NumPy and commas":  "# Pets|# a,b,kind|5.5,-2,cat|1.25,30,dog|4,7,cat",
	"R":                 `"a" "b" "kind"|"1" 5.5 -2 "cat"|"2" 1.25 30 "dog"|"3" 4 7 "cat"`,
	"R and commas":      `"a","b","kind"|"Tom",5.5,-2,"cat"|"Rex",1.25,30,"dog"|"Kit",4,7,"cat"`,
	"two ids":           "Unnamed: 0,PetId,a,b,kind|4,P7,5.5,-2,cat|2,P1,1.25,30,dog|9,P3,4,7,cat|",
}

func TestEveryFormOfCSVGivesTheSameSet(t *testing.T) {
	for name, text := range csvForms {
		s, err := loadText(text, Options{})
		expect(t, name, s, err, "a,b: 5.5,-2=cat 1.25,30=dog 4,7=cat")
	}
}

// rows returns a line for each number from 1 to n, which takes the place of %d in format.
func rows(format string, n int) (text string) {
	for i := range n {
		text += "|" + fmt.Sprintf(format, i+1)
	}
	return text
}

var csvCases = []struct{ text, y, want string }{
	// Headers.
	{"5.5,2,cat|1,30,dog", "", "5.5,2=cat 1,30=dog"},
	{"Pets|5,5;2;cat|1;30;dog", "", "5.5,2=cat 1,30=dog"},
	{"1,2,other|5,3,0|4,9,other|7,7,0", "", "1,2=other 5,3=0 4,9=other 7,7=0"},
	{"2019,2020,kind|5,3,0|4,9,1", "", "2019,2020: 5,3=0 4,9=1"},
	{"0,1,2|5.5,3,0|4,9,1", "", "0,1: 5.5,3=0 4,9=1"},
	{",0,1,2|0,5,3,0|1,4,9,1", "", "0,1: 5,3=0 4,9=1"},
	{"0,1,2|5,3,0|4,9,1|3,3,2", "", "!line 1 could be a header or an example"},
	{"400,410,kind" + strings.Repeat("|5,3,cat|4,9,dog", 4), "", "!line 1 could be a header or an example"},
	{"2019,2020,class|5,3,a|4,9,b|4,3,a|7,7,b", "", "2019,2020: 5,3=a 4,9=b 4,3=a 7,7=b"},
	{"2019,2020,Label|5,3,a|4,9,b", "", "2019,2020: 5,3=a 4,9=b"},
	{"2019,2020,kind|5,3,a|4,9,b|4,3,a|7,7,b", "", "!line 1 could be a header or an example"},
	{"0,1,0|1.5,2.5,0|5.5,6.1,1", "", "!line 1 could be a header or an example"},
	{",0,1,0|0,1,2,0|1,5,6,1", "", "!line 1 could be a header or an example"},
	{"0,1,2|5,3,0|4,9,1", "", "!line 1 could be a header or an example"},
	{",0,1|0,5.5,0|1,4,1", "", "!line 1 could be a header or an example"},
	{"1,2,3|4,5,6", "", "1,2=3 4,5=6"},
	{"0,?,1|6,0.5,3|0,4,1", "3", "0,NaN=1 6,0.5=3 0,4=1"},
	{"0,1,0|1,1,1|0,0,0|1,0,0", "3", "0,1=0 1,1=1 0,0=0 1,0=0"},
	{"Survey,,|Year:,2024,|a,b,kind|5,3,0|4,9,1", "", "a,b: 5,3=0 4,9=1"},
	{"5,3,|4,9,1|3,3,0", "", "!line 1, column 3: the label is empty"},
	{"True,False,yes|False,False,no", "", "1,0=yes 0,0=no"},
	{"a,b|5,3,0|4,9,1", "", "!line 1 looks like a header, but does not name all the columns"},
	{`"a" "y"|"4" 5.5 0|"9" 2.5 1`, "", "!line 1 looks like a header, but does not name all the columns"},
	{"land,2019,2020" + rows("L%d,0.5,0|M%[1]d,1.5,1", 6), "", "!line 1 could be a header or an example"},
	{"ant,pink,yes|bee,red,no|cod,red,yes", "", "!line 1 could be a header or an example"},
	{"a,a,y|5,3,0|4,9,1", "", `!line 1 names two columns "a"`},
	{"a,b,y", "", "!it holds no examples"},
	{"5,NA,0|4,9,1|3,3,1", "", "5,NaN=0 4,9=1 3,3=1"},
	{"?,?,cat|4,9,dog|3,3,cat", "", "NaN,NaN=cat 4,9=dog 3,3=cat"},
	{"5.5,x,0|4,9,1|3,3,1", "", "!line 1 mixes numbers with text"},
	{"colour,size,kind|red,big,a|red,small,b|blue,big,a", "3", "colour=blue,colour=red,size=big,size=small: 0,1,1,0=a 0,1,0,1=b 1,0,1,0=a"},
	{"red,big,a|red,small,b|blue,big,a", "3", "x1=blue,x1=red,x2=big,x2=small: 0,1,1,0=a 0,1,0,1=b 1,0,1,0=a"},
	{"red,,a|red,small,b|blue,small,a", "3", "x1=blue,x1=red,x2=?,x2=small: 0,1,1,0=a 0,1,0,1=b 1,0,0,1=a"},

	// Separators.
	{"10 to 20,yes|20 to 30,no|10 to 20,no", "2", "x1=10 to 20,x1=20 to 30: 1,0=yes 0,1=no 1,0=no"},
	{"10 to 20\tno\ta|20 to 30\tno\tb|10 to 20\tno\ta", "3", "x1=10 to 20,x1=20 to 30,x2=no: 1,0,1=a 0,1,1=b 1,0,1=a"},
	{"age; buys|10 to 20; yes|over 20; no", "buys", "age=10 to 20,age=over 20: 1,0=yes 0,1=no"},
	{`"who" "a" "y"|"Roe, A" 5 0|"Doe, B" 4 1`, "", "who=Doe, B,who=Roe, A,a: 0,1,5=0 1,0,4=1"},

	// Decimal marks.
	{"1.000;.0|;1", "", "1=0 NaN=1"},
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
	{"a,b,y|5,,0|4,9,1", "", "a,b: 5,NaN=0 4,9=1"},
	{"a\tb\ty|5\t\t0|4\t9\t1", "", "a,b: 5,NaN=0 4,9=1"},
	{"a,b,y|5,3,0|4,1e999,1", "", `!line 3, column "b": "1e999" is not a finite number`},
	{"a,b,y|5,3,0|4,0x10,1", "", `!"0x10" is not a plain number`},
	{"a,b,y|5,3,0|4,9,1|7,1", "", "!line 4 has 2 cells"},
	{`a,y|5,0|4,"1|3,0`, "", "!line 3: a quotation mark is out of place"},
	{"a,y|5,caf\xe9|4,tea", "", "!line 2 is not UTF-8"},
	{"\xff\xfea\x00,\x00y\x00", "", "!neither a MAT-file nor UTF-8"},
	{"a,y|5,0\r4|4,1|3,0", "", "!lone carriage return"},
	{"5|4|4", "", "!no column is left for the features"},

	{"a,b,kind|5.5,1,|4,0,|3,1,", "", "!the last column cannot be labels"},
	{"a,label,note|5.5,1,|4,0,|3,1,", "", "a: 5.5=1 4=0 3=1"},

	// Text features.
	{"a,soil,y|5,Loam,0|4,sand,1|3,loam,1|2,NA,0", "", "a,soil=?,soil=Loam,soil=sand: 5,0,1,0=0 4,0,0,1=1 3,0,1,0=1 2,1,0,0=0"},
	{"doors,y|2,0|5more,1|2.0,1|5more,0|3,0", "", "doors=2,doors=3,doors=5more: 1,0,0=0 0,0,1=1 1,0,0=1 0,0,1=0 0,1,0=0"},
	{"a,y|2,0|three,1|2,1|4,0", "", `!line 3, column "a": "three" is text in a column of numbers`},
	{"a,y|2.5,0|none,1|2,1|none,0|7,1", "", `!line 3, column "a": "none" is text in a column of numbers`},
	{"a,y|2.5 kg,0|3.5 kg,1", "", `!line 2, column "a": "2.5 kg" is not a plain number`},
	{"a,y|red,0|#REF!,1|red,1", "", `!line 3, column "a": "#REF!" is a spreadsheet's error value`},
	{"pay,y|>50K.,0|<=50K.,1", "y", "pay=<=50K.,pay=>50K.: 0,1=0 1,0=1"},
	{"a,y|True,0|,1|FALSE,1", "", "a: 1=0 NaN=1 0=1"},
	{"a,y|007,0|12,1", "", "a: 7=0 12=1"},
	{"a,ticket,y" + rows("0.5,T%d,0|1.5,%[1]d0,1|2.5,%[1]d1,1", 11), "", "a:" + strings.Repeat(" 0.5=0 1.5=1 2.5=1", 11)},
	{"a,price,y" + rows("0.5,$%d,0|1.5,$%[1]d0,1", 11), "", `!"$1" is not a plain number`},

	// Labels.
	{"5,1|4,1.0|3,1 |9,+1|8,-0|7,0e0", "", "5=1 4=1 3=1 9=1 8=0 7=0"},
	{"5,007|4,9007199254740993|7,9007199254740992", "", "5=007 4=9007199254740993 7=9007199254740992"},
	{"5,a|4,A", "", "5=a 4=A"},
	{"5,01|4,1", "", `!both "01" and "1"`},
	{"5,Yes|4,no|7,yes", "", `!both "Yes" and "yes"`},
	{"5,no.|4,no", "", `!both "no" and "no."`},
	{"5,0|4,NA|7,1", "", "!line 2, column 2: the label is empty or unknown"},
	{"5,0|4,-Inf|7,1", "", `!"-Inf" marks an unknown label`},
	{"5,0|4,|7,1", "", "!line 2, column 2: the label is empty"},
	{"5.5,1|4,1", "", "!one class only"},
	{",1;0|A;", "1", "0=,1 NaN=A"},
	{"A|0,|1,A", "1", "Unnamed: 1=A,Unnamed: 1=?: 0,1=0 1,0=1"},
	{"5,1E5|4,1D5|7,2", "", "5=1E5 4=1D5 7=2"},
	{rows("%d.5,cat|1,dog", 30) + "|7,dgo", "", `!line 62, column 2: no other example has the label "dgo"`},
	{"0,1|0,2|0,3|0,4|0,5|0,6|0,7|0,8|0,9|0,10|0,11", "", "!11 different values in 11 examples"},

	// Which column.
	{"1,5,0.5|0,4,2|1,3,3", "", "!the last column cannot be labels, which are a few whole numbers or names; choose the labels with -y 1 (0, 1)"},
	{"kind,a,b|cat,5,0|dog,4,1|cat,3,1", "", "!choose the labels with -y kind (cat, dog) or -y b (0, 1)"},
	{"kind,a,b|cat,5,0|dog,4,1", "KIND", "a,b: 5,0=cat 4,1=dog"},
	{"1,5,0|2,4,1|3,9,1", "1", "5,0=1 4,1=2 9,1=3"},
	{"a,b|5,0|4,1", "3", `!there is no column "3"; give -y a number from 1 to 2 or one of a, b`},
	{"label,a,b|1,5,0|0,4,1|1,3,1", "", "a,b: 5,0=1 4,1=0 3,1=1"},
	{"class,label,a|1,0,5|0,1,4|1,1,3", "", "!more than one column is named like labels"},
	{"a,b,kind|1,5,cat|0,4,dog|1,3,cat", "", "a,b: 1,5=cat 0,4=dog 1,3=cat"},
	{"a,b,c|1,1,0|0,0,1|1,0,1", "", "!-y a (0, 1) or -y 2-3 (one-hot"},
	{"a,b,c|1,1,0|0,0,1|1,0,1", "2-3", "a: 1=b 0=c 1=c"},
	{"2,a b,c|1,1,0.5|0,0,1|1,0,1", "", `!with -y 2 (0, 1) or -y 02 (column "a b": 0, 1)`},
	{"2,2,ash|1.5,2,3,0|2.5,3,4,1", "", "!line 1 has 3 cells, but the table has 4 columns"},
	{"class,a,label|1,5,0|0,4,1|1,3,1", "", "class,a: 1,5=0 0,4=1 1,3=1"},
	{"x,y,colour|1,5,0|0,4,1|2,5,1", "", "x,y: 1,5=0 0,4=1 2,5=1"},
	{"1,0|2,0|3,1", "", "1=0 2=0 3=1"},
	{"2,5,0|1,4,1|3,9,1", "", "2,5=0 1,4=1 3,9=1"},
	{"7,5,0|3,5,1|1,5,0|9,5,1|2,5,0|11,5,1|4,5,0|10,5,1|5,5,0|8,5,1|6,5,0", "", "5=0 5=1 5=0 5=1 5=0 5=1 5=0 5=1 5=0 5=1 5=0"},

	// One-hot blocks and binary features.
	{"5,1,0,0|4,0,0,1|9,0,1,0", "", "5=1 4=3 9=2"},
	{",1,0,0|0,0,1,0", "", "NaN=1 0=2"},
	{"a,dog,cat|5,1,0|4,0,1", "", "a: 5=dog 4=cat"},
	{"a,dog,cat|5,True,False|4,FALSE,true", "", "a: 5=dog 4=cat"},
	{"a,b,ok|5,True,True|4,True,False", "", "a,b: 5,1=True 4,1=False"},
	{"a,0,1|5,1,0|4,0,1", "", "a: 5=0 4=1"},
	{"a,3,7|5,1,0|4,0,1", "", "a: 5=3 4=7"},
	{"0,1,2|5.5,1,0|4,0,1", "", "0: 5.5=1 4=2"},
	{"a,b,label|5,1,0|4,0,1", "", "a,b: 5,1=0 4,0=1"},
	{"0,0,0|0,1,1|1,0,1|1,1,0", "3", "0,0=0 0,1=1 1,0=1 1,1=0"},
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
	named := like("cat dog emu", model.Layout{}, "a", "b")
	bare := like("0 1 2", model.Layout{}, "", "")
	labelsFirst := like("0 1", model.Layout{LabelColumn: 1}, "", "")
	years := like("0 1", model.Layout{}, "2019", "2020")
	numbered := like("0 1", model.Layout{LeftOut: []int{1}}, "", "")
	dropped := like("1 2", model.Layout{LeftOut: []int{2}}, "", "")
	soil := like("0 1", model.Layout{Columns: []model.Column{{}, model.TextColumn("", []string{"loam", "sand"})}})
	numberedSoil := like("0 1", model.Layout{Columns: soil.Layout.Columns, LeftOut: []int{1}})
	for _, c := range []struct {
		like          *model.Model
		need          Need
		text, y, want string
	}{
		{named, Ignored, "B,remark,a|7,nice,5", "", "a,b: 5,7"},
		{named, Ignored, "a,b,kind|5,7,|4,9,", "", "a,b: 5,7 4,9"},
		{named, Ignored, "5,7,yak", "", "a,b: 5,7"},
		{named, Ignored, "a,c|5,7", "", `!no column holds the model's feature "b"`},
		{named, Required, "id,kind,b,a|9,emu,7,5", "", "a,b: 5,7=emu"},
		{named, Required, "a,b,emu,cat|5,7,1,0|4,9,0,1", "", "a,b: 5,7=emu 4,9=cat"},
		{named, Required, "a,b,kind,remark|5,7,emu,nice", "", "a,b: 5,7=emu"},
		{named, Required, "a,b,kind,guess|5,7,emu,cat", "", `!the labels could be in any of columns "kind", "guess"`},
		{named, Required, "a,b,kind,remark|5,7,emu,nice", "kind", "a,b: 5,7=emu"},
		{named, Required, "a,b|5,7", "", "!there are no labels"},
		{named, Required, "5,7,cat|4,9,yak", "", `!line 2, column 3: the model lacks the label "yak"`},
		{named, Required, "5,7,0,0,1", "", "!do not match the model's labels"},
		{bare, Required, "5,7,2.0", "", "5,7=2"},
		{bare, Required, "5,7,0,0,1|4,9,1,0,0", "", "5,7=2 4,9=0"},
		{bare, Required, "5,7", "", "!it has 2 columns, but the model takes 2 features and a label"},
		{bare, Required, "5,7,3,1", "4", "!it has 3 columns, but the model takes 2 features"},
		{bare, Required, "2,7,0|1,9,0", "", "!the labels could be in column 1 or column 3"},
		{bare, Ignored, "2,7,0|1,9,0", "", "!the labels could be in column 1 or column 3"},
		{bare, Ignored, "2,7,0|1,9,0", "1", "7,0 9,0"},
		{bare, Ignored, "label,a,b|1,7,0|0,9,1|1,3,2", "", `!the labels could be in column "label" or column "b"`},
		{bare, Ignored, "1,5|2,4|3,9", "", "1,5 2,4 3,9"},
		{bare, Ignored, "11,5,7|12,4,9|13,9,9", "", "5,7 4,9 9,9"},
		{bare, Ignored, "11,5,0|12,4,1|13,9,1", "", "!it has two readings; choose with -y 3 or -drop 1"},
		{bare, Ignored, "5,7,8", "", "!column 3 does not hold its labels"},
		{bare, Ignored, "5", "", "!it has 1 columns, but the model takes 2 features"},
		{years, Ignored, "2019,2020|1.5,2|5,6", "", "2019,2020: 1.5,2 5,6"},
		{years, Ignored, "2019,2021|5,6", "", "2019,2020: 2019,2021 5,6"},
		{numbered, Ignored, "9,90,1|17,88,0", "", "!it has two readings; choose with -y 3 or -drop 1"},
		{numbered, Required, "9,90,1|17,88,0", "", "!it has two readings; choose with -y 3 or -drop 1"},
		{numbered, Ignored, "9,90,1|17,88,0", "1", "90,1 88,0"},
		{numbered, Required, "9.5,90,1|17,88,0", "", "9.5,90=1 17,88=0"},
		{numbered, Required, "1,90,5.5", "", "!there are no labels"},
		{numbered, Ignored, "9.5,90,1|17,88,0", "", "!it has two readings; choose with -y 3 or -drop 1"},
		{dropped, Ignored, "35,0.5,2|68,5.9,1", "", "!it has two readings; choose with -y 3 or -drop 2"},
		{soil, Ignored, "5.5,peat", "", "x1,x2=loam,x2=sand: 5.5,0,0"},
		{soil, Ignored, "5.5,loam,unknown", "", "x1,x2=loam,x2=sand: 5.5,1,0"},
		{soil, Ignored, "17,5.5,loam", "", "!column 3 does not hold its labels"},
		{numberedSoil, Ignored, "0.7,5.5,loam", "", "x1,x2=loam,x2=sand: 5.5,1,0"},
		{labelsFirst, Ignored, "1,5,0|0,4,1", "", "5,0 4,1"},
		{labelsFirst, Required, "1,5,0|0,4,1", "", "5,0=1 4,1=0"},
	} {
		s, err := loadText(c.text, Options{Model: c.like, Labels: c.need, Y: c.y})
		expect(t, c.text, s, err, c.want)
	}
}

func TestLoadAnnouncesItsChoices(t *testing.T) {
	t.Chdir(t.TempDir())
	text := "Pets\nid,a,note,kind\n" + strings.Repeat("0,5.5,,cat\n0,?,,dog\n", 4) + "0,4,,dgo\n"
	if err := os.WriteFile("pets.csv", []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	var heard []string
	_, err := Load("pets.csv", Options{Remark: func(line string) { heard = append(heard, line) }})
	if want := []string{
		"pets.csv: line 1 is a title, so it is left out",
		`pets.csv: left out as row numbers: column "id"`,
		`pets.csv: left out as empty: column "note"`,
		`pets.csv: the labels are in column "kind"`,
		`pets.csv: line 11 is the only example of class "dgo"; is that right?`,
		`pets.csv: gaps take the training mean, or count as a value in text: 4 in column "a"`,
	}; err != nil || !slices.Equal(heard, want) {
		t.Errorf("heard %q, error %v", heard, err)
	}
	s, err := Load(filepath.Join("no", "file.csv"), Options{})
	expect(t, "missing", s, err, "!file.csv: ")
}

// commas is an endless file of empty cells.
type commas []byte

func (c commas) ReadAt(p []byte, _ int64) (int, error) { return copy(p, c), nil }

func TestCSVPastTheLimitIsRefusedUnread(t *testing.T) {
	if testing.Short() {
		t.Skip("counts to the limit")
	}
	_, err := readTable(commas(strings.Repeat(",", 1<<16)), Options{})
	expect(t, "endless", model.Data{}, err, "!passes the limit of")
}

var offered = regexp.MustCompile(`(?:add -header (yes)|two readings; choose with -y (\S+)(?: -drop (\S+))?)`)

// FuzzCSV checks that any text gives sound data or an error, and that whatever
// trains also evaluates and predicts, with the same features.
func FuzzCSV(f *testing.F) {
	for _, text := range csvForms {
		f.Add(text, "")
	}
	for _, c := range csvCases {
		f.Add(c.text, c.y)
	}
	f.Fuzz(func(t *testing.T, text, y string) {
		for _, need := range []Need{Required, Optional} {
			d, err := loadText(text, Options{Y: y, Labels: need})
			if err != nil {
				continue
			}
			if slices.ContainsFunc(d.X.Flat(), func(v float64) bool { return math.IsInf(v, 0) }) || d.X.Cols() != d.Layout.Features() {
				t.Fatalf("the features are unsound: %s", outcome(d, nil))
			}
			if need == Optional {
				continue
			}
			m, _, err := model.Train(t.Context(), model.Data{X: d.X.Clone(), Classes: d.Classes, Labels: d.Labels, Layout: d.Layout},
				model.Options{Hidden: []int{0}, Lambdas: []float64{1}, Iterations: 1})
			if err != nil {
				if !strings.Contains(err.Error(), "a weight overflows") {
					t.Fatalf("read %s\nbut did not train: %v", outcome(d, nil), err)
				}
				continue
			}
			var saved bytes.Buffer
			if err = m.Write(&saved); err == nil {
				m, err = model.Read(&saved)
			}
			if err != nil {
				t.Fatalf("trained on %s\nbut the model is lost: %v", outcome(d, nil), err)
			}
			// If it stops to ask, the first flags that it offers must give the same data.
			read := func(need Need) (model.Data, error) {
				again, err := loadText(text, Options{Model: m, Labels: need})
				if offer := offered.FindStringSubmatch(fmt.Sprint(err)); offer != nil {
					return loadText(text, Options{Model: m, Labels: need, Header: offer[1], Y: offer[2], Drop: offer[3]})
				}
				return again, err
			}
			if again, err := read(Required); outcome(again, err) != outcome(d, nil) {
				t.Fatalf("trained on %s\nevaluated %s", outcome(d, nil), outcome(again, err))
			}
			d.Classes = nil
			if again, err := read(Ignored); outcome(again, err) != outcome(d, nil) {
				t.Fatalf("trained on %s\npredicted %s", outcome(d, nil), outcome(again, err))
			}
		}
	})
}
