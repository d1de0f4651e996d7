package sumnet_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/internal/property"
	"github.com/sumlab-go/sumlab/sumnet"
)

func ExampleReadExamples() {
	examples, err := sumnet.ReadExamples(3, strings.NewReader("My examples\n\na;b;sum\n6;2;8\n1;1;2\n"))
	fmt.Println(examples, err)
	_, err = sumnet.ReadExamples(3, strings.NewReader("120\n6+2\n130\n"))
	fmt.Println(err)
	// Output:
	// [6+2 1+1] <nil>
	// line 3: "130" is neither column sums (digits 0, 1 and 2) nor an addition such as 6+2
}

func TestReadExamplesAsPeopleSaveThem(t *testing.T) {
	for name, file := range map[string]string{
		"column sums":            "120\n002",
		"zeros stripped":         "class\n120\n2\n",
		"zeros guarded":          "'120\n=\"002\"\n",
		"additions":              " 6 + 2 \n01+01\n",
		"mixed":                  "120\n1,1\n",
		"commas":                 "6,2\r\n1, 1\r\n",
		"old Mac":                "6,2\r1,1\r",
		"spaces":                 "a b\n6  2\n1 1\n",
		"tabs":                   "first\tsecond\tnote, if any\n6\t2\t\n1\t1\t\n",
		"byte-order mark":        "\ufeff6;2\n1;1\n",
		"UTF-16":                 "\xff\xfe6\x00\t\x002\x00\n\x002\x00",
		"title":                  "3-bit examples;;\nBits;3;\n;;\nx1;x2;\n6;2;\n;;\n1;1;\n",
		"quoted":                 "\"a\",\"b\"\n\"6\",\"2\"\n\"1\",\"1\"\n",
		"decimals":               "6.0,2.00\n1.000000e+00,1E+00\n",
		"decimal commas":         "6,0;2,0\n1,00;1,00\n",
		"scientific":             "1.20e+02\n2.00e+00\n",
		"row numbers":            ",sums\n0,120\n1,2\n",
		"pandas":                 "Unnamed: 0,a,b\n7,6,2\n3,1,1\n",
		"Excel's note":           "sep=;\n6;2\n1;1\n",
		"a comment":              "120\n# more\n2\n",
		"a heading of two lines": "\"why,\nand how\",n,a,b\nx,7,6,2\ny,7,1,1\n",
		"R":                      "\"a\" \"b\"\n\"1\" 6 2\n\"2\" 1 1\n",
		"a short title":          "Mine\n120\n2\n",
		"an index":               "Unnamed: 0,sums\n5,120\n6,2\n",
		"named columns":          "why,B,A\ncarry,2,6\n,1,1\n",
		"class with a note":      "class,weight\n120,1\n2,1\n",
	} {
		examples, err := sumnet.ReadExamples(3, strings.NewReader(file))
		if err != nil || len(examples) != 2 || examples[0].Class() != "120" || examples[1].Class() != "002" {
			t.Errorf("%s: got %v, %v", name, examples, err)
		}
	}
}

func TestReadExamplesNamesTheLineAndTheCause(t *testing.T) {
	for file, want := range map[string]string{
		"":                         "no examples",
		"a,b\n":                    "no examples",
		"PK\x03\x04\x00":           "not plain text",
		"120\n\n\ntotal\n":         `line 4: "total" is neither`,
		"12O\n120\n":               `line 1: "12O"`,
		"OO2\n120\n":               `line 1: "OO2"`,
		"Mine\nooo\n120\n":         `line 2: "ooo"`,
		"qw2\n120\n":               `line 1: "qw2"`,
		"O+l\n120\n":               `line 1: "O+l"`,
		"O,l\n1,1\n":               `line 1: "O l"`,
		"O l\n1 1\n":               `line 1: "O l"`,
		"three,four\n1,1\n":        `line 1: "three four"`,
		"l20\n120\n":               `line 1: "l20"`,
		"１２０\n120\n":               "line 1",
		"class\noops\n120\n":       `line 2: "oops" is neither`,
		"sums\n#N/A\n120\n":        "line 2",
		"a,b\nNaN,2\n1,1\n":        `line 2: the addend "NaN"`,
		"six,2\n1,1\n":             `line 1: "six 2"`,
		"a,b\n2\n":                 `line 2: the addend ""`,
		"2,\n6,2\n":                "line 1: one number",
		"a,b,note\n,,later\n":      "line 2",
		"a,b,note\n1,1,\n,,x\n":    `line 3: the addend ""`,
		"6,2,8\n":                  "line 1: the row has more than two values",
		"0,1\n6,2\n":               "the header that pandas writes",
		",0,1\n0,6,2\n":            "the header that pandas writes",
		"0\n120\n":                 "the header that pandas writes",
		"Unnamed: 0,n\n5,2\n":      "does not say where the examples are",
		"Unnamed: 0,0\n5,2\n":      "line 1",
		"six+2\n1+1\n":             `line 1: "six+2"`,
		"Addition,\n1,2\n":         "line 2: the row has 2 cells",
		"f\xfcr 3 Bits\n120\n":     `save it as "CSV UTF-8"`,
		"8,1\n":                    "from 0 to 7",
		"-1,1\n1,1\n":              `line 1: "-1 1"`,
		"1.5;1\n":                  `"1.5"`,
		"1.000;1\n":                `"1.000"`,
		"1201\n":                   "4 columns",
		"1.2E+02\n":                "all its digits",
		"a,b,note\n1,1,\"x\n2,2\n": "line 2: a quoted cell",
	} {
		if _, err := sumnet.ReadExamples(3, strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", file, err, want)
		}
	}
}

func TestReadExamplesTakesAddendsByName(t *testing.T) {
	if examples, err := sumnet.ReadExamples(3, strings.NewReader("B,a\n2,6\n")); fmt.Sprint(examples) != "[6+2]" {
		t.Errorf("got %v, %v", examples, err)
	}
}

func TestReadExamplesRefusesHugeFiles(t *testing.T) {
	for want, file := range map[string]string{
		"limit of 16 MB":   strings.Repeat("120\n", 5<<20),
		"2000000 lines":    strings.Repeat("1\n", 2_000_001),
		"a line is longer": "120\n" + strings.Repeat(",", 2<<20),
	} {
		if _, err := sumnet.ReadExamples(3, strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestReadExamplesReadsWhatWasWritten(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		bits := rapid.IntRange(1, sumnet.MaxBits).Draw(t, "bits")
		addend := rapid.IntRange(0, 1<<bits-1)
		between := rapid.SampledFrom([]string{",", ";", "\t", " ", "+", " + "}).Draw(t, "between")
		header := "a" + strings.ReplaceAll(between, "+", " plus ") + "b\n"
		file := rapid.SampledFrom([]string{"", "My worked examples\n", header}).Draw(t, "header")
		var want []sumnet.Example
		for range rapid.IntRange(1, 6).Draw(t, "rows") {
			e := sumnet.Example{Bits: bits, A: addend.Draw(t, "a"), B: addend.Draw(t, "b")}
			want, file = append(want, e), file+fmt.Sprint(e.A, between, e.B, "\n")
		}
		if want[0].A == 0 && want[0].B == 1 {
			t.Skip("without a header, this row is taken for the header of pandas")
		}
		if got, err := sumnet.ReadExamples(bits, strings.NewReader(file)); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%q: got %v, %v", file, got, err)
		}
	})
}
