package mcpclient

import (
	"net"
	"net/url"
	"strings"
)

// Origin returns the part of a URL that may be shown: scheme, host and port.
// It leaves out a default port, so that two spellings of one origin are equal.
func Origin(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return "the URL"
	}
	host := strings.ToLower(u.Host)
	switch u.Scheme {
	case "http":
		host = strings.TrimSuffix(host, ":80")
	case "https":
		host = strings.TrimSuffix(host, ":443")
	}
	return u.Scheme + "://" + host
}

// IsPrivate reports whether a credential can go to a URL unseen: by https, or within this machine.
func IsPrivate(u *url.URL) bool {
	return (u.Scheme == "https" && u.Host != "") || (u.Scheme == "http" && IsLoopback(u))
}

// IsLoopback reports whether a URL names this machine.
func IsLoopback(u *url.URL) bool {
	host := strings.ToLower(u.Hostname())
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || net.ParseIP(host).IsLoopback()
}
