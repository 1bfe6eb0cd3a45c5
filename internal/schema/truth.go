package schema

// A truth says whether a value satisfies a formula. It is maybe where that rests
// on a format or on something opaque. The order makes "and" min and "or" max.
type truth int8

const (
	no truth = iota
	maybe
	yes
)

func truthOf(holds bool) truth {
	if holds {
		return yes
	}
	return no
}

func (t truth) not() truth {
	if t == maybe {
		return maybe
	}
	return truthOf(t == no)
}

// A score is a truth, with the steps that a validator, which remembers nothing,
// would take to reach it.
type score struct {
	truth truth
	cost  float64 // a float, since references can double it past any integer
}

func oneStep(t truth) score {
	return score{truth: t, cost: 1}
}

func (a score) and(b score) score {
	return score{truth: min(a.truth, b.truth), cost: a.cost + b.cost}
}

func (a score) or(b score) score {
	return score{truth: max(a.truth, b.truth), cost: a.cost + b.cost}
}

func (a score) not() score {
	return score{truth: a.truth.not(), cost: a.cost}
}

// A tally counts the values or the schemas that match.
type tally struct {
	surely, possibly int
	cost             float64
}

func (t *tally) add(s score) {
	if s.truth == yes {
		t.surely++
	}
	if s.truth != no {
		t.possibly++
	}
	t.cost += s.cost
}

func (t *tally) atLeast(count int) truth {
	switch {
	case t.surely >= count:
		return yes
	case t.possibly >= count:
		return maybe
	}
	return no
}

func (t *tally) atMost(count int) truth {
	return t.atLeast(count + 1).not()
}
