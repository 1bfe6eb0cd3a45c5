package diff

// mostSimilarPair returns the indexes of the two schemas that are most alike. Of equal pairs, the first wins.
func mostSimilarPair(old, now []view) (oldIndex, newIndex int, found bool) {
	best := 0
	for i := range old {
		for j := range now {
			score := similarity(old[i], now[j])
			if score > best {
				best = score
				oldIndex = i
				newIndex = j
			}
		}
	}
	return oldIndex, newIndex, best > 0
}

// mostSimilarTo returns the candidate that is most like a schema, or the first if none is like it.
func mostSimilarTo(v view, candidates []view) view {
	_, i, _ := mostSimilarPair([]view{v}, candidates)
	return candidates[i]
}

// similarity scores how alike two schemas are. It is 0 for schemas that are not
// versions of each other. A keyword that both have counts 1, or 2 if it is
// equal, and a property that both have counts 2.
func similarity(a, b view) int {
	a = a.resolved()
	b = b.resolved()
	if disjointTypes(a, b) || differInTag(a, b) {
		return 0
	}
	score := 0
	for key, value := range a.keywords() {
		if same(value, b.get(key)) {
			score += 2
		} else if b.has(key) {
			score++
		}
	}
	for name := range a.properties() {
		inA := a.below("properties", name)
		inB := b.below("properties", name)
		if differInTag(inA, inB) {
			return 0
		}
		if inB.node != absent {
			score += 2
		}
	}
	return score
}

// differInTag reports whether two schemas each allow one value, and not the same
// one. That is how the cases of a discriminated union differ.
func differInTag(a, b view) bool {
	aTag := onlyValue(a)
	bTag := onlyValue(b)
	return aTag != absent && bTag != absent && !same(aTag, bTag)
}

// onlyValue returns the one value that a schema's enum or const allows, or absent.
func onlyValue(v view) any {
	if values := asList(v.get("enum")); len(values) == 1 {
		return values[0]
	}
	return v.get("const")
}
