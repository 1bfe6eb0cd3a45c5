package config

import "github.com/ssx-mcp/ssx/internal/fleet/launch"

// A Launch is a [launch.Launch].
type Launch = launch.Launch

// References is [launch.References].
func References(text string) []string { return launch.References(text) }

// IsCodeVariable is [launch.IsCodeVariable].
func IsCodeVariable(name string) bool { return launch.IsCodeVariable(name) }
