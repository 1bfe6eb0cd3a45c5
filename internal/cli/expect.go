package cli

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/urfave/cli/v2"

	semver "github.com/ssx-mcp/ssx/internal/version"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/verify"
)

// expectationFlags say which release a manifest must be.
func expectationFlags() []cli.Flag {
	return []cli.Flag{
		thresholdFlag(),
		&cli.StringFlag{Name: "server-name", Usage: "require that the manifest names the server `NAME`"},
		&cli.StringFlag{Name: "server-version", Usage: "require that the manifest names this `VERSION`"},
		&cli.StringFlag{Name: "min-version", Usage: "require this semantic `VERSION`, or a later one"},
		&cli.StringFlag{Name: "package", Usage: "require that the manifest names the package `NAME`"},
		&cli.StringFlag{Name: "max-age", Usage: "require a scan within this `DURATION`, such as 30d"},
		listFlag("artifact", "require that the manifest records this `FILE`"),
	}
}

// expectsAnything reports whether one of expectationFlags is given.
func expectsAnything(c *cli.Context) bool {
	return slices.ContainsFunc(expectationFlags(), func(flag cli.Flag) bool { return c.IsSet(flag.Names()[0]) })
}

// expectations reads the flags of expectationFlags.
func expectations(c *cli.Context) (verify.Expect, error) {
	minVersion := c.String("min-version")
	if minVersion != "" && !semver.IsReadable(minVersion) {
		return verify.Expect{}, usage(c, "--min-version: %q is not a semantic version, such as 1.4.0", minVersion)
	}
	threshold, err := chosenThreshold(c)
	if err != nil {
		return verify.Expect{}, err
	}
	maxAge, err := duration(c, "max-age")
	if err != nil {
		return verify.Expect{}, err
	}
	files, err := artifacts(c)
	if err != nil {
		return verify.Expect{}, err
	}
	return verify.Expect{
		ServerName:    c.String("server-name"),
		ServerVersion: c.String("server-version"),
		MinVersion:    minVersion,
		Package:       c.String("package"),
		Threshold:     threshold,
		MaxAge:        maxAge,
		Artifacts:     files,
	}, nil
}

// thresholdFlag takes text, since a flag for integers would read 010 as eight.
func thresholdFlag() cli.Flag {
	return &cli.StringFlag{Name: "threshold", Usage: "require signatures by `N` distinct trusted keys"}
}

// chosenThreshold returns the value of --threshold, or 0 if it is not given.
func chosenThreshold(c *cli.Context) (int, error) {
	if !c.IsSet("threshold") {
		return 0, nil
	}
	threshold, err := strconv.Atoi(c.String("threshold"))
	if err != nil || threshold < 1 {
		return 0, usage(c, "--threshold: %q is not a number of signers, such as 2", c.String("threshold"))
	}
	return threshold, nil
}

// artifacts returns the files of --artifact, with their digests.
func artifacts(c *cli.Context) ([]manifest.Artifact, error) {
	var list []manifest.Artifact
	for _, path := range c.StringSlice("artifact") {
		digest, err := digestOf(path)
		if err != nil {
			return nil, fmt.Errorf("--artifact %w", fileError(path, err))
		}
		list = append(list, manifest.Artifact{Name: filepath.Base(path), Digest: digest})
	}
	return list, nil
}

func digestOf(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil)), nil
}
