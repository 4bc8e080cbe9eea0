package htmlpage

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/signpost/signpost/sitemap"
)

// What a sitemap can hold of a page's videos.
const (
	maxVideos           = 1000
	maxVideoTitle       = 100
	maxVideoDescription = 2048
	maxVideoSeconds     = 28_800
)

// videos gathers a page's videos, with their references as written.
type videos struct {
	described []sitemap.Video // by VideoObject
	tagged    []sitemap.Video // by <video>
	inTag     bool

	// The page's own, for a video that has none.
	description, image string
}

func (v *videos) addTag(s *scanner) {
	if s.tag == atom.Source {
		if v.inTag {
			last := &v.tagged[len(v.tagged)-1]
			last.ContentURL = cmp.Or(last.ContentURL, s.value("src"))
		}
		return
	}
	isBackdrop := s.attr("autoplay") != nil && s.attr("loop") != nil && s.attr("controls") == nil
	v.inTag = !isBackdrop && len(v.tagged) < maxVideos
	if v.inTag {
		v.tagged = append(v.tagged, sitemap.Video{Title: s.value("title"), ThumbnailURL: s.value("poster"), ContentURL: s.value("src")})
	}
}

func (v *videos) addMeta(s *scanner) {
	switch property := s.attr("property"); {
	case v.description == "" && (equalFold(s.attr("name"), "description") || equalFold(property, "og:description")):
		v.description = s.value("content")
	case v.image == "" && equalFold(property, "og:image"):
		v.image = s.value("content")
	}
}

// addStructuredData finds each VideoObject in decoded JSON-LD, however deep.
func (v *videos) addStructuredData(data any) {
	switch node := data.(type) {
	case []any:
		for _, item := range node {
			v.addStructuredData(item)
		}
	case map[string]any:
		if slices.Contains(typeNames(node["@type"]), "VideoObject") && len(v.described) < maxVideos {
			v.described = append(v.described, videoOf(node))
			return
		}
		for _, key := range slices.Sorted(maps.Keys(node)) {
			v.addStructuredData(node[key])
		}
	}
}

func videoOf(object map[string]any) sitemap.Video {
	video := sitemap.Video{
		Title: firstText(object["name"]), Description: firstText(object["description"]),
		ThumbnailURL: firstText([]any{object["thumbnailUrl"], object["thumbnail"], object["image"]}),
		ContentURL:   firstText(object["contentUrl"]), PlayerURL: firstText(object["embedUrl"]),
	}
	if seconds := secondsOf(firstText(object["duration"])); seconds > 0 && seconds <= maxVideoSeconds {
		video.Duration = &seconds
	}
	video.PublicationDate = dayOrTime(firstText(object["uploadDate"]))
	video.ExpirationDate = dayOrTime(firstText(object["expires"]))
	return video
}

// dayOrTime drops a date that a video's entry could not hold.
func dayOrTime(text string) sitemap.Date {
	date, err := sitemap.ParseDate(text)
	if err != nil || len(date.String()) < len("2006-01-02") {
		return sitemap.Date{}
	}
	return date
}

// firstText reads a property, which may be a string, a list, or a thing with a URL.
func firstText(value any) string {
	switch node := value.(type) {
	case string:
		return strings.TrimSpace(node)
	case map[string]any:
		return firstText([]any{node["url"], node["contentUrl"], node["@value"]})
	case []any:
		for _, item := range node {
			if text := firstText(item); text != "" {
				return text
			}
		}
	}
	return ""
}

var isoDuration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^P?(?:0+Y)?(?:0+M)?(?:0+D)?T(?:(\d{1,5})H)?(?:(\d{1,5})M)?(?:(\d{1,6}(?:\.\d+)?)S)?$`)
})

// secondsOf reads a duration such as "PT1M30S", or returns 0.
func secondsOf(duration string) int {
	match := isoDuration().FindStringSubmatch(duration)
	if match == nil {
		return 0
	}
	total := 0.0
	for _, part := range match[1:] {
		count, _ := strconv.ParseFloat(part, 64) // an absent part is 0
		total = total*60 + count
	}
	return int(math.Round(total))
}

// finishVideos lists each video once. A <video> counts only on a page that describes none, since it is
// nearly always one of those under another URL.
func (p *parser) finishVideos() {
	p.forgetSeen()
	for _, video := range p.videos.described {
		p.addVideo(video)
	}
	if len(p.facts.Videos) == 0 {
		for _, video := range p.videos.tagged {
			p.addVideo(video)
		}
	}
}

func (p *parser) addVideo(video sitemap.Video) {
	video.ContentURL = p.resolveOther(video.ContentURL)
	video.PlayerURL = p.resolveOther(video.PlayerURL)
	if source := cmp.Or(video.ContentURL, video.PlayerURL); source == "" || !p.isNew(source) {
		return
	}
	video.ThumbnailURL = p.resolveOther(cmp.Or(video.ThumbnailURL, p.videos.image))
	video.Title = plainText(cmp.Or(video.Title, p.facts.Title), maxVideoTitle)
	video.Description = plainText(cmp.Or(video.Description, p.videos.description, video.Title), maxVideoDescription)
	p.facts.Videos = append(p.facts.Videos, video)
}

// resolveOther returns "" for a reference to the page itself, as an empty one is.
func (p *parser) resolveOther(href string) string {
	if url := p.resolve(href); href != "" && url != p.url {
		return url
	}
	return ""
}

// plainText decodes character references, makes each run of white space one space, and keeps so many characters.
func plainText(text string, limit int) string {
	text = strings.Join(strings.Fields(strings.ToValidUTF8(html.UnescapeString(text), "\uFFFD")), " ")
	if len(text) <= limit {
		return text
	}
	characters := []rune(text)
	return strings.TrimSpace(string(characters[:min(len(characters), limit)]))
}
