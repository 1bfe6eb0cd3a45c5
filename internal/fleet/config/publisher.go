package config

import (
	"errors"

	"github.com/ssx-mcp/ssx/internal/document"
)

// A Publisher is whose signed releases a server's pins follow.
type Publisher struct {
	// Trust holds public keys and the paths of trust lists.
	Trust []string
	// Name is what the publisher's manifests call the server. It may be empty.
	Name string
	// Manifest says where the manifest is published, unexpanded. If it is empty, the server's URL does.
	Manifest string
}

var publisherShape = document.Object(document.Fields{
	"trust":     oneOrMany(textShape),
	"name?":     textShape,
	"manifest?": textShape,
})

func (p *Project) readPublisher(doc document.Doc) *Publisher {
	if doc.Value == nil {
		return nil
	}
	return &Publisher{Trust: p.readTrust(doc.Get("/trust")), Name: doc.Text("/name"), Manifest: doc.Text("/manifest")}
}

func checkPublisher(s *Server) error {
	switch {
	case s.Publisher == nil:
		return nil
	case len(s.Publisher.Trust) == 0:
		return errors.New("a publisher needs a key under trust")
	case s.Publisher.Manifest == "" && len(s.Command) > 0:
		return errors.New("a command has no URL to publish at; give its publisher a manifest, such as npm:NAME")
	}
	return nil
}
