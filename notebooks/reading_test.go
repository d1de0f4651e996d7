package notebooks

import (
	"strings"
	"testing"

	"github.com/sumlab-go/sumlab/cmd/sumlab/lab"
	"github.com/sumlab-go/sumlab/cmd/sumlab/lab/labtest"
)

// JupyterLab strips what it does not trust from a notebook that the reader has not yet run.
// Pictures, their text alternatives and the folded answers must all survive that.
func TestReadingInTheLab(t *testing.T) {
	browser := labtest.Browser(t)
	l, err := lab.Open(t.TempDir(), t.Output()) // JupyterLab saves as it goes, so it gets a copy of the book
	if err != nil {
		t.Fatal(err)
	}
	server, err := l.Serve(t.Context(), lab.ServeOptions{NoCompletion: true})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = server.Close() }()
	labtest.Read(t, browser, server.URL("01_the_network.ipynb"), func(r labtest.Reader) {
		picture := labtest.InView(r.MustElement(".jp-OutputArea img")).MustWaitLoad()
		alt, width := picture.MustProperty("alt").Str(), picture.MustProperty("naturalWidth").Int()
		if !strings.Contains(alt, "feed-forward network") || width == 0 {
			t.Errorf("the first picture is %d dots wide, and its text alternative is %q", width, alt)
		}
		answer := labtest.InView(r.MustElement(".jp-MarkdownOutput details"))
		folded := answer.MustText()
		answer.MustElement("summary").MustClick()
		if open := answer.MustText(); folded != "Answer" || len(open) <= len(folded) {
			t.Errorf("the first answer reads %q, and after a click %q", folded, open)
		}
	})
}
