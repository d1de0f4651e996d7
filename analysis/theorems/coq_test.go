package theorems

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var withCoq = flag.Bool("coq", false, "check the proofs with Coq 8.16, which must be installed")

// axiomsOfTheReals are those on which Coq's standard library builds the real numbers, exp and ln.
var axiomsOfTheReals = []string{
	"ClassicalDedekindReals.sig_forall_dec",
	"ClassicalDedekindReals.sig_not_dec",
	"FunctionalExtensionality.functional_extensionality_dep",
	"Classical_Prop.classic",
}

// A project is a temporary folder with a compiled copy of the proofs, so that nothing is built in the source tree.
type project struct {
	dir     string
	modules []string
}

func (p project) run(t *testing.T, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(t.Context(), program, append([]string{"-Q", ".", "Sumlab"}, args...)...)
	cmd.Dir = p.dir
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// compile has Coq check a module with the given text, and returns what Coq printed.
func (p project) compile(t *testing.T, module, text string) (string, error) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(p.dir, module+".v"), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return p.run(t, "coqc", "-q", module+".v")
}

// build compiles the files that _CoqProject lists, in its order.
func build(t *testing.T) project {
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join("coq", name))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	p := project{dir: t.TempDir()}
	for word := range strings.FieldsSeq(read("_CoqProject")) {
		if module, ok := strings.CutSuffix(word, ".v"); ok {
			if out, err := p.compile(t, module, read(word)); err != nil {
				t.Fatalf("%s: %v\n%s", word, err, out)
			}
			p.modules = append(p.modules, module)
		}
	}
	return p
}

// otherAssumptions returns whatever a proof of the statement rests on, besides the axioms of the reals. Coq lists
// an admitted lemma, or a check that was switched off, in the same way as an axiom.
func (p project) otherAssumptions(t *testing.T, statement, proof string) []string {
	t.Helper()
	out, err := p.compile(t, "Assumptions", fmt.Sprintf(`From Sumlab Require Statements Theorems.
		Lemma stated : %s. %s Print Assumptions stated.`, statement, proof))
	if err != nil {
		t.Fatalf("%s is not proved: %v\n%s", statement, err, out)
	}
	var others []string
	for line := range strings.Lines(out) {
		// Each assumption starts a line, and the rest of its type is indented.
		name, _, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
		if name != "" && name != "Axioms:" && !slices.Contains(axiomsOfTheReals, name) {
			others = append(others, name)
		}
	}
	return others
}

func TestCoq(t *testing.T) {
	if !*withCoq {
		t.Skip("the proofs were not checked; that takes Coq and the flag -coq")
	}
	for _, program := range []string{"coqc", "coqchk"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Fatalf("install Coq 8.16 first (on Debian 12: apt-get install coq): %v", err)
		}
	}
	p := build(t)

	t.Run("coqchk accepts every module", func(t *testing.T) {
		args := []string{"-silent"}
		for _, module := range p.modules {
			args = append(args, "-norec", "Sumlab."+module) // The standard library is taken as checked.
		}
		if out, err := p.run(t, "coqchk", args...); err != nil {
			t.Errorf("%v\n%s", err, out)
		}
	})
	t.Run("the theorems rest on the axioms of the reals alone", func(t *testing.T) {
		statement, proof := "True", "I"
		for theorem := range Theorem(len(names)) {
			statement = fmt.Sprintf(`Statements.%s /\ %s`, names[theorem+1], statement)
			proof = fmt.Sprintf("(conj Theorems.theorem_%d %s)", theorem+1, proof)
		}
		if others := p.otherAssumptions(t, statement, "exact "+proof+". Qed."); others != nil {
			t.Errorf("they also assume %v", others)
		}
	})
	t.Run("an admitted proof would show", func(t *testing.T) {
		if others := p.otherAssumptions(t, "Statements.bad_basin", "Admitted."); !slices.Contains(others, "stated") {
			t.Errorf("it is said to assume %v", others)
		}
	})
	t.Run("the definitions describe what Go builds", func(t *testing.T) { testTie(t, p) })
	t.Run("another network or energy would show", func(t *testing.T) { testTieCanFail(t, p) })
}
