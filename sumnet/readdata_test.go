package sumnet_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/internal/property"
	"github.com/sumlab-go/sumlab/sumnet"
)

func readXY(file string) (sumnet.Dataset, error) {
	return sumnet.ReadData(strings.NewReader(file), []string{"x"}, []string{"y"})
}

func TestReadDataAsPeopleSaveThem(t *testing.T) {
	want := must(readXY("x,y\n1234.5,0\n-0.25,1\n"))
	if fmt.Sprint(want.Inputs, want.Targets) != "[[1234.5] [-0.25]] [[0] [1]]" {
		t.Fatalf("the clean file gives %v", want)
	}
	for name, file := range map[string]string{
		"Windows":                "\ufeffx,y\r\n1234.5,0\r\n-0.25,1",
		"German":                 "x;y\n1.234,5;0\n-0,25;1,000\n",
		"French":                 "x;y\n1\u202f234,5;0\n−0,25;1\n",
		"quoted commas":          "x,y\n\"1234,5\",0\n\"-0,25\",1\n",
		"thousands":              "x,y\n\"1,234.5\",0\n-.25,+1\n",
		"tabs":                   "note\tx\t\ty\n\t1234.5\t\t0\na, b\t-0.25\t\t1\n",
		"aligned":                "      x  y\n 1234.5  0 \n  -0.25  1\n",
		"NumPy":                  "# x y\n1.2345e+03 0.0e+00\n# halfway there\n-2.5E-01 1.0e+00\n",
		"pandas":                 ",x,y\n0,1234.5,False\n1,-0.25,True\n",
		"case and order":         "id, Y , X \n#1, 0, 1234.5\n#2, 1, -0.25\n",
		"title":                  "sep=,\nRun 3,,\n,,\nx,y,\n1234.5,0,\n,,\n\n-0.25,1,\n",
		"title of names":         "y against x\nx y\n1234.5 0\n-0.25 1\n",
		"two files joined":       "x,y\n1234.5,0\nx,y\n-0.25,1\n",
		"a comment":              "x,y\n1234.5,0\n# again, later\n-0.25,1\n",
		"notes":                  "x,y,note\n1234.5,0,\"two\nlines\"\n-0.25,1,5\" disk\n",
		"a heading of two lines": "\"mass,\nin g\",z,x,y\n7,8,1234.5,0\n7,8,-0.25,1\n",
		"R":                      "\"x\" \"y\"\n\"1\" 1234.5 0\n\"2\" -0.25 1\n",
		"R with commas":          "\"x\",\"y\"\n\"1\",1234.5,0\n\"2\",-0.25,1\n",
		"R, last one empty":      "x\ty\tnote\n1\t1234.5\t0\t\n2\t-0.25\t1\tok\n",
		"trailing commas":        "x,y\n1234.5,0,\n-0.25,1,\n",
		"a colour":               "colour,x,y\nred,1234.5,FALSE\n#00ff00,-0.25,TRUE\n",
		"a row commented out":    "id,x,y\n1,1234.5,0\n# 2,99,99\n3,-0.25,1\n",
		"a grade":                "grade,x,y\nGood,1234.5,0\nAverage,-0.25,1\n",
		"a quoted title":         "\"Best\" run\nx,y\n1234.5,0\n-0.25,1\n",
		"the case that fits":     "X,x,y\n9,1234.5,0\n9,-0.25,1\n",
	} {
		if data, err := readXY(file); err != nil || !reflect.DeepEqual(data, want) {
			t.Errorf("%s: got %v, %v", name, data, err)
		}
	}
}

func TestAnAccentIsTheSameHoweverItIsSaved(t *testing.T) {
	const composed, apart = "\u00e9", "e\u0301"
	for _, typed := range []string{composed, apart} {
		read := func(heading, first, second string) (sumnet.Dataset, error) {
			file := fmt.Sprintf("x,caf%s\n1,th%s\n2,eau\n3,th%s\n", heading, first, second)
			return sumnet.ReadData(strings.NewReader(file), []string{"x"}, []string{"caf" + typed})
		}
		for _, saved := range [][3]string{{composed, composed, apart}, {apart, apart, apart}} {
			data, err := read(saved[0], saved[1], saved[2])
			if err != nil || fmt.Sprint(data.Categories["caf"+typed], data.Targets) != "[eau th\u00e9] [[1] [0] [1]]" {
				t.Errorf("%+q read as %+q: got %v, %v", saved, typed, data, err)
			}
		}
	}
}

