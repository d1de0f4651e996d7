package lab

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sumlab-go/sumlab/cmd/sumlab/lab/labtest"
)

const unnamed = "%ls lists the variables"

// mistakes are the cells of one notebook, each with a part of the last line that it must show.
var mistakes = []struct{ cell, ends string }{
	{"var k = 1\nfor i, j := 0, 1; ; {\n}", "below a line that holds only %%"},
	{"%%\nfunc f() {}", "declared above the %% line"},
	{"%%\nimport \"os\"", "An import goes above"},
	{"const n = 20,000", "holds no comma"},
	{"var (\n\tc, d = 1, 2\n\tdelta float64 = 2 *\n\t\t0,1 // a tenth\n)", "Line 3 has more values than names. A number"},
	{"%%\nn := 20,000\nprintln(n)", "holds no comma"},
	{"%%\nprintln(1)\n%%\nprintln(2)", "A cell has one %% line"},
	{"func main() {}\n%%\nprintln(2)", "A cell has one %% line"},
	{"%% fmt.Println(1)", "Move this to the line below: fmt.Println(1)"},
	{"% \nprintln(1)", "holds only % or !"},

	{"%%\nanswer, z := 1, 2\nfmt.Print(\"sum \", answer+z)", "sum 3"},
	{"%%\nprintln()\nprintln(answer)", "var answer = "},
	{"%%\nprintln(anwser)", "Nothing here is called anwser."},
	{"%%\nif true {\n\tz := 1\n\t_ = z\n}\nprintln(z)", "to the end of its block"},
	{"%%\nnb.Sya(1)", `import "` + modulePath + `/notebooks/nb"`},
	{"%%\nidle := 1", "Use idle"},
	{"%%\nx := 1\nx := 2\nprintln(x)", "write = alone"},
	{"%%\nn := 4\nprintln(math.Sqrt(n))", "Write float64(n)."},
	{"%%\nn, x := 4, 0.5\nprintln(n * x)", "around the int"},
	{"%%\nn := 4\nprintln(n * 0.5)", "0.5 meets an int"},
	{"%%\nn := strconv.Atoi(\"1\")\nprintln(n)", "nb.Must(strconv.Atoi(…))"},
	{"%%\nprintln(1 + strconv.Atoi(\"1\"))", `Write nb.Must(strconv.Atoi("1")).`},
	{"%%\nvar s string = 1 // undefined: s\nprintln(s)", "var s string = 1"}, // There is no advice.

	// None of this is a mistake.
	{"const a, b = 1,2\nvar energy, _ = []int{1,2}, 3\nvar text = `\nvar x = 1,2`\ntype T int\n" +
		"func (t *T) weakest() int {\n\treturn energy[0]\n}\n%% -- // flags\nfmt.Print(\"fine\")", "fine"},
	{"var energy = 2.5", "The name energy is taken"},
	{"func text() {}", "The name text is taken"},
	{"%%\npanic(b)", "exit status 2"},
	{"func initWeights() { panic(1) }\n%%\ninitWeights()", "exit status 2"},
	{"%%\nprintln(\"main.init()\\n\\tmain.go:9\")\nos.Exit(2)", unnamed},
	{"var (\n\tnone = []int{}\n\tsecond = none[1]\n)", "%rm second"},
	{"%rm second\nimport \"" + modulePath + "/notebooks/nb\"\n" +
		"var good = 1\nvar bad = nb.Must(\nstrconv.Atoi(\"x\"))", "%rm bad"},
	{"%rm bad\nfunc f() int { return 1 }\nfunc (t *T) g() int {\n\treturn f()\n}\n%%\nfmt.Print(\"cured\")", "cured"},
}

func mistakenCells() (cells []string) {
	for _, m := range mistakes {
		cells = append(cells, m.cell)
	}
	return cells
}

// GoNB leaves a frame of a panic without its cell if the frame reaches it in two pieces, which is a matter of chance.
var unplaced = regexp.MustCompile(`main\.init\(\)\n\s*\S*main\.go`)

func mistakesGetACure(t *testing.T, r labtest.Reader) {
	for i, m := range mistakes {
		r.Run(i)
		r.AwaitOutput(i)
		output := r.Output(i, "")
		if unplaced.MatchString(output) {
			m.ends = unnamed
		}
		last := strings.TrimSpace(strings.TrimSuffix(output, "exit status 1")) // Package nb speaks before it exits.
		last = last[strings.LastIndex(last, "\n")+1:]
		if !strings.Contains(last, m.ends) || strings.Count(output, "exit status") > 1 {
			t.Errorf("%q should end with %q, and give no status twice:\n%s", m.cell, m.ends, output)
		}
	}
	// A reader who edits a declaration in its own cell has not picked a name that is taken.
	last := len(mistakes) - 1
	r.Replace(last, "func f() {}")
	r.Run(last)
	r.Output(last, "%rm T~g")
}

func TestRunGivesTheSameCures(t *testing.T) {
	t.Parallel()
	l := realLab(t)
	cures := map[string]string{}
	for cure, cells := range map[string][]string{
		"holds no comma": {"const n = 20,000"},
		"Line 3: undefined: y\n          println(y)\n      y was set": {"%%\ny := 1\n_ = y", "%%\n\nprintln(y)"},
		unnamed:    {"var a, b = 1,\n2\nvar none = []int{}\nvar second = none[1]"},
		"panic: 2": {"%%\npanic(2)"},
	} {
		cures[notebook(t, l, fmt.Sprint(len(cures), ".ipynb"), cells...)] = cure
	}
	for path, failure := range run(t, l, "", slices.Collect(maps.Keys(cures))...) {
		wantParts(t, failure, cures[path])
		forgets := cures[path] != unnamed && strings.Contains(failure, "%rm")
		if forgets || strings.Count(failure, "exit status") != strings.Count(failure, "panic:") {
			t.Errorf("there should be no advice to forget, and one exit status for a panic:\n%s", failure)
		}
	}
}
