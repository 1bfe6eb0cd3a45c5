package schema

import "strings"

// Fold spells a key as a parser that ignores case does.
func Fold(key string) string {
	return strings.ToLower(strings.ToUpper(key))
}

// miscasedKey returns a key, at any depth of the value, that differs only in
// case from a name that is declared in its place. It returns "" if there is none.
func (s *solver) miscasedKey(declared *node, value any) string {
	if declared.op != opDeclared { // Nothing below is described, so no key can pass for another.
		return ""
	}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			if miscased := s.miscasedKey(s.declaredItem(declared, i), item); miscased != "" {
				return miscased
			}
		}
	case map[string]any:
		names := s.scopeOf(declared).members
		for key, member := range value {
			if s.isMiscased(key, names) {
				return key
			}
			if miscased := s.miscasedKey(s.declaredMember(declared, key), member); miscased != "" {
				return miscased
			}
		}
	}
	return ""
}

func (s *solver) isMiscased(key string, names map[string][]*node) bool {
	if _, exact := names[key]; exact {
		return false
	}
	if !s.spend(len(names)) {
		return false // The checker refuses a value that exhausts the steps.
	}
	folded := Fold(key)
	for name := range names {
		if Fold(name) == folded {
			return true
		}
	}
	return false
}
