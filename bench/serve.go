package main

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

func init() {
	suites["serve"] = serveFiles
	suites["serve-api"] = serveAPI
	suites["serve-postgres"] = servePostgres
}

const (
	hostedSites  = 10_000
	pagesPerSite = 50
)

func hostedDomain(i int) string { return fmt.Sprintf("site%05d.example", i) }

// everyHost makes wrk go round all the sites.
var everyHost = fmt.Sprintf(`
local requests, n = {}, 0
function init()
  for i = 1, %d do requests[i] = wrk.format(nil, nil, {Host = string.format("site%%05d.example", i - 1)}) end
end
function request() n = n %% #requests + 1; return requests[n] end`, hostedSites)

func serveFiles(s *session) {
	host := s.startHost("sqlite:" + s.path("sites.db"))
	began := time.Now()
	var clients sync.WaitGroup
	var failed sync.Map
	for first := range 4 {
		clients.Go(func() {
			defer func() { failed.Store(first, recover()) }()
			for i := first; i < hostedSites; i += 4 {
				host.call("PUT", hostedDomain(i), `{"robotsText": "User-agent: *\nDisallow: /cart/\nDisallow: /*?sort=\n"}`)
				host.call("PUT", hostedDomain(i)+"/entries", productLines(pagesPerSite))
			}
		})
	}
	clients.Wait()
	for _, cause := range failed.Range {
		if cause != nil {
			host.stop()
			panic(cause)
		}
	}
	report("add 10,000 sites of 50 pages through the API", cost{time.Since(began), host.peakMiB()}, "")
	host.stop()

	began = time.Now()
	host = s.startHost("sqlite:" + s.path("sites.db"))
	defer host.stop()
	report("start with 10,000 sites", cost{time.Since(began), host.peakMiB()}, "")
	report("search 10,000 sites", timed(9, func() { host.admin("GET", "/?search=09999", "") }), "")

	bare := s.compile(".", "./peers/barehttp")
	for _, path := range []string{"/robots.txt", "/sitemap.xml"} {
		for i := range hostedSites {
			host.file(hostedDomain(i), path)
		}
		s.raceBareHandler(host, bare, path)
	}
}

func (s *session) raceBareHandler(host *host, program, path string) {
	address := freeAddress()
	s.write("body", host.file(hostedDomain(0), path))
	_, stop := startListener(exec.Command(program, address, s.path("body")), address)
	defer stop()
	rate, bareRate := s.raceUnderWrk(host.public+path, "http://"+address+path)
	printRates(path+" of 10,000 sites, under wrk", rate, fmt.Sprintf(", %.0f MiB", host.peakMiB()), bareRate, "80%, 256 MiB")
}

// raceUnderWrk returns the median rates of two URLs, which take turns.
func (s *session) raceUnderWrk(ours, theirs string) (float64, float64) {
	s.write("hosts.lua", everyHost)
	var ourRates, theirRates []float64
	for range 5 {
		ourRates, theirRates = append(ourRates, s.wrk(ours)), append(theirRates, s.wrk(theirs))
	}
	slices.Sort(ourRates)
	slices.Sort(theirRates)
	return ourRates[2], theirRates[2]
}

func printRates(work string, rate float64, memory string, bareRate float64, target string) {
	printRow(work, fmt.Sprintf("%.0f/s%s", rate, memory), fmt.Sprintf("bare net/http: %.0f/s", bareRate), fmt.Sprintf("%.0f%%", 100*rate/bareRate), target)
}

// wrk returns the requests a second that a URL sustains.
func (s *session) wrk(url string) float64 {
	output := string(must(exec.Command("wrk", "-t1", "-c32", "-d2s", "-s", s.path("hosts.lua"), url).Output()))
	rate := regexp.MustCompile(`Requests/sec:\s*(\S+)`).FindStringSubmatch(output)
	if rate == nil || strings.Contains(output, "Non-2xx") || strings.Contains(output, "Socket errors") {
		check(fmt.Errorf("wrk %s:\n%s", url, output))
	}
	return must(strconv.ParseFloat(rate[1], 64))
}

func serveAPI(s *session) {
	host := s.startHost("sqlite:" + s.path("sites.db"))
	defer host.stop()
	for i, pages := range []int{1000, 100_000, 1_000_000} {
		domain, list, of := hostedDomain(i), productLines(pages), fmt.Sprintf(", %d pages", pages)
		host.call("PUT", domain, "")
		began := time.Now()
		host.call("PUT", domain+"/entries", list)
		report("replace the entries"+of, cost{time.Since(began), host.peakMiB()}, "")
		await(func() bool { return strings.Count(host.file(domain, "/sitemap.xml"), "<loc>") > 1 })
		report("… until the sitemap shows them", cost{time.Since(began), host.peakMiB()}, "")
		report("what an edit changes"+of, timed(1, func() {
			host.call("POST", domain+"/impact", `{"robotsText": "User-agent: *\nDisallow: /products/*7\n"}`)
		}), "")
	}
	report("load the settings page and its data", timed(9, func() {
		host.admin("GET", "/sites/"+hostedDomain(2), "")
		host.call("GET", hostedDomain(2), "")
	}), "")
	for _, rules := range []int{20, 2000} {
		var lines strings.Builder
		for i := range rules {
			fmt.Fprintf(&lines, `Disallow: /folder-%d/*.pdf\n`, i)
		}
		report(fmt.Sprintf("findings and verdicts while typing, %d rules", rules), timed(5, func() {
			host.call("POST", hostedDomain(2)+"/preview?url=/a", `{"robotsText": "User-agent: *\n`+lines.String()+`"}`)
		}), "")
	}
}

func servePostgres(s *session) {
	database, drop := newPostgresDatabase()
	defer drop()
	one := s.startHost(database)
	defer one.stop()
	two := s.startHost(database)
	defer two.stop()
	one.call("PUT", "a.example", "")
	await(func() bool { return strings.Contains(two.admin("GET", "/metrics", ""), "signpost_sites 1") })
	var slowest cost
	for i := range 20 {
		mark := fmt.Sprintf("# save %d.", i)
		slowest = worst(slowest, timed(1, func() {
			one.call("PUT", "a.example", `{"robotsText": "`+mark+`"}`)
			await(func() bool { return strings.Contains(two.file("a.example", "/robots.txt"), mark) })
		}))
	}
	report("a save shows on a second server, slowest of 20", slowest, "2 s")
	list := productLines(100_000)
	report("replace the entries, 100000 pages", timed(1, func() { one.call("PUT", "a.example/entries", list) }), "")
}

func productLines(n int) string {
	var lines strings.Builder
	for i := range n {
		fmt.Fprintf(&lines, `{"url":"/products/%x/item-%d","lastModified":"2026-04-%02d"}`+"\n", i*7919%4096, i, i%28+1)
	}
	return lines.String()
}
