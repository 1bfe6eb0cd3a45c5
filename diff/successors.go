package diff

import (
	"cmp"
	"maps"
	"slices"
)

// A formPair is an old form with a new one that takes its calls.
type formPair struct {
	old      form
	now      form
	formGone bool // whether now is the new version of another form
}

// A candidate is a new form that may take the calls of an old one. Both are given by their indexes.
type candidate struct {
	old, now int
	missing  int // how many members only the old form has
	distance int // how much else differs
}

// pairForms gives each old form its successors. One that no new form overlaps
// has none: its calls are refused, and the judge finds that.
func (ff *formFinder) pairForms(old, now []form) []formPair {
	candidates := ff.rankCandidates(old, now)
	successors := map[int]int{}
	taken := map[int]bool{}
	for _, c := range candidates {
		if _, paired := successors[c.old]; !paired && !taken[c.now] {
			successors[c.old] = c.now
			taken[c.now] = true
		}
	}

	var pairs []formPair
	uncovered := map[int]form{} // for each old form, the values of its tags that have no successor so far
	for _, c := range candidates {
		successor, paired := successors[c.old]
		if _, begun := uncovered[c.old]; begun || paired && successor != c.now {
			continue
		}
		pairs = append(pairs, formPair{old: old[c.old], now: now[c.now], formGone: !paired})
		uncovered[c.old] = old[c.old].beyond(now[c.now])
	}

	// A form may have been split, so that new forms take the other values of its tag.
	for _, c := range candidates {
		if rest := uncovered[c.old]; !taken[c.now] && rest.sharesTagValue(now[c.now]) {
			pairs = append(pairs, formPair{old: old[c.old], now: now[c.now]})
			uncovered[c.old] = rest.beyond(now[c.now])
		}
	}
	return pairs
}

// rankCandidates returns the pairs of forms that overlap, the most alike first.
func (ff *formFinder) rankCandidates(old, now []form) []candidate {
	var candidates []candidate
	for i := range old {
		for j := range now {
			if !ff.spend(1 + len(old[i].tags)/4) {
				return nil
			}
			if !old[i].overlaps(now[j]) {
				continue
			}
			c := candidate{old: i, now: j}
			if len(old) > 1 || len(now) > 1 {
				c.missing, c.distance = ff.measure(old[i], now[j])
			}
			candidates = append(candidates, c)
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.missing, b.missing), cmp.Compare(a.distance, b.distance))
	})
	return candidates
}

// measure returns the two numbers by which a candidate is ranked.
func (ff *formFinder) measure(old, now form) (missing, distance int) {
	ff.spend(old.size() + now.size())
	distance = len(now.members) + len(now.tags) + len(old.tags)
	for name, before := range old.members {
		after, kept := now.members[name]
		switch {
		case !kept:
			missing++
		case ff.number(before[0]) == ff.number(after[0]):
			distance -= 2
		default:
			distance--
		}
	}
	for t := range old.tags {
		if now.tags[t] != nil {
			distance -= 2
		}
	}
	return missing, distance + len(old.members)
}

// number is the same for equal schemas. It reads each only once.
func (ff *formFinder) number(v view) int {
	key := place{doc: v.doc, at: v.at}
	if ff.numbers[key] == 0 {
		text := fingerprint(v.resolved().node)
		ff.spend(len(text) / 16)
		ff.numbersByText[text] = cmp.Or(ff.numbersByText[text], len(ff.numbersByText)+1)
		ff.numbers[key] = ff.numbersByText[text]
	}
	return ff.numbers[key]
}

// beyond returns a form that has only tags: the values that f allows and other rules out.
func (f form) beyond(other form) form {
	tags := maps.Clone(f.tags)
	for t, values := range tags {
		tags[t] = slices.DeleteFunc(slices.Clone(values), func(value any) bool {
			return other.tags[t] == nil || slices.Contains(other.tags[t], value)
		})
	}
	return form{tags: tags}
}

// sharesTagValue reports whether both forms list some value for one tag.
func (f form) sharesTagValue(other form) bool {
	for t, values := range f.tags {
		if len(common(values, other.tags[t])) > 0 {
			return true
		}
	}
	return false
}