func TestReadDataNamesTheLineAndTheCause(t *testing.T) {
	for file, want := range map[string]string{
		"":                                  "empty",
		"x,y\n":                             "no rows below",
		"1,2\n3,4\n":                        `no row names the columns ["x" "y"]`,
		"Title\nx;z\n1;2\n":                 `["y"]; the nearest to a header is line 2, with ["x" "z"]`,
		"x,y,x\n1,2,3\n":                    `columns 1 and 3 are both named "x"`,
		"Title\n\nx,y\n1,2\n\n3,\n":         `line 6, column "y": "" stands for a missing value`,
		"x,y\n1,NaN\n":                      `"NaN" stands for a missing value`,
		"x,y\n1,1e999\n":                    `"1e999" is not a finite number`,
		"x,y\n#N/A,#N/A\n1,2\n":             `line 2, column "x": "#N/A"`,
		"x,y\nOO2,1\n1,1\n":                 `"OO2"`,
		"x,y\n1,5%\n":                       `"5%"`,
		"x,y\n1.2.3,1\n":                    `"1.2.3"`,
		"x,y\n1,5,2,5\n":                    "line 2: the row has 4 cells",
		"n x y z\n1 2 3 4\n1 2 3\n":         "line 3: the row has 3 cells",
		"x;y\n1.234;2\n":                    `"1.234" may have decimals or a mark`,
		"x,y\n\"1,234\",2\n":                `"1,234" may have decimals or a mark`,
		"x;y\n1.5;2\n1;2,5\n":               `"1.5" has a decimal point, but line 3, column "y": "2,5"`,
		"id,x,y\na,1,2\nb,3,5\nSumme,4,7\n": `line 4: the row "Summe" holds totals`,
		"id,x,y\nAll,4,7\na,1,2\nb,3,5\n":   `line 2: the row "All"`,
		"id;x;y\n1;1;2\n2;3;5\n3;3;3\n平均;2,33;3,33\n":       `line 5: the row "平均"`,
		"id,x,y\na,1,2\nb,1,5\nc,1,3\nPart,3,10\nd,1,1\n":   `line 5: the row "Part"`,
		"x,y,note\n1,2,a\n3,4,\"\n5,6,\"\n7,8,b\n":          "line 3: a quoted cell runs on",
		"id,x,y\na,1,2\n\",3,4\n\",5,6\n":                   "line 3: a quoted cell runs on",
		"a,b,x,y,z\n1,2,3,4,5\n\",\",3,4,5\n":               "line 3: a quoted cell runs on",
		"x\ty\n1.200\t1\n950\t2\n12.500\t3\n":               `"1.200" may have decimals or a mark`,
		"x\ty\tz\n1\t5\t6\t\n2\t7\t8\t\n":                   "one cell more than the header",
		"x,y\n1,5,2\n2,5,3\n":                               "line 2: the row has 3 cells",
		"id,x,y\n1,1,2\n#2,99,99\n":                         "may start a row or a comment",
		"x,y\n1,NA\n2,3\n,4\n5,?\n":                         "3 of the 4 rows are incomplete: fill them in, or pass",
		"x,y\n1,wet\n2,Wet\n":                               `"Wet" may or may not be the label "wet"`,
		"x,y\n1,a\n2,b\n3,7\n":                              `"7" is in a column of words`,
		"Ma\xdfe\nx,y\n1,2\n":                               `save it as "CSV UTF-8"`,
		"x,y,note\n1,2,\"a\n3,4,b\n":                        "line 2: a quoted cell runs on",
		"x,y\n" + strings.Repeat("1,2\n", sumnet.MaxRows+1): "more than 50000 rows",
	} {
		if _, err := readXY(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", file, err, want)
		}
	}
}

