package labtest

import (
	"os"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
)

// Browser starts a headless Chromium that lasts as long as the test. It skips the test
// under -short, and also where there is no Chromium, unless SUMLAB_REQUIRE_BROWSER is set.
func Browser(t *testing.T) *rod.Browser {
	t.Helper()
	if testing.Short() {
		t.Skip("-short skips tests in a browser")
	}
	program, found := launcher.LookPath()
	if !found {
		if os.Getenv("SUMLAB_REQUIRE_BROWSER") != "" {
			t.Fatal("SUMLAB_REQUIRE_BROWSER is set, and there is no Chromium or Chrome on PATH")
		}
		t.Skip("this test needs Chromium or Chrome on PATH")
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
