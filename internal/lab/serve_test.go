package lab

import (
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"

	"github.com/sumlab-go/sumlab/internal/labtest"
)

func TestBlankNotebookInTheBrowser(t *testing.T) {
	browser := labtest.Browser(t)
	l := realLab(t)
	settings := t.TempDir()
	write(t, filepath.Join(settings, "jupyter_server_config.py"), "c.IdentityProvider.token = ''")
	t.Setenv("JUPYTER_CONFIG_DIR", settings)
	server, err := l.Serve(t.Context(), ServeOptions{NoCompletion: true})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = server.Close() }()

	response := must(http.Get("http://" + server.address + "/api/contents"))
	if response.Body.Close() != nil || response.StatusCode != http.StatusForbidden {
		t.Errorf("with no token the server answers %s", response.Status)
	}

	err = rod.Try(func() {
		page := browser.MustPage(server.url("lab")).Timeout(90 * time.Second)
		page.MustElement(`.jp-LauncherCard[data-category="Notebook"][title="Go (sumlab)"]`).MustClick()
		page.MustElement(`.jp-Notebook .cm-content[data-language="go"]`) // the kernel has said what it speaks
		enter := func(source string) {
			page.MustElement(".jp-Notebook .jp-Cell.jp-mod-active .cm-content").MustClick()
			page.MustInsertText(source)
			page.KeyActions().Press(input.ShiftLeft).Type(input.Enter).MustDo()
		}
		enter(usesSumnet)
		wantParts(t, page.MustElement(".jp-OutputArea-output").MustText(), "9 parameters")
		enter(stubbornCell)
	})
	if err != nil {
		t.Fatal(err)
	}
	if !eventually(func() bool { return exists(filepath.Join(l.folder, "pid")) }) {
		t.Fatal("the second cell never ran")
	}
	if err := server.Close(); err != nil {
		t.Error(err)
	}
	wantStubbornCellGone(t, l)
}