func TestReadDataByNumberWithLabels(t *testing.T) {
	const rows = "5.1,red,yes,oak\nNA,red,no,ash\n4.9,blue,no,elm\n5.1,red,yes,oak\n6.3,NA,no,oak\n7,green,no,ash\n"
	const want = "[#1 #2=green #2=red] [[5.1 0 1] [4.9 0 0] [5.1 0 1] [7 1 0]] " +
		"[#3=yes #4=ash #4=elm #4=oak] [[1 0 0 1] [0 0 1 0] [1 0 0 1] [0 1 0 0]]"
	read := func(file string) (sumnet.Dataset, error) {
		return sumnet.ReadData(strings.NewReader(file), []string{"#1", "#2"}, []string{"#3", "#4"}, sumnet.CompleteRows)
	}
	for _, file := range []string{rows, "Trees\nheight,colour,old,kind\n" + rows} {
		d := must(read(file))
		if got := fmt.Sprint(d.InputNames, d.Inputs, d.TargetNames, d.Targets); got != want {
			t.Errorf("%q: got %s", file, got)
		}
	}
	wantError(t, errorOf(read("0,1,2,3\n"+rows)), "pandas")
	wantError(t, errorOf(sumnet.ReadData(strings.NewReader("5,6\n1,2\n3,4\n"), []string{"1"}, []string{"2"})), `"#1"`)

	// A test file with fewer labels has other columns, and must mean the same.
	train := must(read(rows))
	e := must(sumnet.NewEnergy(must(sumnet.Dense(train.InputNames, sumnet.Layer{Units: 4})), train))
	terms := must(e.Test(must(read("7,green,no,ash\n5.1,red,yes,oak\n")))).Terms()
	if got := fmt.Sprint(terms[0].Inputs, terms[0].Targets, terms[1].Targets); got != "[7 1 0] [0 1 0 0] [1 0 0 1]" {
		t.Errorf("the test set is %s", got)
	}
	wantError(t, errorOf(e.Test(must(read("7,pink,no,ash\n")))), `"pink", but the network knows only`)
}

func TestReadDataReadsWhatWasWritten(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		separator := rapid.SampledFrom([]string{",", ", ", ";", "\t", " ", "|"}).Draw(t, "separator")
		values := append(rapid.SliceOf(rapid.Float64()).Draw(t, "values"), 0.5) // The last shows the decimal sign.
		file := "y" + separator + "x\n"
		for i, v := range values {
			file += fmt.Sprintf("%d%s%v\n", i, separator, v)
		}
		if separator[0] != ',' && rapid.Bool().Draw(t, "decimal commas") {
			file = strings.ReplaceAll(file, ".", ",")
		}
		data, err := readXY(file)
		if err != nil || len(data.Inputs) != len(values) {
			t.Fatalf("%q: got %v, %v", file, data, err)
		}
		for i, v := range values {
			if data.Inputs[i][0] != v || data.Targets[i][0] != float64(i) {
				t.Fatalf("%q: got %v", file, data)
			}
		}
	})
}

func TestLoadDataNamesItsFileInAnError(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mine.csv")
	load := func(target string) (sumnet.Dataset, error) {
		return sumnet.LoadData(path, []string{"x"}, []string{target})
	}
	if _, err := load("y"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives the error %v", err)
	}
	must(0, os.WriteFile(path, []byte("x,y\n1,2\n"), 0o600))
	if data, err := load("y"); err != nil || data.Targets[0][0] != 2 {
		t.Errorf("got %v and %v", data, err)
	}
	if _, err := load("z"); err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("a missing column gives the error %v", err)
	}
}

func ExampleReadData() {
	file := strings.NewReader("Trial of May\nname;dose;response\nfirst;0,5;12\nsecond;1,5;20\n")
	data, _ := sumnet.ReadData(file, []string{"dose"}, []string{"response"})
	fmt.Println(data.Inputs, data.Targets)
	// Output: [[0.5] [1.5]] [[12] [20]]
}
