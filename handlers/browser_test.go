package handlers_test

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
)

// tab is the dashboard, open in a headless Chromium.
type tab struct {
	t    *testing.T
	ctx  context.Context //nolint:containedctx // It is chromedp's handle on the tab.
	home string
}

// browse fails the test on any exception, or any breach of the content security policy.
func (s *testService) browse() tab {
	s.t.Helper()
	// chromedp finds the browser, and turns its sandbox off only for root.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU, chromedp.WindowSize(1280, 900), chromedp.StartTimeout(2*time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if path, err := exec.LookPath("chromium"); err == nil {
		options = append(options, chromedp.ExecPath(path))
	}
	ctx, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	s.t.Cleanup(stopBrowser)
	ctx, closeTab := chromedp.NewContext(ctx)
	if err := chromedp.Do(ctx); err != nil {
		closeTab()
		s.t.Fatalf("the dashboard's tests need Chromium or Chrome: %v", err)
	}
	messages, heard := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(heard)
		for m, err := range messages {
			// The browser also logs each answer that is an error, and some tests ask for one.
			if err == nil && !strings.HasPrefix(m.Text, "Failed to load resource") && (m.Type == chromedp.ConsoleError || m.Type == chromedp.ConsoleException) {
				s.t.Errorf("the console says: %s", m.Text)
			}
		}
	}()
	s.t.Cleanup(func() { closeTab(); <-heard })
	return tab{s.t, ctx, s.url + "/#/servers/" + s.server}
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) tab {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
	return b
}

func (b tab) eval(script string) string {
	b.t.Helper()
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+script+")"))
	if err != nil {
		b.t.Fatalf("%s: %v", script, err)
	}
	return text
}

// open goes to an address under the server's, and waits until every card has loaded.
func (b tab) open(address string) tab {
	b.t.Helper()
	if b.eval("location.protocol") == "about:" {
		b.do(chromedp.Navigate(b.home + address))
	} else {
		b.eval(fmt.Sprintf(`document.querySelector("main").ariaBusy = "true", location.href = %q`, b.home+address))
	}
	return b.until(`document.querySelector("[aria-busy=true]") === null`)
}

func (b tab) until(condition string) tab {
	b.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); b.eval(condition) != "true"; time.Sleep(30 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("waited in vain for %s, on a page that says:\n%s", condition, b.eval("document.body.innerText"))
		}
	}
	return b
}

// within gives the selector of a card, by its title. Any other selector stays as it is.
func within(where string) string {
	if where[0] >= 'A' && where[0] <= 'Z' {
		return fmt.Sprintf("section[aria-label=%q]", where)
	}
	return where
}

// shows waits for some words, with white space between them counting as one space.
func (b tab) shows(where string, texts ...string) tab {
	b.t.Helper()
	for _, text := range texts {
		b.until(fmt.Sprintf(`document.querySelector(%q)?.innerText.replace(/\s+/g, " ").includes(%q)`, within(where), text))
	}
	return b
}

// lacks checks that some words are not there now.
func (b tab) lacks(where, text string) tab {
	b.t.Helper()
	if shown := b.eval(fmt.Sprintf(`document.querySelector(%q).innerText`, within(where))); strings.Contains(shown, text) {
		b.t.Errorf("%s says %q in:\n%s", b.eval("location.hash"), text, shown)
	}
	return b
}

// draws waits for a card's canvas to have something on it.
func (b tab) draws(card string) tab {
	b.t.Helper()
	return b.until(fmt.Sprintf(`(c => c?.width > 0 && c.getContext("2d").getImageData(0, 0, c.width, c.height).data.some(Boolean))(document.querySelector(%q))`,
		within(card)+" canvas"))
}

// isWhole checks that only the cards named have failed, and that nothing but a query's result scrolls sideways.
func (b tab) isWhole(but ...string) tab {
	b.t.Helper()
	if failed := b.eval(`[...document.querySelectorAll(".failure")].map(e => e.closest("section")?.ariaLabel ?? "page")`); failed != strings.Join(but, ",") {
		b.t.Errorf("%s: %q failed, want %q: %s", b.eval("location.hash"), failed, but, b.eval(`document.querySelector(".failure")?.innerText`))
	}
	if odd := b.eval(`document.body.innerText.match(/.*(undefined|NaN|\[object).*/) ?? ""`); odd != "" {
		b.t.Errorf("%s says %q", b.eval("location.hash"), odd)
	}
	return b.until(`[document.documentElement, ...document.querySelectorAll(":not(.result) > .scroll")].every(e => e.scrollWidth <= e.clientWidth)`)
}

// press focuses an element and types, as someone without a mouse would.
func (b tab) press(selector, keys string) tab {
	b.t.Helper()
	return b.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(keys))
}

func (b tab) click(selector string) tab {
	b.t.Helper()
	return b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b tab) savesTo(dir string) tab {
	b.t.Helper()
	allow := browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir}
	if _, err := chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior, allow); err != nil {
		b.t.Fatal(err)
	}
	return b
}

// choose picks an option of the select with a label.
func (b tab) choose(label, value string) tab {
	b.t.Helper()
	b.eval(fmt.Sprintf(`(s => { s.value = %q; s.dispatchEvent(new Event("change")) })(document.querySelector('select[aria-label=%q]'))`, value, label))
	return b
}
