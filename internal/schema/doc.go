// Package schema decides whether one JSON Schema accepts all that another does.
//
// Both become formulas (compile.go), and a solver (solve.go) searches for a
// value that satisfies the first and not the second. The search is exhaustive
// where it ends empty-handed, so that is a proof. A value that it finds is
// shown only once an independent validator agrees. Anything else is unknown.
//
// One assumption holds: where an object lists properties, only the members that
// are declared for it are sent (declared.go).
//
// # An example
//
// Does {"type": "integer", "maximum": 5} accept all that {"type": "integer"}
// does? The solver's goal is "integer, and not (integer and at most 5)". It
// takes one kind of value at a time, and all but the integers contradict the
// goal at once. Among the integers, the second half is a choice: "not integer"
// or "not at most 5". The solver tries 0, which meets neither, so it follows
// each in turn. The first is a contradiction, and the second gives 6. The
// validator confirms that only one schema accepts 6, so that is the witness.
// Had every way ended in a contradiction, the schemas would be compatible.
//
// # The files
//
// What callers ask:
//
//	pair.go         whether one schema accepts all that another does; start here
//	witness.go      whether a value that the solver found may be shown
//	vet.go          whether a schema is valid
//	quick.go        a shortcut to that for the usual schema
//	checker.go      whether a value fits a schema
//	keycase.go      whether a key differs only in case from a declared one
//
// A schema as JSON:
//
//	document.go     a whole schema, and what its parts refer to
//	references.go   where a reference leads
//	dialect.go      the drafts of JSON Schema
//	keywords.go     which keywords each draft has
//	mend.go         a valid copy of a flawed schema, for comparisons
//	malformed.go    which keywords are flawed, and which mistakes have one reading
//
// From JSON to a formula:
//
//	formula.go      what a formula is made of
//	kind.go         the types of JSON values
//	graph.go        how formulas are built and shared
//	enum.go         the formulas of const and enum
//	tags.go         the formula of oneOf, whose cases a tag may set apart
//	compile.go      a whole document, with its cycles and limits
//	reader.go       the meaning of each keyword
//	operands.go     the values that keywords take
//	unevaluated.go  the meaning of unevaluatedItems and unevaluatedProperties
//	declared.go     the one assumption, as a formula
//
// The search:
//
//	solve.go        a goal, answered once and remembered
//	outcome.go      how a search can end
//	search.go       the choices within one kind of value
//	build.go        a value for a list of atoms, with the help of
//	                numbers.go, strings.go, arrays.go and objects.go
//	eval.go         whether a given value satisfies a formula
//	truth.go        true, false and maybe
//
// Patterns and the validator:
//
//	regex.go        a pattern, compiled and as a formula
//	re2.go          from the syntax of ECMA-262 to Go's
//	automaton.go    a string that matches some patterns and not others
//	alphabet.go     the few characters that this search needs
//	validator.go    the independent validator
package schema
