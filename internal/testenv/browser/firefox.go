package browser

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/rota/rota/internal/testenv"
)

// Firefox is the one tab of a Firefox that lasts as long as a test. Whatever a page writes to
// the console fails the test. It is driven by WebDriver BiDi: https://w3c.github.io/webdriver-bidi/
type Firefox struct {
	Downloads

	ctx    context.Context
	conn   *websocket.Conn
	tab    string
	lastID int
}

// firefoxPreferences keep it from connecting to anything by itself.
const firefoxPreferences = `
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("services.settings.server", "data:,#remote-settings-dummy/v1");
user_pref("app.update.disabledForTesting", true);
user_pref("app.normandy.enabled", false);
user_pref("extensions.update.enabled", false);
user_pref("extensions.systemAddon.update.enabled", false);
user_pref("extensions.getAddons.cache.enabled", false);
user_pref("media.gmp-manager.updateEnabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("datareporting.healthreport.uploadEnabled", false);
user_pref("datareporting.usage.uploadEnabled", false);
user_pref("toolkit.telemetry.enabled", false);
user_pref("dom.push.connection.enabled", false);
user_pref("browser.region.network.url", "");
user_pref("browser.newtabpage.enabled", false);
user_pref("browser.topsites.contile.enabled", false);
user_pref("browser.safebrowsing.malware.enabled", false);
user_pref("browser.safebrowsing.phishing.enabled", false);
user_pref("browser.safebrowsing.downloads.enabled", false);
user_pref("browser.safebrowsing.update.enabled", false);
user_pref("browser.download.alwaysOpenPanel", false);
user_pref("browser.download.folderList", 2);
user_pref("browser.download.dir", %q);
`

// OpenFirefox starts Firefox with a new profile.
func OpenFirefox(tb testing.TB) *Firefox {
	tb.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	tb.Cleanup(cancel)
	f := &Firefox{Downloads: Downloads{tb, tb.TempDir()}, ctx: ctx}
	var err error
	f.conn, _, err = websocket.Dial(ctx, f.start()+"/session", nil)
	if err != nil {
		tb.Fatal(err)
	}
	f.conn.SetReadLimit(-1)
	tb.Cleanup(func() {
		_ = f.call("browser.close", params{}, nil) // It may hang up before it answers.
		_ = f.conn.CloseNow()
	})

	var tab struct{ Context string }
	f.must("session.new", params{"capabilities": params{}}, nil)
	f.must("browsingContext.create", params{"type": "tab"}, &tab)
	f.tab = tab.Context
	f.must("session.subscribe", params{"events": []string{"log.entryAdded"}, "contexts": []string{f.tab}}, nil)
	// The log leaves out what a Content-Security-Policy blocks, and the files that are missing.
	f.must("script.addPreloadScript", params{"functionDeclaration": `() => {
		addEventListener("securitypolicyviolation", (event) => console.error("blocked by " + event.violatedDirective), true);
		addEventListener("error", (event) => event.target !== window && console.error("missing: " + event.target.outerHTML), true);
	}`}, nil)
	return f
}

// start returns the address at which the new process listens.
func (f *Firefox) start() string {
	f.t.Helper()
	profile := f.t.TempDir()
	testenv.Write(f.t, filepath.Join(profile, "user.js"), fmt.Sprintf(firefoxPreferences, f.dir))
	program := testenv.Program(f.t, "firefox-esr", "firefox")
	//nolint:gosec // It is the Firefox on the PATH.
	cmd := exec.CommandContext(f.ctx, program, "--headless", "--no-remote", "--profile", profile,
		"--remote-debugging-port", "0", "about:blank")
	cmd.Env = append(os.Environ(), "HOME="+profile, "MOZ_DISABLE_NONLOCAL_CONNECTIONS=1", "MOZ_CRASHREPORTER_DISABLE=1")
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		f.t.Fatal(err)
	}
	f.t.Cleanup(func() {
		defer time.AfterFunc(20*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		_ = cmd.Wait()
	})
	var said []string
	for lines := bufio.NewScanner(stderr); lines.Scan(); said = append(said, lines.Text()) {
		if address, found := strings.CutPrefix(lines.Text(), "WebDriver BiDi listening on "); found {
			go io.Copy(io.Discard, stderr) //nolint:errcheck // It only keeps the pipe from filling up.
			return address
		}
	}
	f.t.Fatal("Firefox did not start:", said)
	return ""
}

type params map[string]any

// call sends a command, and decodes its result into result unless that is nil.
func (f *Firefox) call(method string, p params, result any) error {
	f.lastID++
	if err := wsjson.Write(f.ctx, f.conn, params{"id": f.lastID, "method": method, "params": p}); err != nil {
		return err
	}
	for {
		var message struct {
			Type, Message string
			Params        struct{ Text string }
			Result        json.RawMessage
		}
		switch err := wsjson.Read(f.ctx, f.conn, &message); {
		case err != nil:
			return err
		case message.Type == "event":
			f.t.Error("the console says:", message.Params.Text)
		case message.Type == "error":
			return errors.New(message.Message)
		case result == nil:
			return nil
		default:
			return json.Unmarshal(message.Result, result)
		}
	}
}

func (f *Firefox) must(method string, p params, result any) {
	f.t.Helper()
	if err := f.call(method, p, result); err != nil {
		f.t.Fatalf("%s: %v", method, err)
	}
}

// Visit loads a page.
func (f *Firefox) Visit(address string) {
	f.t.Helper()
	f.must("browsingContext.navigate", params{"context": f.tab, "url": address, "wait": "complete"}, nil)
}

// Resize sets the width of the page, in pixels.
func (f *Firefox) Resize(width int) {
	f.t.Helper()
	f.must("browsingContext.setViewport", params{"context": f.tab, "viewport": params{"width": width, "height": 800}}, nil)
}

// The keys that have no character, as WebDriver spells them.
const (
	FirefoxEnter  = "\uE007"
	FirefoxEscape = "\uE00C"
	FirefoxDown   = "\uE015"
)

// Press types keys into whatever has the focus.
func (f *Firefox) Press(keys string) {
	f.t.Helper()
	var actions []params
	for _, key := range keys {
		actions = append(actions, params{"type": "keyDown", "value": string(key)}, params{"type": "keyUp", "value": string(key)})
	}
	f.must("input.performActions", params{"context": f.tab, "actions": []params{{"type": "key", "id": "keys", "actions": actions}}}, nil)
}

// Await waits, across page loads, until a JavaScript expression gives want, as a string.
func (f *Firefox) Await(expression, want string) {
	f.t.Helper()
	await(f.t, expression, want, func(expression string) (string, error) {
		var answer struct {
			Result           struct{ Value string }
			ExceptionDetails *struct{ Text string }
		}
		request := params{"expression": expression, "target": params{"context": f.tab}, "awaitPromise": false}
		err := f.call("script.evaluate", request, &answer)
		if answer.ExceptionDetails != nil {
			err = errors.New(answer.ExceptionDetails.Text)
		}
		return answer.Result.Value, err
	})
}
