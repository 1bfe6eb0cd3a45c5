package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/signer"
)

// A reportFile is one value of --report.
type reportFile struct {
	format string
	path   string
}

// reportFiles reads --report. It refuses a file that another report or an argument names too.
func reportFiles(c *cli.Context) ([]reportFile, error) {
	taken := slices.Concat(c.Args().Slice(), c.StringSlice("trust"), c.StringSlice("policy"), c.StringSlice("artifact"))
	var files []reportFile
	for _, value := range c.StringSlice("report") {
		format, path, _ := strings.Cut(value, "=")
		if !slices.Contains(reportFormats(), format) || path == "" || path == "-" {
			return nil, usage(c, "--report takes FORMAT=FILE; the formats are %s", strings.Join(reportFormats(), ", "))
		}
		if slices.ContainsFunc(taken, func(other string) bool { return isSameFile(path, other) }) {
			return nil, usage(c, "--report would overwrite %s, which this run also uses", quotable(path))
		}
		taken = append(taken, path)
		files = append(files, reportFile{format: format, path: path})
	}
	return files, nil
}

// wantsFormat reports whether any of the run's reports has that format.
func wantsFormat(c *cli.Context, format string) bool {
	files, _ := reportFiles(c) // Its mistakes have been reported already.
	return c.String("format") == format || slices.ContainsFunc(files, func(f reportFile) bool { return f.format == format })
}

func isSameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	if firstErr != nil || secondErr != nil {
		return filepath.Clean(a) == filepath.Clean(b)
	}
	return os.SameFile(first, second)
}

// writeReportFiles writes each file of --report, even if another cannot be written.
func writeReportFiles(c *cli.Context, result *review.Result) error {
	files, err := reportFiles(c)
	for _, file := range files {
		text := renderAs(c, file.format, result, report.Style{})
		err = cmp.Or(err, signer.WriteManifest(file.path, []byte(text)))
	}
	return err
}
