package diff

import "github.com/ssx-mcp/ssx/finding"

// These are the values of taskSupport, which says whether a tool is called as a task.
const (
	tasksForbidden = "forbidden"
	tasksOptional  = "optional"
	tasksRequired  = "required"
	tasksUnknown   = "" // stands for any other value
)

// judgeExecution is the settingJudge for a tool's execution member.
func judgeExecution(key string, old, now map[string]any) (rule finding.Rule, message string) {
	if key != "taskSupport" {
		return "", ""
	}
	before := taskSupport(old[key])
	after := taskSupport(now[key])
	description := describe(key, get(old, key), get(now, key))
	switch {
	case after == tasksRequired:
		return finding.ExecutionRestricted, "must now be called as a task (" + description + ")"
	case before == tasksUnknown || after == tasksUnknown:
		return "", ""
	case before == after:
		return finding.SameMeaning, description + ", which is the default"
	case after == tasksForbidden:
		return finding.ExecutionRestricted, "can no longer be called as a task (" + description + ")"
	}
	return finding.ExecutionRelaxed, "can now be called plainly or as a task (" + description + ")"
}

// taskSupport reads the setting, which forbids tasks unless it is stated.
func taskSupport(value any) string {
	switch value {
	case nil, tasksForbidden:
		return tasksForbidden
	case tasksOptional:
		return tasksOptional
	case tasksRequired:
		return tasksRequired
	}
	return tasksUnknown
}
