package sitemap

// Entry is one page of a sitemap, or one child of an index. Only URL is required.
//
// A number that may be zero is a pointer, so that zero differs from absent: write new(0.8).
// In JSON an entry has the shape of Next.js's MetadataRoute.Sitemap.
type Entry struct {
	URL             string     `json:"url"`
	LastModified    Date       `json:"lastModified,omitzero"`
	ChangeFrequency Frequency  `json:"changeFrequency,omitzero"`
	Priority        *float64   `json:"priority,omitzero"` // from 0 to 1
	Section         string     `json:"section,omitzero"`  // names the files that a [Set] puts it in
	Images          []Image    `json:"images,omitempty"`
	Videos          []Video    `json:"videos,omitempty"`
	Alternates      Alternates `json:"alternates,omitzero"`
	News            *News      `json:"news,omitzero"`
	Mobile          Mobile     `json:"mobile,omitzero"` // written only in Baidu's files
}

// Frequency says how often a page changes.
type Frequency string

// The protocol's frequencies.
const (
	Always  Frequency = "always"
	Hourly  Frequency = "hourly"
	Daily   Frequency = "daily"
	Weekly  Frequency = "weekly"
	Monthly Frequency = "monthly"
	Yearly  Frequency = "yearly"
	Never   Frequency = "never"
)

// Mobile tells Baidu which devices a page is for.
type Mobile string

// The forms of Baidu's mobile tag.
const (
	MobileTag        Mobile = "yes"       // a mobile page: the tag with no type
	MobileOnly       Mobile = "mobile"    // a mobile page
	MobileResponsive Mobile = "pc,mobile" // the same HTML for every device
	MobileAdaptive   Mobile = "htmladapt" // HTML that varies by device
	Desktop          Mobile = "pc"        // no tag, even where the site or section has one
)

// Image is a picture on a page. Google reads only its URL.
type Image struct {
	URL         string `json:"loc"`
	Title       string `json:"title,omitzero"`
	Caption     string `json:"caption,omitzero"`
	GeoLocation string `json:"geo_location,omitzero"`
	License     string `json:"license,omitzero"` // a URL
}

// Video is a video on a page. The protocol requires its title, thumbnail and description,
// and Google also wants ContentURL or PlayerURL.
type Video struct {
	Title                string      `json:"title"`
	ThumbnailURL         string      `json:"thumbnail_loc"`
	Description          string      `json:"description"`
	ContentURL           string      `json:"content_loc,omitzero"`
	PlayerURL            string      `json:"player_loc,omitzero"`
	Duration             *int        `json:"duration,omitzero"` // in seconds
	ViewCount            *int64      `json:"view_count,omitzero"`
	Tags                 []string    `json:"tag,omitempty"`
	Category             string      `json:"category,omitzero"`
	Rating               *float64    `json:"rating,omitzero"` // from 0 to 5
	ExpirationDate       Date        `json:"expiration_date,omitzero"`
	PublicationDate      Date        `json:"publication_date,omitzero"`
	FamilyFriendly       YesNo       `json:"family_friendly,omitzero"`
	RequiresSubscription YesNo       `json:"requires_subscription,omitzero"`
	Live                 YesNo       `json:"live,omitzero"`
	Restriction          Restriction `json:"restriction,omitzero"` // by country: "GB US"
	Platform             Restriction `json:"platform,omitzero"`    // by device: "web mobile tv"
	Uploader             Uploader    `json:"uploader,omitzero"`
}

// YesNo is an answer that may be left out.
type YesNo string

// The two answers.
const (
	Yes YesNo = "yes"
	No  YesNo = "no"
)

// Restriction says where a video may be shown, or where it may not.
type Restriction struct {
	Relationship string `json:"relationship"` // "allow" or "deny"
	List         string `json:"content"`      // separated by spaces
}

// Uploader is who published a video.
type Uploader struct {
	Name string `json:"content,omitzero"`
	URL  string `json:"info,omitzero"` // a page about them, on the same domain as the video's page
}

// News describes an article for Google News. The first four fields are required.
type News struct {
	Name            string `json:"name"`     // of the publication
	Language        string `json:"language"` // ISO 639, or zh-cn or zh-tw
	PublicationDate Date   `json:"publication_date,omitzero"`
	Title           string `json:"title"`
	Keywords        string `json:"keywords,omitzero"`
	Genres          string `json:"genres,omitzero"`
	Access          string `json:"access,omitzero"`
	StockTickers    string `json:"stock_tickers,omitzero"`
}

// Alternates lists the versions of a page in other languages.
// In JSON it is {"languages": {"de": URL}}.
type Alternates []Alternate

// Alternate is one version of a page: an hreflang link.
type Alternate struct {
	Language string // such as "de", "zh-Hans", "en-GB" or "x-default"
	URL      string
}
