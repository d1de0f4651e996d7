package labtest

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/cdp"
)

// A Firefox is a tab of that browser. Firefox does not speak Chromium's protocol, and so
// it is driven by WebDriver BiDi (https://www.w3.org/TR/webdriver-bidi). Its methods panic on failure.
type Firefox struct {
	socket   cdp.WebSocket
	tab      string
	watchdog *time.Timer // kills a Firefox that does not answer, which ends the wait for it
}

type object = map[string]any

// StartFirefox starts a headless Firefox that lasts as long as the test. It skips the test as [Browser] does.
func StartFirefox(t *testing.T) *Firefox {
	t.Helper()
	skipUnlessAsked(t)
	program, err := exec.LookPath("firefox-esr")
	if err != nil {
		program, err = exec.LookPath("firefox")
	}
	if err != nil {
		t.Fatal("this test needs Firefox on PATH")
	}
	cmd := exec.Command(program, "--headless", "--no-remote", "--profile", t.TempDir(), "--remote-debugging-port", "0")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	log, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	kill := func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) } // It may have ended already.
	f := &Firefox{watchdog: time.AfterFunc(Patience, kill)}
	t.Cleanup(func() {
		f.watchdog.Stop()
		kill()
		_ = cmd.Wait() // It can only say that Firefox was killed.
	})
	var address string
	for lines := bufio.NewScanner(log); address == "" && lines.Scan(); {
		_, address, _ = strings.Cut(lines.Text(), "WebDriver BiDi listening on ")
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()

	key := http.Header{"Sec-WebSocket-Key": {base64.StdEncoding.EncodeToString(make([]byte, 16))}}
	if err := f.socket.Connect(t.Context(), address+"/session", key); err != nil {
		t.Fatalf("cannot reach Firefox at %q: %v", address, err)
	}
	f.call("session.new", object{"capabilities": object{}})
	f.tab = f.call("browsingContext.create", object{"type": "tab"}).Context
	return f
}

// A result has the fields that are used here, from the results of all the commands.
type result struct {
	Context          string
	Result           struct{ Value any }
	ExceptionDetails struct{ Text string }
}

// call sends a command and waits for its answer. Nothing subscribes to events, so that is the next message.
func (f *Firefox) call(method string, params object) result {
	f.watchdog.Reset(Patience)
	var answer struct {
		Message string
		Result  result
	}
	message, err := json.Marshal(object{"id": 1, "method": method, "params": params})
	if err == nil {
		err = f.socket.Send(message)
	}
	if err == nil {
		message, err = f.socket.Read()
	}
	if err == nil {
		err = json.Unmarshal(message, &answer)
	}
	if failure := answer.Message + answer.Result.ExceptionDetails.Text; err != nil || failure != "" {
		panic(fmt.Errorf("%s %v: %s (%w)", method, params, failure, err))
	}
	return answer.Result
}

// Open loads a page.
func (f *Firefox) Open(address string) {
	f.call("browsingContext.navigate", object{"context": f.tab, "url": address, "wait": "complete"})
}

// Eval returns the value of a JavaScript expression as text. It waits for a promise.
func (f *Firefox) Eval(expression string) string {
	params := object{"expression": expression, "target": object{"context": f.tab}, "awaitPromise": true}
	return fmt.Sprint(f.call("script.evaluate", params).Result.Value)
}

// Click clicks the mouse at a point of the window.
func (f *Firefox) Click(x, y int) {
	f.perform("pointer", object{"type": "pointerMove", "x": x, "y": y},
		object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
}

// The keys that have no character, as WebDriver writes them.
const (
	Enter     = "\uE007"
	ArrowLeft = "\uE012"
)

// Type presses the keys one after another.
func (f *Firefox) Type(keys string) {
	for _, key := range keys {
		f.perform("key", object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
}

func (f *Firefox) perform(device string, actions ...object) {
	source := object{"type": device, "id": device, "actions": actions}
	f.call("input.performActions", object{"context": f.tab, "actions": []object{source}})
}
