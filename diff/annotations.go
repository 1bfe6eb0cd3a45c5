package diff

import "github.com/ssx-mcp/ssx/finding"

// headerKey is the annotation that makes a client copy a parameter into an HTTP header.
const headerKey = "x-mcp-header"

// compareAnnotation compares a keyword that validators ignore, such as a description.
func (w *walker) compareAnnotation(old, now view, s subject, key string) {
	c := keywordChange(old, now, key)
	if key == headerKey && c.after != absent && w.direction == input {
		w.report(headerBound(c, s))
		return
	}
	w.report(compareText(key, c.path, w.about(s, key), c.before, c.after)...)

	// A reference can point into an annotation, which then bears on validation too.
	if !isObject(c.after) {
		return
	}
	if w.old.referenced[old.pointer(key)] || w.now.referenced[now.pointer(key)] {
		c.message = w.about(s, "a schema under "+key+" changed")
		w.record(edit{change: c, apply: old.copyKeywords(now, key), revert: now.copyKeywords(old, key)})
	}
}

// reportHeaders reports each header binding in the schema of a new parameter.
func (w *walker) reportHeaders(parameter view, s subject) {
	w.visit([]view{parameter}, everyKeyword, func(v view) {
		if v.has(headerKey) {
			c := change{path: v.pointer(headerKey), before: absent, after: v.get(headerKey)}
			w.report(headerBound(c, s))
		}
	})
}

func headerBound(c change, s subject) change {
	return c.as(finding.HeaderBound, s.name+" is now copied into an HTTP header")
}
