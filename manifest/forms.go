package manifest

import "fmt"

// maxFormsOfATool bounds the work of checking, since each form of a tool is checked along with the whole surface.
const maxFormsOfATool = 32

func decodeForms(v any) ([]Definition, error) {
	forms, err := decodeDefinitions("tools", v)
	if err != nil {
		return nil, fmt.Errorf("/ssx/forms must be a list of tools: %w", err)
	}
	counts := map[string]int{}
	for _, form := range forms {
		counts[form.Name()]++
		if counts[form.Name()] > maxFormsOfATool {
			return nil, fmt.Errorf("/ssx/forms is over the limit of %d forms of the tool %.80q", maxFormsOfATool, form.Name())
		}
	}
	return forms, nil
}
