package policy

// Files returns the names of the files that [Load] would read at a path.
func Files(path string) ([]string, error) {
	search := fileSearch{start: path, seen: map[string]bool{}, warn: func(string) {}}
	err := search.visit(path)
	return search.found, err
}
