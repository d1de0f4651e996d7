package theorems

import (
	"fmt"
	"strings"
	"testing"
)

func TestEachTheoremIsStatedUnderItsNumber(t *testing.T) {
	if stated := strings.Count(statements, "(** Theorem "); stated != len(names) {
		t.Errorf("the file states %d theorems, and the package names %d", stated, len(names))
	}
	for theorem := range names {
		text := theorem.Statement()
		if !strings.HasPrefix(text, fmt.Sprintf("(** Theorem %d. ", theorem)) || len(definedIn(text)) != 1 {
			t.Errorf("%v is stated as:\n%s", theorem, text)
		}
	}
}

func TestWhatIsNotThereIsNotQuoted(t *testing.T) {
	if _, err := Definitions("energy", "energ"); err == nil || !strings.Contains(err.Error(), `"energ"`) {
		t.Errorf("got the error %v, want one that names energ", err)
	}
	for _, none := range []Theorem{0, 7} {
		if none.Statement() != "" || strings.Contains(none.Citation(), "proof") {
			t.Errorf("theorem %d has the statement %q and the citation %q", none, none.Statement(), none.Citation())
		}
	}
}
