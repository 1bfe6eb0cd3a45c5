package review

import (
	"fmt"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/verify"
)

// Pinned is [Reviewer.Diff] for a server under watch. Its manifest, whose data
// is nil if there is none, must be trusted and pin this name and this launch.
func (r Reviewer) Pinned(name, launch string, baseline, source Input) (out *Result) {
	defer func() {
		out.Subjects[0].Server.Name = name
		for _, list := range [][]finding.Finding{out.Findings, out.Waived} {
			for i := range list {
				list[i].Server = name
			}
		}
	}()
	r = r.Pinning(name, launch)
	out, _ = r.Diff(baseline, source) // a strict baseline and a live source fail only with findings
	return out
}

// Pinning returns a reviewer that requires a manifest to pin this name and this launch.
func (r Reviewer) Pinning(name, launch string) Reviewer {
	r.Strict, r.Expect.ServerName, r.launch = true, name, launch
	return r
}

// Trusted returns a manifest that passes all that the reviewer requires.
func (r Reviewer) Trusted(in Input) (*manifest.Manifest, error) {
	if in.Data == nil && r.launch != "" {
		return nil, unpinned(r.Expect.ServerName, "it is not pinned")
	}
	m, err := verify.Manifest(in.Data, r.Trust, r.Expect)
	switch {
	case err != nil || r.launch == "" || m.Release().Launch == r.launch:
		return m, err
	case m.Release().Launch == "":
		return nil, unpinned(r.Expect.ServerName, "its manifest pins no launch")
	}
	return nil, unpinned(r.Expect.ServerName, "its command, folder, URL or variables have changed since it was pinned (the launch is now "+r.launch[len("sha256:"):][:12]+")")
}

func unpinned(name, why string) error {
	return &verify.Error{Rule: finding.ServerUnpinned, Message: fmt.Sprintf("%s, so it was not run; review it with ssx pin %s", why, name)}
}
