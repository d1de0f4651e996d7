package lab

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

func TestMistakesGetACure(t *testing.T) {
	l := realLab(t)
	const nb = `import "` + modulePath + `/notebooks/nb"` + "\n"
	const unnamed = "%ls lists the variables"
	// GoNB leaves a frame of a panic without its cell if the frame reaches it in two pieces, which is a matter of chance.
	unplaced := regexp.MustCompile(`main\.init\(\)\n\s*\S*main\.go`)
	cases := []struct {
		cure  string
		cells []string
	}{
		{"below a line that holds only %%", []string{"for range 3 {\n}"}},
		{"declared above the %% line", []string{"%%\nfunc f() {}"}},
		{"holds no comma", []string{"const n = 20,000"}},
		{"holds no comma", []string{"var a, b = 1, 2", "var (\n\tc, d = 1, 2\n\tdelta float64 = 0,1 // a tenth\n)"}},
		{"An import goes above", []string{"%%\nimport \"os\""}},
		{"var y = ", []string{"%%\ny, z := 1, 2\n_, _ = y, z", "%%\nprintln(y)"}},
		{"Check its spelling", []string{"%%\nprintln(y)"}},
		{`import "` + modulePath + `/notebooks/nb"`, []string{"%%\nnb.Sya(1)"}},
		{"%rm T~g", []string{"type T int\nfunc f() int { return 1 }\nfunc (t *T) g() int {\n\treturn f()\n}", "func f() {}"}},
		{"%rm b", []string{"var (\n\ta = []int{}\n\tb = a[1]\n)"}},
		{"%rm bad", []string{nb + "var good = 1\nvar bad = nb.Must(\nstrconv.Atoi(\"x\"))"}},
		{unnamed, []string{"%%\nprintln(\"main.init()\\n\\tmain.go:9\")\nos.Exit(2)"}},
	}
	var paths []string
	for i, c := range cases {
		paths = append(paths, notebook(t, l, fmt.Sprint(i, ".ipynb"), c.cells...))
	}
	innocent := notebook(t, l, "innocent.ipynb", "const a, b = 1,2\nfunc f() { panic(b) }", "%%\nf()")
	lookalike := notebook(t, l, "lookalike.ipynb", "func initWeights() { panic(1) }", "%%\ninitWeights()")
	failures := run(t, l, "", append(paths, innocent, lookalike)...)
	for i, c := range cases {
		if unplaced.MatchString(failures[paths[i]]) {
			c.cure = unnamed
		}
		wantParts(t, failures[paths[i]], c.cure)
	}
	wantParts(t, failures[innocent], "panic: 2")
	for _, failure := range []string{failures[innocent], failures[lookalike]} {
		if strings.Contains(failure, "%rm") || strings.Count(failure, "exit status") != 1 {
			t.Errorf("a plain panic should get no advice, and one exit status:\n%s", failure)
		}
	}
}
