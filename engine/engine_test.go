package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/signpost/signpost/engine"
)

func TestIdentify(t *testing.T) {
	for agent, want := range map[string]string{
		"googlebot":        "Googlebot google",
		" BINGBOT ":        "bingbot bing",
		"Sogou web spider": "Sogou web spider rfc",
		"Foo Bar":          "Foo Bar rfc",
		"YandexFavicons":   "YandexFavicons yandex",
		"NotGooglebot/1.0": "NotGooglebot rfc",
		"":                 " rfc",
		"/":                "/ rfc",

		"Googlebot-Image/1.0": "Googlebot-Image google",
		"Mozilla/5.0 (Linux; Android 6.0.1; Nexus 5X Build/MMB29P) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0.0.0 Mobile Safari/537.36 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)": "Googlebot google",
		"Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm) Chrome/116.0 Safari/537.36":                                                            "bingbot bing",

		"Mozilla/5.0 (compatible; adidxbot/2.0; +http://www.bing.com/bingbot.htm)":               "adidxbot bing",
		"Mozilla/5.0 (compatible; YandexImages/3.0; +http://yandex.com/bots)":                    "YandexImages yandex",
		"Mozilla/5.0 (compatible; YandexTurbo/1.0; +http://yandex.com/bots)":                     "YandexTurbo yandex",
		"Baiduspider+(+http://www.baidu.com/search/spider.htm)":                                  "Baiduspider baidu",
		"Mozilla/5.0 (compatible; MJ12bot/v1.4.8; http://mj12bot.com/)":                          "MJ12bot rfc",
		"Sogou web spider/4.0(+http://www.sogou.com/docs/help/webmasters.htm#07)":                "Sogou web spider rfc",
		"Mozilla/5.0 (Windows NT 6.1) AppleWebKit/537.36 Chrome/50.0 Safari/537.36; 360Spider":   "360Spider rfc",
		"Mozilla/5.0 (compatible; Yahoo! Slurp; http://help.yahoo.com/help/us/ysearch/slurp)":    "Slurp rfc",
		"AdsBot-Google (+http://www.google.com/adsbot.html)":                                     "AdsBot-Google google",
		"Slackbot-LinkExpanding 1.0 (+https://api.slack.com/robots)":                             "Slackbot-LinkExpanding rfc",
		"TelegramBot (like TwitterBot)":                                                          "TelegramBot rfc",
		"OurBot/2.0 (like Googlebot; bot@example.com)":                                           "OurBot rfc",
		"Mozilla/5.0 (compatible; ExampleBot/0.1; https://www.example.com/bot.html)":             "ExampleBot rfc",
		"Mozilla/5.0 (compatible; Reader/1; +https://example.com/googlebot)":                     "Reader rfc",
		"Mozilla/5.0 (Linux; Android 9; CUBOT X19) Chrome/90.0 (compatible; Reader/1.0)":         "Reader rfc",
		"Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko); compatible; ChatGPT-User/1.0; +url": "ChatGPT-User rfc",
	} {
		if c := engine.Identify(agent); c.Name+" "+c.Engine.String() != want {
			t.Errorf("%q is %s of %s, want %s", agent, c.Name, c.Engine, want)
		}
	}
}

func TestTheCatalogueIsWhole(t *testing.T) {
	for c := range engine.Crawlers() {
		if engine.Identify(c.Name) != c || c.Operator == "" || c.Purpose == "" {
			t.Errorf("%+v is listed twice, or lacks a fact", c)
		}
		if c.Parent != "" && engine.Identify(c.Parent).Operator == "" {
			t.Errorf("the parent of %s is not listed", c.Name)
		}
	}
}

func TestAccess(t *testing.T) {
	// One letter for each of rfc, google, bing, yandex and baidu: Rules, Allow or Block.
	for status, want := range map[int]string{
		200: "RRRRR", 204: "RRRAR", 301: "AAAAA", 401: "AAAAA", 404: "AAAAA",
		429: "ABAAA", 500: "BBBAB", 503: "BBBAB", engine.NoAnswer: "BBBBB",
	} {
		var got strings.Builder
		for e := range engine.All.Each() {
			got.WriteString(string("RAB"[e.Access(status)]))
		}
		if got.String() != want {
			t.Errorf("status %d: got %s, want %s", status, got.String(), want)
		}
	}
}

func TestParse(t *testing.T) {
	if e, err := engine.Parse(" Yandex"); e != engine.Yandex || err != nil {
		t.Errorf("got %v, %v", e, err)
	}
	if _, err := engine.Parse("altavista"); err == nil {
		t.Error("an unknown engine was accepted")
	}
}

func ExampleIdentify() {
	c := engine.Identify("Mozilla/5.0 (compatible; YandexImages/3.0; +http://yandex.com/bots)")
	fmt.Println(c.Name, c.Engine, c.Parent, c.Purpose)
	// Output: YandexImages yandex Yandex search
}
