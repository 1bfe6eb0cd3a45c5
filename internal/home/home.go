// Package home keeps the user's default key, trust list and OAuth tokens.
package home

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// A Home is the folder that holds them.
type Home string

// Find returns $SSX_HOME, or ssx in the user's config folder.
func Find() (Home, error) {
	if dir := os.Getenv("SSX_HOME"); dir != "" {
		return Home(dir), nil
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", errors.New("there is no config folder for this user; set SSX_HOME")
	}
	return Home(filepath.Join(dir, "ssx")), nil
}

// KeyFile is the default signing key. Its public half has ".pub" appended.
func (h Home) KeyFile() string { return filepath.Join(string(h), "key") }

// TrustFile is the user's trust list.
func (h Home) TrustFile() string { return filepath.Join(string(h), "trusted") }

// TokenFile keeps the OAuth tokens for a URL, under a name that does not show it.
func (h Home) TokenFile(url string) string {
	return filepath.Join(string(h), "tokens", fmt.Sprintf("%x.json", sha256.Sum256([]byte(url))))
}

// Make creates the folder, for the user alone.
func (h Home) Make() error {
	if err := os.MkdirAll(string(h), 0o700); err != nil {
		return fmt.Errorf("%w; set SSX_HOME to a folder that you can write", err)
	}
	return nil
}
