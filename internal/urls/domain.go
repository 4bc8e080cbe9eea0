package urls

import (
	"net/netip"

	"golang.org/x/net/publicsuffix"
)

// Domain returns the main domain of a normalized URL: "example.com.cn" for m.example.com.cn.
// An IP address, or a host with no public suffix, is its own domain.
func Domain(url string) string {
	host := Hostname(url)
	if _, err := netip.ParseAddr(host); err == nil {
		return host
	}
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return domain
	}
	return host
}
