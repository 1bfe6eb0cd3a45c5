package mcpclient

import "time"

// isClosed does not wait.
func isClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

// waitFor reports whether done was closed in time.
func waitFor(done <-chan struct{}, timeout time.Duration) bool {
	select {
	case <-done:
		return true
	case <-time.After(timeout):
		return isClosed(done) // On a busy machine both may be ready.
	}
}
