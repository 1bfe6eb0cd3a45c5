package locate

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/ssx-mcp/ssx/canon"
)

// plainTar packs the named entries. "A -> B" is a symbolic link, and "A => B" a hard one.
func plainTar(t testing.TB, names ...string) []byte {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, name := range names {
		header := &tar.Header{Name: name, Size: int64(len(content))}
		if from, to, ok := strings.Cut(name, " -> "); ok {
			header = &tar.Header{Name: from, Linkname: to, Typeflag: tar.TypeSymlink}
		}
		if from, to, ok := strings.Cut(name, " => "); ok {
			header = &tar.Header{Name: from, Linkname: to, Typeflag: tar.TypeLink}
		}
		must(t, w.WriteHeader(header))
		_, err := w.Write([]byte(content[:header.Size]))
		must(t, err)
	}
	must(t, w.Close())
	return out.Bytes()
}

func gzipped(data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

// zerosPastLimit is a small gzip stream that expands past the limit on size.
func zerosPastLimit() []byte {
	return bytes.Repeat(gzipped(make([]byte, 1<<20)), canon.MaxSize>>20+1)
}

func tarball(t testing.TB, names ...string) []byte {
	return gzipped(plainTar(t, names...))
}

func zipped(t testing.TB, names ...string) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range names {
		name, _, isLink := strings.Cut(name, " -> ")
		header := &zip.FileHeader{Name: name, Method: zip.Deflate}
		if isLink {
			header.SetMode(fs.ModeSymlink)
		}
		entry, err := w.CreateHeader(header)
		must(t, err)
		_, err = entry.Write([]byte(content))
		must(t, err)
	}
	must(t, w.Close())
	return out.Bytes()
}

// declaring returns a zip archive whose entries hold the content, whatever their headers say.
func declaring(t *testing.T, headers ...zip.FileHeader) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, header := range headers {
		entry, err := w.CreateRaw(&header)
		must(t, err)
		_, err = entry.Write([]byte(content))
		must(t, err)
	}
	must(t, w.Close())
	return out.Bytes()
}

func TestTheManifestsPlace(t *testing.T) {
	const none, odd = "has no ssx-manifest.json", "named exactly"
	for name, want := range map[string]struct{ inTar, inZip string }{
		"ssx-manifest.json":                {},
		"./ssx-manifest.json":              {},
		"package/ssx-manifest.json":        {inZip: none},
		"./package/ssx-manifest.json":      {inZip: none},
		"other/ssx-manifest.json":          {inZip: none},
		"package/dep/ssx-manifest.json":    {inTar: none, inZip: none},
		"old-ssx-manifest.json":            {inTar: none, inZip: none},
		"SSX-Manifest.json":                {inTar: odd, inZip: odd},
		"../ssx-manifest.json":             {inTar: odd, inZip: odd},
		"ssx-manifest.json -> /etc/passwd": {inTar: odd, inZip: odd},
	} {
		t.Run(name, func(t *testing.T) {
			data, err := readTarball(tarball(t, "package/a.js", name, "package/z.js"))
			expect(t, data, err, want.inTar)
			data, err = readZip(zipped(t, "a.js", name, "z.js"))
			expect(t, data, err, want.inZip)
		})
	}
}

func TestTwoManifests(t *testing.T) {
	const two = "two manifests"
	for _, rival := range []string{
		"ssx-manifest.json", "./ssx-manifest.json", "/ssx-manifest.json", "././ssx-manifest.json",
		"SSX-MANIFEST.JSON", "ſsx-manifest.json", "a/../ssx-manifest.json", `.\ssx-manifest.json`,
		"ssx-manifest.json. ", "ssx-manifest.json::$DATA", "c:ssx-manifest.json", "c:/ssx-manifest.json",
		"//host/share/ssx-manifest.json", "ssx-manifest.json/a", "ssx-manifest.json -> a", "Link/ssx-manifest.json",
	} {
		t.Run(rival, func(t *testing.T) {
			data, err := readTarball(tarball(t, "package/link -> .", "package/ssx-manifest.json", "package/"+rival))
			expect(t, data, err, two)
			data, err = readZip(zipped(t, "link -> .", rival, "ssx-manifest.json"))
			expect(t, data, err, two)
		})
	}
	for rival, words := range map[string]string{
		"other/ssx-manifest.json":                    two,
		`a\b/ssx-manifest.json`:                      two,
		"package/ssx-manifest.json => package/a":     two,
		"package/node_modules/dep/ssx-manifest.json": "",
	} {
		data, err := readTarball(tarball(t, "package/ssx-manifest.json", rival))
		expect(t, data, err, words)
	}
	data, err := readZip(zipped(t, "ssx-manifest.json", `node_modules\dep\ssx-manifest.json`))
	expect(t, data, err, "")
}

