package server

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/signpost/signpost/internal/testenv/browser"
)

// tab drives the pages as a person would.
type tab struct {
	*testing.T
	ctx context.Context
}

func (s running) openTab(token string) tab {
	b := tab{s.T, browser.Start(s.T)}
	b.do(chromedp.Navigate(s.admin))
	b.waitFor(`document.activeElement.id === "token"`)
	b.picture("sign-in")
	b.press(token + kb.Enter)
	b.waitFor(`location.pathname !== "/sign-in" && document.readyState === "complete"`)
	return b
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

func (b tab) value(expression string) string {
	got, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")")) // a page may be loading
	return got
}

func (b tab) waitFor(condition string) {
	b.Helper()
	for deadline := time.Now().Add(30 * time.Second); b.value(condition) != "true"; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.Fatalf("gave up waiting for %s in:\n%s", condition, b.value("document.body.innerText"))
		}
	}
}

func (b tab) sees(selector, text string) {
	b.Helper()
	b.waitFor(fmt.Sprintf(`document.querySelector(%[1]q).checkVisibility() && document.querySelector(%[1]q).innerText.includes(%q)`, selector, text))
}

func (b tab) press(keys string) { b.do(chromedp.KeyEvent(keys)) }

// tabTo reaches an element with the Tab key alone.
func (b tab) tabTo(selector string) {
	b.Helper()
	for range 100 {
		if b.value(fmt.Sprintf(`document.activeElement.matches(%q)`, selector)) == "true" {
			return
		}
		b.press(kb.Tab)
	}
	b.Fatalf("the Tab key does not reach %s", selector)
}

func (b tab) activate(selector string) {
	b.Helper()
	b.tabTo(selector)
	b.press(" ")
}

func (b tab) replaceText(selector, text string) {
	b.Helper()
	b.tabTo(selector)
	b.value(fmt.Sprintf(`(document.activeElement.select(), document.execCommand("insertText", false, %q))`, text))
}

// picture saves the window to the folder that SIGNPOST_SCREENSHOTS names, if it is set.
func (b tab) picture(name string) {
	if folder := os.Getenv("SIGNPOST_SCREENSHOTS"); folder != "" {
		must(0, os.WriteFile(filepath.Join(folder, name+".png"), must(chromedp.Run(b.ctx, chromedp.CaptureScreenshot())), 0o600))
	}
}

func TestAnOwnerEditsFixesTestsSavesAndRestoresByKeyboard(t *testing.T) {
	s := start(t)
	s.save("bakery.example", "mirrors", []string{"www.bakery.example"})
	s.putEntries("bakery.example", numbered("/shop/", 1204)+numbered("/blog/", 106))
	b := s.openTab(s.ownerOf("bakery.example").token())
	b.sees("#served", "Sitemap: https://bakery.example/sitemap.xml")
	b.sees("#findings-summary", "No mistakes")

	b.replaceText("#rules", "User-agent: *\nDisallow: /cart/\nDisalow: /shop/\nAllow: /cart/help\n")
	b.replaceText("#test-url", "/shop/rye-bread")
	b.sees("#findings", "on line 3")
	b.sees("#verdicts tr:nth-child(1)", "Blocked")
	b.sees("#verdicts tr:nth-child(3)", "Allowed")
	b.do(chromedp.EmulateViewport(1280, 940))
	b.value("scrollTo(0, 0)")
	b.picture("settings")
	b.activate("#fix")
	b.sees("#served", "Disallow: /shop/")
	b.sees("#verdicts tr:nth-child(3)", "Blocked")
	b.activate("[name='blockAi.training']")
	b.sees("#served", "User-agent: GPTBot")

	for _, answer := range []string{kb.Enter, kb.Tab + kb.Enter} { // "Go back" has the focus
		b.activate("#review")
		b.sees("#question", "blocks 1,204 of your 1,310 pages for Google")
		b.picture("review")
		b.activate("#question [value=yes]")
		b.sees("#question", "This hides most of your site")
		b.picture("alarm")
		equal(t, s.site("bakery.example").Version, 1)
		b.press(answer)
		b.waitFor(`!document.querySelector("#question").open`)
	}
	b.sees("#status", "Saved as version 2")
	contains(t, s.robots("www.bakery.example"), "Disallow: /shop/", "GPTBot")
	b.sees("#tasks", "Lists 106 pages")

	b.activate("#versions button")
	b.sees("#question", "opens 1,204 of your 1,310 pages")
	b.activate("#question [value=yes]")
	b.sees("#status", "Saved as version 3")
	lacks(t, s.robots("bakery.example"), "Disallow")
	equal(t, b.value(`[document.querySelector("#mirrors").readOnly, document.querySelector("#delete")]`), "true,")

	// Someone else saves first.
	b.replaceText("#rules", "# mine <img src=x>\n")
	s.save("bakery.example", "robotsText", "# theirs\n", "linkSitemap", false)
	b.activate("#review")
	b.sees("#conflict", "# theirs")
	b.sees("#served", "# mine <img src=x>")
	b.picture("conflict")
	equal(t, s.robots("bakery.example"), "# theirs\n\nHost: https://bakery.example\n")
	b.activate("#review")
	b.sees("#question", "Save these changes?")
	b.activate("#question [value=yes]")
	b.sees("#status", "Saved as version 5")
	equal(t, s.robots("bakery.example"), "# mine <img src=x>\n\nHost: https://bakery.example\n")
}

