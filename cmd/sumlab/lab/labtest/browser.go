package labtest

import (
	"os"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
)

// skipUnlessAsked keeps the tests in a browser for those who ask, as .ci/run does. They take
// minutes, and need two browsers. A test that has been asked for fails if its browser is missing.
func skipUnlessAsked(t *testing.T) {
	t.Helper()
	if testing.Short() || os.Getenv("SUMLAB_REQUIRE_BROWSER") == "" {
		t.Skip("the tests in a browser need SUMLAB_REQUIRE_BROWSER=1, and no -short")
	}
}

// Browser starts a headless Chromium that lasts as long as the test.
// It skips the test under -short, and unless SUMLAB_REQUIRE_BROWSER is set.
func Browser(t *testing.T) *rod.Browser {
	t.Helper()
	skipUnlessAsked(t)
	program, found := launcher.LookPath()
	if !found {
		t.Fatal("this test needs Chromium or Chrome on PATH")
	}
	chromium := launcher.New().Bin(program).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("disable-component-update").Set("window-size", "1400,1000")
	address, err := chromium.Launch()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		chromium.Kill()
		chromium.Cleanup()
	})
	browser := rod.New().ControlURL(address).NoDefaultDevice()
	if err := browser.Connect(); err != nil {
		t.Fatal(err)
	}
	return browser
}
