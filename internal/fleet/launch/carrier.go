package launch

import "strings"

// A client's entry for a remote server carries the URL and the headers to guard in these
// variables. Users' configs hold them, so they must never change.
const (
	URLCarrier = "SSX_URL"
	// HeaderCarrier opens the name of a variable that holds a header's value.
	HeaderCarrier = "SSX_HEADER_"
	// These two hold the name of another variable, for a client that expands none.
	NamedHeaderCarrier = "SSX_VARIABLE_OF_"
	NamedBearerCarrier = "SSX_BEARER_VARIABLE"
)

var (
	headerToVariable = strings.NewReplacer("_", "__", "-", "_")
	variableToHeader = strings.NewReplacer("__", "_", "_", "-")
)

// CarrierOf returns the name of the variable for a header. It keeps the header's case, which a digest covers.
func CarrierOf(prefix, header string) string {
	return prefix + headerToVariable.Replace(header)
}

// CarriedHeader is the reverse of [CarrierOf].
func CarriedHeader(prefix, variable string) (header string, ok bool) {
	rest, ok := strings.CutPrefix(variable, prefix)
	return variableToHeader.Replace(rest), ok
}

// IsCarrier reports whether a variable only carries a URL or a header.
func IsCarrier(name string) bool {
	return name == URLCarrier || name == NamedBearerCarrier ||
		strings.HasPrefix(name, HeaderCarrier) || strings.HasPrefix(name, NamedHeaderCarrier)
}

// Carried returns the remote launch that the variables of this one carry.
func (l Launch) Carried() Launch {
	remote := Launch{
		URL:          l.Env[URLCarrier],
		Headers:      map[string]string{},
		Dir:          l.Dir,
		WantsSandbox: l.WantsSandbox,
		Workspace:    l.Workspace,
		ProjectDir:   l.ProjectDir,
	}
	// The names are sorted, so a header that names its variable wins over a plain one, as it does in Codex.
	for _, name := range sortedNames(l.Env) {
		if header, ok := CarriedHeader(HeaderCarrier, name); ok {
			remote.Headers[header] = l.Env[name]
		}
		if header, ok := CarriedHeader(NamedHeaderCarrier, name); ok {
			remote.Headers[header] = "${" + l.Env[name] + "}"
		}
	}
	if variable := l.Env[NamedBearerCarrier]; variable != "" {
		remote.Headers["Authorization"] = "Bearer ${" + variable + "}"
	}
	return remote
}
