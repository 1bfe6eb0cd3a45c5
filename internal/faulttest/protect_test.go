//go:build linux

package faulttest

import (
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// clientFiles hold the site's three servers, in each syntax. No name starts with a dot, so that site.files has them.
var clientFiles = map[string]string{
	"client.json": `{"mcpServers": {"a": {"type": "http", "url": "URL/a"}}} // ours`,
	"client.toml": "[mcp_servers.b]\nurl = 'URL/b' # ours\n",
	"client.yaml": "mcpServers:\n  - name: c # ours\n    url: URL/c\n",
}

func (s *site) addClients() {
	for name, text := range clientFiles {
		s.write(name, strings.ReplaceAll(text, "URL", s.url))
	}
	s.write("ssx.yaml", "import: [client.json, client.toml, client.yaml]\n")
}

func (s *site) expectClientsAsWritten() {
	s.Helper()
	files := s.files()
	for name, text := range clientFiles {
		if files[name] != strings.ReplaceAll(text, "URL", s.url) {
			s.Errorf("%s is not restored:\n%s", name, files[name])
		}
	}
}

func TestAKilledProtectOrUndoLeavesWholeFilesThatCanBeRestored(t *testing.T) {
	k := newKiller(t, victim{folder: "."})
	k.addClients()
	plain := k.files()
	k.finish("protect --yes")
	protected := k.files()
	for i := range 30 {
		k.addClients()
		line := "protect --yes"
		if i%2 == 1 {
			k.run(0, line)
			line += " --undo"
		}
		k.stop(line, syscall.SIGKILL)
		k.checkOldOrNew(plain, k.files(), protected)
		k.run(0, "protect --yes --undo")
		k.expectClientsAsWritten()
	}
}

func TestProtectOnADiskThatTakesNothing(t *testing.T) {
	mount := exec.Command("unshare", "--map-root-user", "--mount", "mount", "-t", "tmpfs", "tmpfs", t.TempDir())
	if err := mount.Run(); err != nil {
		t.Skip("this user cannot mount a disk in a namespace")
	}
	s := newSite(t)
	s.addClients()
	s.write(".mcp.json", `{"mcpServers": {"new": {"command": "new"}}}`)
	disk := onDisk(t.TempDir(), "cat /dev/zero >filler 2>/dev/null")
	s.expect(s.command("init --update", disk...), 1, "no space left on device")
	s.expect(s.command("protect --yes", disk...), 1, "no space left on device")
	s.run(0, "protect --yes")
	// The copy on the disk is another project, which takes an entry only by name.
	s.expect(s.command("protect --yes --undo a b c", disk...), 1, "no space left on device")
}

func TestProtectsAtOnceTakeEffectOrSayWhyNot(t *testing.T) {
	s := newSite(t)
	s.addClients()
	var runs sync.WaitGroup
	for i := range 9 {
		runs.Go(func() {
			cmd := s.command("protect --yes " + servers[i%3])
			err := cmd.Run()
			isGuarded := strings.Contains(s.files()[[]string{"client.json", "client.toml", "client.yaml"}[i%3]], "guard")
			hasSaidWhy := strings.Contains(fmt.Sprint(cmd.Stderr), "has changed since it was read")
			if err == nil && !isGuarded || err != nil && !hasSaidWhy {
				t.Error(err, cmd.Stderr)
			}
		})
	}
	runs.Wait()
	s.run(0, "protect --yes")
	s.run(0, "watch --once")
	s.run(0, "protect --yes --undo")
	s.expectClientsAsWritten()
}
