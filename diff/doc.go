// Package diff says how two surfaces differ, and what each difference means.
// Every difference is reported, and one edit is one finding.
//
// # Comparing two surfaces
//
// [Surfaces] compares the instructions, then the tools, prompts, templates and
// resources (diff.go). If either side holds only hashes of its schemas, both are
// first reduced to that (hashes.go). Each list goes through three steps:
//
//  1. Pair each old definition with its new version (match.go, rename.go).
//  2. Compare each pair, member by member (definition.go). Schemas, hints
//     (hints.go), task support (execution.go) and prompt arguments (arguments.go)
//     have rules of their own. Any other member is compared as text (text.go).
//  3. Report hidden and suspect text that the old version did not have (hidden.go, suspect.go).
//
// These steps yield changes (change.go), which become findings once they are
// given the name of their definition. Their messages are worded in words.go, and
// values.go has the helpers for plain JSON values.
//
// # Comparing two schemas
//
// Edits are found first and judged second (schema.go).
//
// The walker (walk.go) steps through both schemas side by side, with a view
// (view.go) of each, and records edits (edit.go). It goes on in:
//
//   - keywords.go, which decides how each changed keyword is compared
//   - annotations.go, for keywords that are read and not validated
//   - constraint.go, for keywords that are reported whole
//   - properties.go, for properties and required, with declaration.go
//   - references.go, for $ref and $defs
//   - branches.go, for anyOf, oneOf and allOf, with similarity.go
//   - wrapper.go, for a schema that moved into a combinator or out of one
//   - inside.go, for text and parameters inside an edit that is reported whole
//   - types.go, for what the type keyword allows
//
// Two checks stand beside the walk. An audit (losses.go) finds the parameters that
// one form of a call loses (forms.go, successors.go). Afterwards, any new word
// that no edit shows gets a finding of its own (unseen.go).
//
// The judge (judge.go) then asks package internal/schema whether the change as a
// whole breaks an earlier call, or lets an unexpected result through. If it
// might, the edits are made one at a time (patch.go) to find those at fault
// (blame.go). The verdict on the whole always stands, so a break is reported even
// if the walk missed the edit that caused it.
//
// # Adding a rule
//
// Give the rule an id and a class in package finding. Then report it:
//
//   - for a member of a definition, from a new case in compareMember
//   - for a behaviour hint, by a new row in knownHints
//   - for a schema keyword, from a new case in walker.compareKeyword: call
//     walker.report if the rule is certain, or walker.record with patches if the
//     judge must decide
//
// Add a row to the matching table in diff_test.go.
package diff
