package server

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/signpost/signpost/internal/testenv/browser"
)

func (s running) openTab(token string) browser.Tab {
	b := browser.Open(s.T, s.admin)
	b.WaitFor(`document.activeElement.id === "token"`)
	b.Picture("sign-in")
	b.Press(token + kb.Enter)
	b.WaitFor(`location.pathname !== "/sign-in" && document.readyState === "complete"`)
	return b
}

func TestAnOwnerEditsFixesTestsSavesAndRestoresByKeyboard(t *testing.T) {
	s := start(t)
	s.save("bakery.example", "mirrors", []string{"www.bakery.example"})
	s.putEntries("bakery.example", numbered("/shop/", 1204)+numbered("/blog/", 106))
	b := s.openTab(s.ownerOf("bakery.example").token())
	b.Sees("#served", "Sitemap: https://bakery.example/sitemap.xml")
	b.Sees("#findings-summary", "No mistakes")

	b.ReplaceText("#rules", "User-agent: *\nDisallow: /cart/\nDisalow: /shop/\nAllow: /cart/help\n")
	b.ReplaceText("#test-url", "/shop/rye-bread")
	b.Sees("#findings", "on line 3")
	b.Sees("#verdicts tr:nth-child(1)", "Blocked")
	b.Sees("#verdicts tr:nth-child(3)", "Allowed")
	b.Do(chromedp.EmulateViewport(1280, 940))
	b.Value("scrollTo(0, 0)")
	b.Picture("settings")
	b.Activate("#fix")
	b.Sees("#served", "Disallow: /shop/")
	b.Sees("#verdicts tr:nth-child(3)", "Blocked")
	b.Activate("[name='blockAi.training']")
	b.Sees("#served", "User-agent: GPTBot")

	for _, answer := range []string{kb.Enter, kb.Tab + kb.Enter} { // "Go back" has the focus
		b.Activate("#review")
		b.Sees("#question", "blocks 1,204 of your 1,310 pages for Google")
		b.Picture("review")
		b.Activate("#question [value=yes]")
		b.Sees("#question", "This hides most of your site")
		b.Picture("alarm")
		equal(t, s.site("bakery.example").Version, 1)
		b.Press(answer)
		b.WaitFor(`!document.querySelector("#question").open`)
	}
	b.Sees("#status", "Saved as version 2")
	contains(t, s.robots("www.bakery.example"), "Disallow: /shop/", "GPTBot")
	b.Sees("#tasks", "Lists 106 pages")

	b.Activate("#versions button")
	b.Sees("#question", "opens 1,204 of your 1,310 pages")
	b.Activate("#question [value=yes]")
	b.Sees("#status", "Saved as version 3")
	lacks(t, s.robots("bakery.example"), "Disallow")
	equal(t, b.Value(`[document.querySelector("#mirrors").readOnly, document.querySelector("#delete")]`), "true,")

	// Someone else saves first.
	b.ReplaceText("#rules", "# mine <img src=x>\n")
	s.save("bakery.example", "robotsText", "# theirs\n", "linkSitemap", false)
	b.Activate("#review")
	b.Sees("#conflict", "# theirs")
	b.Sees("#served", "# mine <img src=x>")
	b.Picture("conflict")
	equal(t, s.robots("bakery.example"), "# theirs\n\nHost: https://bakery.example\n")
	b.Activate("#review")
	b.Sees("#question", "Save these changes?")
	b.Activate("#question [value=yes]")
	b.Sees("#status", "Saved as version 5")
	equal(t, s.robots("bakery.example"), "# mine <img src=x>\n\nHost: https://bakery.example\n")
}

func TestTheOperatorManagesSitesOnAPhone(t *testing.T) {
	s := start(t)
	s.save("bakery.example")
	s.save("a-very-long-name-for-a-site-that-has-to-wrap-somewhere.platform.example", "mirrors", []string{"例子.中国"})
	b := s.openTab(operatorToken)
	b.Picture("sites")
	const fits = `document.documentElement.scrollWidth <= 360`
	b.Do(chromedp.EmulateViewport(360, 740, chromedp.EmulateMobile))
	b.WaitFor(fits)
	b.Picture("phone-sites")
	b.ReplaceText("[name=search]", "例子")
	b.Press(kb.Enter)
	b.WaitFor(`location.search !== "" && document.readyState === "complete" && document.querySelectorAll("tbody tr").length === 1`)

	b.ReplaceText("#add-site input", "bakery.example")
	b.Press(kb.Enter)
	b.Sees("#problem", "is a site already")
	b.ReplaceText("#add-site input", "http://Пример.рф/")
	b.Press(kb.Enter)
	b.Sees("#served", "Sitemap: http://xn--e1afmkfd.xn--p1ai/sitemap.xml")
	b.Sees("h1", "пример.рф")
	b.ReplaceText("#mirrors", "зеркало.рф")
	b.Sees("#served", "Host: xn--e1afmkfd.xn--p1ai")
	b.WaitFor(fits)
	b.Do(chromedp.Click("#review"))
	b.Sees("#question", "зеркало.рф becomes a mirror")
	b.Picture("phone-review")
	b.Do(chromedp.Click("#question [value=yes]"))
	b.Sees("#status", "Saved as version 2")
	equal(t, b.Value(`document.querySelector("#mirrors").value`), "зеркало.рф")
	equal(t, b.Value(`[...document.querySelectorAll("input, select, textarea")].filter((field) => !field.labels.length).length`), "0")

	b.Activate("#new-token")
	b.Sees("#token", "sp_")
	s.as(b.Value(`document.querySelector("#token code").innerText`)).site("пример.рф")
	b.Do(chromedp.EmulateViewport(360, 3300, chromedp.EmulateMobile))
	b.Picture("phone-settings")
	b.Do(chromedp.EmulateViewport(1280, 2300))
	b.Picture("whole-settings")
	b.Activate("#delete")
	b.Sees("#question", "Delete пример.рф?")
	b.Activate("#question [value=yes]")
	b.Sees("h1", "Sites")
	s.call(404, "GET", "/api/sites/пример.рф", "")
}