func TestTheOperatorManagesSitesOnAPhone(t *testing.T) {
	s := start(t)
	s.save("bakery.example")
	s.save("a-very-long-name-for-a-site-that-has-to-wrap-somewhere.platform.example", "mirrors", []string{"例子.中国"})
	b := s.openTab(operatorToken)
	b.picture("sites")
	const fits = `document.documentElement.scrollWidth <= 360`
	b.do(chromedp.EmulateViewport(360, 740, chromedp.EmulateMobile))
	b.waitFor(fits)
	b.picture("phone-sites")
	b.replaceText("[name=search]", "例子")
	b.press(kb.Enter)
	b.waitFor(`location.search !== "" && document.readyState === "complete" && document.querySelectorAll("tbody tr").length === 1`)

	b.replaceText("#add-site input", "bakery.example")
	b.press(kb.Enter)
	b.sees("#problem", "is a site already")
	b.replaceText("#add-site input", "http://Пример.рф/")
	b.press(kb.Enter)
	b.sees("#served", "Sitemap: http://xn--e1afmkfd.xn--p1ai/sitemap.xml")
	b.sees("h1", "пример.рф")
	b.replaceText("#mirrors", "зеркало.рф")
	b.sees("#served", "Host: xn--e1afmkfd.xn--p1ai")
	b.waitFor(fits)
	b.do(chromedp.Click("#review"))
	b.sees("#question", "зеркало.рф becomes a mirror")
	b.picture("phone-review")
	b.do(chromedp.Click("#question [value=yes]"))
	b.sees("#status", "Saved as version 2")
	equal(t, b.value(`document.querySelector("#mirrors").value`), "зеркало.рф")
	equal(t, b.value(`[...document.querySelectorAll("input, select, textarea")].filter((field) => !field.labels.length).length`), "0")

	b.activate("#new-token")
	b.sees("#token", "sp_")
	s.as(b.value(`document.querySelector("#token code").innerText`)).site("пример.рф")
	b.do(chromedp.EmulateViewport(360, 3300, chromedp.EmulateMobile))
	b.picture("phone-settings")
	b.do(chromedp.EmulateViewport(1280, 2300))
	b.picture("whole-settings")
	b.activate("#delete")
	b.sees("#question", "Delete пример.рф?")
	b.activate("#question [value=yes]")
	b.sees("h1", "Sites")
	s.call(404, "GET", "/api/sites/пример.рф", "")
}
