package diff

import (
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

const argumentsPath = "/arguments"

// An argument is one item of a prompt's arguments.
type argument struct {
	path    string
	members map[string]any
}

// compareArguments compares a prompt's arguments by name, whatever their order.
func compareArguments(before, after any) []change {
	whole := change{path: argumentsPath, before: before, after: after}
	oldArguments, oldOK := argumentsByName(before)
	newArguments, newOK := argumentsByName(after)
	if !oldOK || !newOK {
		const message = "the arguments changed, and are not a list with distinct names"
		return []change{whole.as(finding.SchemaUndecided, message)}
	}
	var changes []change
	for _, name := range sortedKeys(oldArguments, newArguments) {
		old, existed := oldArguments[name]
		now, exists := newArguments[name]
		switch {
		case !exists:
			changes = append(changes, argumentRemoved(name, old))
		case !existed:
			changes = append(changes, argumentAdded(name, now))
		default:
			changes = append(changes, compareArgument(name, old, now)...)
		}
	}
	if len(changes) == 0 {
		return []change{whole.as(finding.SameMeaning, "the same arguments, listed another way")}
	}
	return changes
}

// argumentsByName fails unless the value is unset, or a list of objects with distinct names.
func argumentsByName(v any) (arguments map[string]argument, ok bool) {
	if !isList(v) {
		return nil, isUnset(v)
	}
	items := asList(v)
	arguments = map[string]argument{}
	for i, item := range items {
		members := asObject(item)
		if name, named := members["name"].(string); named {
			arguments[name] = argument{path: pointer.Index(argumentsPath, i), members: members}
		}
	}
	return arguments, len(arguments) == len(items)
}

func argumentRemoved(name string, old argument) change {
	c := change{path: old.path, before: old.members, after: absent}
	return c.as(finding.ParameterRemoved, "the argument "+name+" is gone")
}

func argumentAdded(name string, now argument) change {
	c := change{path: now.path, before: absent, after: now.members}
	if now.members["required"] == true {
		return c.as(finding.ParameterRequired, "new required argument "+name)
	}
	return c.as(finding.ParameterAdded, "new optional argument "+name)
}

// compareArgument compares two versions of one argument. All but a well-formed required is text.
func compareArgument(name string, old, now argument) []change {
	var changes []change
	for _, key := range changedKeys(old.members, now.members) {
		c := change{path: pointer.Join(now.path, key), before: get(old.members, key), after: get(now.members, key)}
		switch {
		case key == "required" && c.after == true:
			changes = append(changes, c.as(finding.ParameterRequired, name+" is now required"))
		case key == "required" && c.before == true && meansOptional(c.after):
			changes = append(changes, c.as(finding.InputCompatible, name+" is no longer required"))
		case key == "required" && meansOptional(c.before) && meansOptional(c.after):
			changes = append(changes, c.as(finding.SameMeaning, name+" is still optional"))
		default:
			changes = append(changes, compareText(key, c.path, name+": "+key, c.before, c.after)...)
		}
	}
	return changes
}

func meansOptional(required any) bool {
	return isUnset(required) || required == false
}
