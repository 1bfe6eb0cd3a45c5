package report

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

// The report allows no script, so a page around it does the clicking.
const driver = `<iframe src="report.html" width="1000" onload="
  const page = this.contentDocument, style = e => this.contentWindow.getComputedStyle(e);
  const shown = () => [...page.querySelectorAll('article')].filter(a => style(a).display != 'none').map(a => a.dataset.class[0]).filter((c, i, all) => c != all[i-1]).join('');
  const all = shown();
  page.getElementById('text').click();
  const [before, after] = [...page.querySelectorAll('.sides pre')].map(e => e.getBoundingClientRect());
  document.title = [all, shown(), page.querySelectorAll('img, script, link, a').length, before.top == after.top, style(page.body).backgroundColor].join(' ');
"></iframe>`

func TestHTMLInABrowser(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not installed")
	}
	dir := t.TempDir()
	for name, content := range map[string]string{"driver.html": driver, "report.html": render("html", hostileReport(t), Style{})} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for scheme, background := range map[string]string{"0": "rgb(17, 20, 24)", "1": "rgb(246, 247, 249)"} {
		args := []string{
			"--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
			"--allow-file-access-from-files", "--user-data-dir=" + t.TempDir(), "--blink-settings=preferredColorScheme=" + scheme, "--dump-dom",
		}
		if os.Geteuid() == 0 {
			args = append(args, "--no-sandbox")
		}
		dom, err := exec.CommandContext(t.Context(), chromium, append(args, filepath.Join(dir, "driver.html"))...).Output()
		if got := regexp.MustCompile(`<title>.*</title>`).Find(dom); string(got) != "<title>rbta rba 0 true "+background+"</title>" {
			t.Errorf("got %s, %v", got, err)
		}
	}
}
