package schema

// A status says how a search ended. Of alternatives, the greatest counts; of
// the parts of one value, the least.
type status int8

const (
	impossible status = iota // it is proven that there is no such value
	unsure                   // a value is neither found nor ruled out
	guessed                  // the value fits, but for something that only a validator can tell
	presumed                 // the value fits, if a flawed keyword accepts a part that has no bearing on the answer
	found                    // the value fits
)

// An outcome is the end of a search for a value.
type outcome struct {
	status status
	value  any    // if guessed, presumed or found
	reason string // if unsure, guessed or presumed
}

var (
	noValue   = outcome{status: impossible}
	tooCostly = unsureBecause("the schemas are too costly to compare")
	tooLarge  = unsureBecause("a value that tells the schemas apart would be too large to show")
)

func foundValue(value any) outcome {
	return outcome{status: found, value: value}
}

func unsureBecause(reason string) outcome {
	return outcome{status: unsure, reason: reason}
}

func (o outcome) hasValue() bool {
	return o.status >= guessed
}

// orElse returns the better of two alternatives, and the first if they are equal.
func (o outcome) orElse(other outcome) outcome {
	if other.status > o.status {
		return other
	}
	return o
}

// dependingOn makes an outcome no surer than that of one of its parts.
func (o outcome) dependingOn(part outcome) outcome {
	if part.status < o.status {
		o.status = part.status
		o.reason = part.reason
	}
	return o
}

// doubted turns a value that was found into a guess.
func (o outcome) doubted(reason string) outcome {
	return o.dependingOn(outcome{status: guessed, reason: reason})
}
