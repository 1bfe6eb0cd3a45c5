//go:build linux

package faulttest

import (
	"bytes"
	"encoding/binary"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

func inUTF16(order binary.AppendByteOrder, mark string) func(string) string {
	return func(text string) string {
		var data []byte
		for _, unit := range utf16.Encode([]rune(mark + strings.ReplaceAll(text, "\n", "\r\n"))) {
			data = order.AppendUint16(data, unit)
		}
		return string(data)
	}
}

var waysToSave = map[string]func(string) string{
	"CRLF":                strings.NewReplacer("\n", "\r\n").Replace,
	"CR":                  strings.NewReplacer("\n", "\r").Replace,
	"trailing spaces":     strings.NewReplacer("\n", "  \n").Replace,
	"no final newline":    strings.TrimSpace,
	"blank lines":         func(text string) string { return text + "\n\n" },
	"a byte order mark":   func(text string) string { return "\ufeff" + text },
	"UTF-16":              inUTF16(binary.LittleEndian, "\ufeff"),
	"UTF-16, big-endian":  inUTF16(binary.BigEndian, "\ufeff"),
	"UTF-16 with no mark": inUTF16(binary.LittleEndian, ""),
}

// Each use names the frozen files that it reads, and a text that shows that they were understood.
var uses = []struct{ files, line, want string }{
	{"manifest.json trusted", "verify --trust trusted manifest.json", "is verified"},
	{"revoked.json trusted", "verify --trust trusted revoked.json", "signer-revoked"},
	{"with-policy.json key.pub", "catalog --trust key.pub --context chat --permission notes.read with-policy.json", "Eligible: 1 of 2"},
	{"trusted.json", "verify --trust trusted.json manifest.json", "is verified"},
	{"locked-key.pub", "trust list --list locked-key.pub", "is trusted"},
	{"unsigned.json", "diff unsigned.json manifest.json", "no drift in 2 tools"},
	{"tools.json", "scan tools.json", "Find a café."},
	{"key", "sign --key key unsigned.json", "MS-"},
	{"key.pem", "sign --key key.pem unsigned.json", "MS-"},
	{"device.json", "sign --key device.json unsigned.json", "MS-"},
	{"locked-key", "sign --key locked-key unsigned.json", "MS-"},
	{"policy/add_note.yaml policy/search_notes.yaml policy/specs.md", "scan --policy policy manifest.json", `"rate_limit": 30`},
	{"agent-policy.json", "catalog --agent-policy agent-policy.json --assignment research manifest.json", "repo_reader"},
	// It gets as far as the server only if the launch is still the pinned one.
	{"project/ssx.yaml project/client.json project/manifests/notes.json", "watch --once --config project/ssx.yaml --state /dev/null/none", "mock: no such program"},
}

// No person edits these. frozen.txtar opens the first two, and a test in internal/mcpclient/oauth the last.
const unedited = "artifact.txt project/state/notes.json tokens.json"

func TestFrozenFilesHoweverTheyAreSaved(t *testing.T) {
	s := &site{T: t, dir: t.TempDir()}
	s.check(os.CopyFS(s.dir, os.DirFS("../../testdata/frozen/v1")))
	originals := s.files()
	opened := strings.Fields(unedited)
	for _, use := range uses {
		output := func() string {
			var stdout bytes.Buffer
			cmd := s.command(use.line)
			cmd.Stdout = &stdout
			cmd.Env = append(cmd.Env, "SSX_KEY_PASSPHRASE=open sesame", "SERVERS=.", "PATH=")
			_ = cmd.Run()
			return stdout.String() + cmd.ProcessState.String()
		}
		clean := output()
		opened = append(opened, strings.Fields(use.files)...)
		if !strings.Contains(clean, use.want) {
			t.Errorf("%s gives %s", use.line, clean)
		}
		for way, save := range waysToSave {
			for file := range strings.FieldsSeq(use.files) {
				s.write(file, save(originals[file]))
			}
			if got := output(); got != clean {
				t.Errorf("with %s, %s gives %.500s", way, use.line, got)
			}
		}
		for file := range strings.FieldsSeq(use.files) {
			s.write(file, originals[file])
		}
	}
	for file := range originals {
		if !slices.Contains(opened, file) {
			t.Errorf("no test opens the frozen %s", file)
		}
	}
}
