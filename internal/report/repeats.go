package report

import (
	"crypto/sha256"
	"fmt"
	"io"
	"strconv"

	"github.com/ssx-mcp/ssx/internal/safetext"
)

const (
	// A node or a passage is worth a reference if it has more bytes than this.
	minRepeatedSize = 200
	// Repeats are sought this deep, which reaches each of a schema's $defs.
	maxRepeatedDepth = 3
)

// A repeats remembers which definition first showed each long part, by the part's digest.
type repeats struct {
	owners map[[sha256.Size]byte]string
}

// firstOwner returns the escaped name of the definition that had a part before. If none had, it records this one.
func (r *repeats) firstOwner(part node, place, owner string) (first string, repeated bool) {
	hash := sha256.New()
	hash.Write([]byte(strconv.Quote(place)))
	if part.writeTo(hash) < minRepeatedSize {
		return "", false
	}
	digest := [sha256.Size]byte(hash.Sum(nil))
	if first, ok := r.owners[digest]; ok {
		return first, true
	}
	if r.owners == nil {
		r.owners = map[[sha256.Size]byte]string{}
	}
	r.owners[digest] = safetext.Line(clip(owner, maxNameLength))
	return "", false
}

// shorten puts a reference in place of each long part that an earlier definition has in the same place.
func (p *printer) shorten(definition node, owner string) node {
	if !p.style.Full {
		p.shown.shorten(definition.children, owner, "", 1)
	}
	return definition
}

func (r *repeats) shorten(nodes []node, owner, place string, depth int) {
	for i, n := range nodes {
		first, repeated := r.firstOwner(n, place, owner)
		if repeated {
			nodes[i] = node{label: n.label, facts: "as in " + first}
		} else if depth < maxRepeatedDepth {
			r.shorten(n.children, owner, place+separator+n.label, depth+1)
		}
	}
}

// writeTo writes all that a node holds in a form that no other node has, and returns its size.
func (n node) writeTo(w io.Writer) int {
	size, _ := fmt.Fprintf(w, "%q%q%q%d", n.label, n.facts, n.description, len(n.children)) // A hash never fails.
	for _, child := range n.children {
		size += child.writeTo(w)
	}
	return size
}
