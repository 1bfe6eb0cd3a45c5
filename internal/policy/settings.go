package policy

import "fmt"

// CallerSettings describe a caller whose assignment is still to be read from its file.
type CallerSettings struct {
	Caller
	// AgentPolicy is the path of a TokenX agent policy, or empty. AssignmentKey picks one of its assignments.
	AgentPolicy   string
	AssignmentKey string
}

// Load returns the caller, with its assignment if it has one.
func (s CallerSettings) Load(read func(path string) ([]byte, error), warn func(string)) (Caller, error) {
	if s.AgentPolicy == "" {
		return s.Caller, nil
	}
	data, err := read(s.AgentPolicy)
	if err != nil {
		return Caller{}, err
	}
	assignment, err := ReadAssignment(s.AgentPolicy, data, s.AssignmentKey)
	if err != nil {
		return Caller{}, err
	}
	if s.Role != "" && assignment.Allowed && s.Role != assignment.Role {
		return Caller{}, fmt.Errorf("the role %s contradicts the assignment, whose role is %s", s.Role, assignment.Role)
	}
	if assignment.Warning != "" {
		warn(assignment.Warning)
	}
	caller := s.Caller
	caller.Assignment = assignment
	return caller, nil
}
