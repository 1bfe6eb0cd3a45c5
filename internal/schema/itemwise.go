package schema

import (
	"bytes"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/longarray"
)

// mayDependOnScope reports whether a subschema could mean something else when it
// is applied by itself. The target of a dynamic reference depends on the way there.
func mayDependOnScope(schema any) bool {
	text, err := canon.Scroll(schema)
	return err != nil || bytes.Contains(text, []byte(`"$dynamic`)) || bytes.Contains(text, []byte(`"$recursive`))
}

// itemSchemas returns the schemas that each item of the array at a path must satisfy.
// It fails unless that is all that is asked of the array's tail, so that a value
// fits exactly if it fits with only the head, and each item of the tail fits those schemas.
//
// It reads the validator's schemas and not the formula, because they give the verdict.
func itemSchemas(root *jsonschema.Schema, path []string, array *longarray.Array) ([]*jsonschema.Schema, bool) {
	schemas := []*jsonschema.Schema{root}
	for _, key := range path {
		applied, ok := allApplied(schemas, "object")
		if !ok || slices.ContainsFunc(applied, choosesMembersLate) {
			return nil, false
		}
		schemas = schemasOfMember(applied, key)
	}
	applied, ok := allApplied(schemas, "array")
	relatesItems := func(s *jsonschema.Schema) bool { return needsWholeArray(s, array) }
	if !ok || slices.ContainsFunc(applied, relatesItems) {
		return nil, false
	}
	return schemasOfItems(applied), true
}

// allApplied returns the schemas, and all the others that they require of the same
// value, which is of that type. It fails if one has a condition or a real choice.
func allApplied(schemas []*jsonschema.Schema, jsonType string) (applied []*jsonschema.Schema, ok bool) {
	seen := map[*jsonschema.Schema]bool{nil: true}
	for waiting := slices.Clone(schemas); len(waiting) > 0; waiting = waiting[1:] {
		s := waiting[0]
		if seen[s] {
			continue
		}
		seen[s] = true
		anyOf := branchesForType(s.AnyOf, jsonType)
		oneOf := branchesForType(s.OneOf, jsonType)
		if len(anyOf) > 1 || len(oneOf) > 1 || judgesWholeValue(s) {
			return nil, false
		}
		waiting = append(waiting, s.Ref)
		// Before 2019-09 a reference hides its siblings.
		if s.Ref == nil || s.DraftVersion >= 2019 {
			applied = append(applied, s)
			waiting = append(waiting, slices.Concat(s.AllOf, anyOf, oneOf)...)
		}
	}
	return applied, true
}

// branchesForType leaves out the branches that no value of the type satisfies, such as the null of an optional list.
func branchesForType(branches []*jsonschema.Schema, jsonType string) []*jsonschema.Schema {
	return slices.DeleteFunc(slices.Clone(branches), func(s *jsonschema.Schema) bool {
		return s.Types != nil && !s.Types.IsEmpty() && !slices.Contains(s.Types.ToStrings(), jsonType)
	})
}

func judgesWholeValue(s *jsonschema.Schema) bool {
	isLiteral := s.Const != nil || s.Enum != nil
	isConditional := s.Not != nil || s.If != nil || len(s.Dependencies) > 0 || len(s.DependentSchemas) > 0
	isDynamic := s.DynamicRef != nil || s.RecursiveRef != nil
	return isLiteral || isConditional || isDynamic
}

// choosesMembersLate reports whether it takes more than a member's name to find its schemas.
func choosesMembersLate(s *jsonschema.Schema) bool {
	return len(s.PatternProperties) > 0 || s.UnevaluatedProperties != nil
}

func needsWholeArray(s *jsonschema.Schema, array *longarray.Array) bool {
	_, isTuple := s.Items.([]*jsonschema.Schema)
	byPosition := isTuple || s.AdditionalItems != nil || len(s.PrefixItems) > 0 || s.UnevaluatedItems != nil
	headIsTooShort := s.MinItems != nil && len(array.Head) < *s.MinItems
	arrayIsTooLong := s.MaxItems != nil && array.Len > *s.MaxItems
	return byPosition || headIsTooShort || arrayIsTooLong || s.UniqueItems || s.Contains != nil
}

func schemasOfMember(objects []*jsonschema.Schema, key string) (schemas []*jsonschema.Schema) {
	for _, s := range objects {
		if declared, ok := s.Properties[key]; ok {
			schemas = append(schemas, declared)
		} else if other, ok := s.AdditionalProperties.(*jsonschema.Schema); ok {
			schemas = append(schemas, other)
		}
	}
	return schemas
}

func schemasOfItems(arrays []*jsonschema.Schema) (schemas []*jsonschema.Schema) {
	for _, s := range arrays {
		if items, ok := s.Items.(*jsonschema.Schema); ok {
			schemas = append(schemas, items)
		}
		if s.Items2020 != nil {
			schemas = append(schemas, s.Items2020)
		}
	}
	return schemas
}
