package nb

import "testing"

func TestPerCentSignAfterANumberIsNoVerb(t *testing.T) {
	for format, want := range map[string]string{
		"a 95%-confidence interval of %d": "a 95%-confidence interval of 3",
		"%d are 10%-off, or 5%over (1%)":  "3 are 10%-off, or 5%over (1%)",
		"the 90%ile is %d, 100%% sure":    "the 90%ile is 3, 100% sure",
		"class 11%d has 50% of them":      "class 113 has 50% of them",
	} {
		if got := sprintf(format, []any{3}); got != want {
			t.Errorf("%q gives %q", format, got)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	if got := sprintf("%d is 100%% of it, or 100%", nil); got != "%d is 100% of it, or 100%" {
		t.Errorf("with no arguments: %q", got)
	}
	if got := sprintf("%s and %.1f% more", []any{"wow 5%!", 2.0}); got != "wow 5%! and 2.0% more" {
		t.Errorf("with a per cent sign in an argument: %q", got)
	}
}
