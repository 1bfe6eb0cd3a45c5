package config

import (
	"strings"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/fleet/channel"
)

// These shapes say what ssx.yaml may hold. An unknown key is an error.
var (
	textShape    = document.Text(1, document.NoMost)
	textsShape   = document.OrNull(oneOrMany(textShape))
	commandShape = oneOrMany(document.Scalar)
	valuesShape  = document.OrNull(document.Object(document.Fields{"*": document.Scalar}))

	oauthShape = document.Object(document.Fields{
		"issuer":        textShape,
		"client_id":     document.Scalar,
		"client_secret": textShape,
	})

	thresholdShape = document.Is("a whole number, at least 1", func(v any) bool {
		return readThreshold(document.Doc{Value: v}) > 0
	})

	tlsShape = document.Object(document.Fields{"ca?": textShape, "cert?": textShape, "key?": textShape})

	serverShape = document.All(
		document.Object(document.Fields{
			"command?":   commandShape,
			"cwd?":       textShape,
			"env?":       valuesShape,
			"url?":       textShape,
			"headers?":   valuesShape,
			"oauth?":     oauthShape,
			"tls?":       tlsShape,
			"timeout?":   document.Is("a duration, such as 2m", isPositiveDuration),
			"policy?":    textsShape,
			"ignore?":    document.OrNull(oneOrMany(waiverShape)),
			"fail_on?":   textsShape,
			"threshold?": thresholdShape,
			"publisher?": publisherShape,
			"guard?":     guardSettingsShape,
			"disabled?":  document.Bool,
		}),
		document.Is("given either a command or a url", hasOneLaunch),
	)

	projectShape = document.Object(document.Fields{
		"trust?":     textsShape,
		"threshold?": thresholdShape,
		"manifests?": textShape,
		"guard?":     guardSettingsShape,
		"import?":    textsShape,
		"servers?":   document.OrNull(document.Object(document.Fields{"*": serverShape})),
		"alerts?":    document.OrNull(document.List(0, document.NoMost, alertShape())),
	})
)

// alertShape is an object with one member, which is named after a kind of channel.
func alertShape() document.Shape {
	fields := document.Fields{}
	var names []string
	for _, kind := range channel.Kinds {
		target := textShape
		if kind.TakesCommand {
			target = commandShape
		}
		fields[kind.Name+"?"] = target
		names = append(names, kind.Name)
	}
	last := len(names) - 1
	expected := "one " + strings.Join(names[:last], ", ") + " or " + names[last]
	return document.All(document.Object(fields), document.Is(expected, hasOneMember))
}

// oneOrMany is the shape of one item, or of a list of them.
func oneOrMany(item document.Shape) document.Shape {
	list := document.List(0, document.NoMost, item)
	return func(v any, at string, report func(at, problem string)) {
		if _, isList := v.([]any); isList {
			list(v, at, report)
		} else {
			item(v, at, report)
		}
	}
}

func isPositiveDuration(v any) bool {
	text, _ := v.(string)
	length, err := ParseDuration(text)
	return err == nil && length > 0
}

// hasOneLaunch reports whether an entry has a command or a url, and not both.
// It may also have neither, and be about the imported server of its name.
func hasOneLaunch(v any) bool {
	server := document.Doc{Value: v}
	members := server.Members()
	if members == nil {
		return true // The shape of the object reports this.
	}
	hasCommand := members["command"] != nil
	hasURL := members["url"] != nil
	isEmptyCommand := hasCommand && server.Get("/command").Scalars() == nil
	isUsable := !isEmptyCommand && (!hasCommand || !hasURL)
	return isUsable || server.IsTrue("/disabled")
}

func hasOneMember(v any) bool {
	members, _ := v.(map[string]any)
	return len(members) == 1
}
