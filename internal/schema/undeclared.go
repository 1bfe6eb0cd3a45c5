package schema

import "fmt"

// CheckDeclared refuses a value with a key, at any depth, that the schema does not declare.
// An object that allows other keys may have them, except those for which isReserved is true.
func (c *Checker) CheckDeclared(value any, isReserved func(key string) bool) *Misfit {
	c.mu.Lock()
	defer c.mu.Unlock()

	c.solver.steps = stepsPerValue
	key, found := c.solver.undeclaredKey(c.solver.declared([]*node{c.formula}), value, isReserved)
	if c.solver.exhausted() {
		return tooMuchWork()
	}
	if found {
		return &Misfit{Rule: "the signed schema does not declare one of them", Detail: fmt.Sprintf("(%.80q)", key)}
	}
	return nil
}

func (s *solver) undeclaredKey(declared *node, value any, isReserved func(string) bool) (key string, found bool) {
	if declared.op != opDeclared { // Nothing below is described, so anything may stand there.
		return "", false
	}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			if key, found := s.undeclaredKey(s.declaredItem(declared, i), item, isReserved); found {
				return key, true
			}
		}
	case map[string]any:
		// In order, so that a refusal names the same key each time.
		for _, name := range sortedKeys(value) {
			_, isNamed := s.scopeOf(declared).members[name]
			below := s.declaredMember(declared, name)
			if !isNamed && (below == s.nothing || isReserved(name)) {
				return name, true
			}
			if key, found := s.undeclaredKey(below, value[name], isReserved); found {
				return key, true
			}
		}
	}
	return "", false
}