func TestBadTarballs(t *testing.T) {
	whole := tarball(t, "package/ssx-manifest.json")
	// after returns the header alone, followed by a whole archive.
	after := func(header tar.Header) []byte {
		var out bytes.Buffer
		must(t, tar.NewWriter(&out).WriteHeader(&header))
		out.Write(make([]byte, -out.Len()&511))
		return slices.Concat(gzipped(out.Bytes()), whole)
	}
	global := tar.Header{Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{"comment": "a commit"}}
	emptyEntry := plainTar(t, "a => b")[:512]
	for name, c := range map[string]struct {
		archive []byte
		words   string
	}{
		"from git archive":       {after(global), ""},
		"cut short":              {whole[:len(whole)-4], "not a whole"},
		"entries after the end":  {slices.Concat(whole, whole), "disagree"},
		"a link with content":    {after(tar.Header{Name: "a", Typeflag: tar.TypeSymlink, Size: 1024}), "disagree"},
		"a huge declared size":   {after(tar.Header{Name: "a", Size: 1 << 40}), "expands past the limit"},
		"padding past the limit": {slices.Concat(whole, zerosPastLimit()), "expands past the limit"},
		"a long name":            {tarball(t, strings.Repeat("a", maxNameLength+1)), "limit"},
		"too many entries":       {bytes.Repeat(gzipped(bytes.Repeat(emptyEntry, 1000)), maxEntries/1000+1), "more entries"},
	} {
		t.Run(name, func(t *testing.T) {
			data, err := readTarball(c.archive)
			expect(t, data, err, c.words)
		})
	}
}

func TestBadZips(t *testing.T) {
	size := uint64(len(content))
	half := zip.FileHeader{Name: "a", CompressedSize64: size, UncompressedSize64: canon.MaxSize/2 + 1}
	for words, archive := range map[string][]byte{
		"expands past the limit":  declaring(t, half, half),
		"larger than it declares": declaring(t, zip.FileHeader{Name: "a", CompressedSize64: size, UncompressedSize64: 1}),
		"overlap":                 declaring(t, zip.FileHeader{Name: "a", CompressedSize64: 1 << 20}),
		"checksum":                declaring(t, zip.FileHeader{Name: ManifestName, CompressedSize64: size, UncompressedSize64: size, CRC32: 1}),
		"more entries":            bytes.Repeat([]byte(directorySignature), maxEntries+1),
	} {
		data, err := readZip(archive)
		expect(t, data, err, words)
	}
}

func BenchmarkManifestsDeepInAnArchive(b *testing.B) {
	names := []string{"package/link -> .", "package/ssx-manifest.json"}
	for i := range 1000 {
		names = append(names, fmt.Sprintf("package/%d/%s%s", i, strings.Repeat("a/", 2000), ManifestName))
	}
	archive := tarball(b, names...)
	for b.Loop() {
		_, err := readTarball(archive)
		must(b, err)
	}
}

func FuzzArchives(f *testing.F) {
	f.Add(plainTar(f, "package/a -> .", "package/ssx-manifest.json", "package/b/ssx-manifest.json"))
	f.Add(zipped(f, "a -> .", "ssx-manifest.json", "b/ssx-manifest.json"))
	f.Fuzz(func(t *testing.T, archive []byte) {
		fromTar, tarErr := readTarball(gzipped(archive))
		fromZip, zipErr := readZip(archive)
		if tarErr != nil && fromTar != nil || zipErr != nil && fromZip != nil {
			t.Error("a refused archive gave a manifest")
		}
		if text := fmt.Sprint(tarErr, zipErr); strings.ContainsAny(text, "\n\x1b") {
			t.Errorf("an error is not plain text: %q", text)
		}
	})
}
