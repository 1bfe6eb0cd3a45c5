package report

import (
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The report allows no script but its own, so a page around it does the typing and clicking.
const driver = `<script>
function look(frame) {
  const page = frame.contentDocument, all = s => [...page.querySelectorAll(s)];
  const visible = s => all(s).filter(e => e.checkVisibility());
  const classes = () => [...new Set(visible('article').map(a => a.dataset.class))].sort().join('+');
  const box = page.querySelector('[type=search]');
  const search = words => {
    box.value = words;
    box.dispatchEvent(new Event('input', {bubbles: true}));
    return visible('h3').map(h => h.textContent.slice(0, 6)).join('+');
  };
  const seen = {
    box: box.checkVisibility(),
    all: classes(),
    foreign: all('img, link, script[src], a:not([href^="#"])').length,
    dead: all('a').filter(a => !page.getElementById(a.hash.slice(1))).length,
    overflows: page.documentElement.scrollWidth > frame.clientWidth,
    background: frame.contentWindow.getComputedStyle(page.body).backgroundColor,
  };
  if (seen.box) {
    seen.word = search('NEW tool');
    seen.nothing = search('absent') + page.querySelector('output').textContent.slice(0, 4);
    search('');
  }
  page.querySelector('[value=text]').click();
  seen.filtered = classes();
  const out = document.createElement('p');
  out.textContent = frame.name + ' ' + Object.entries(seen).map(e => e.join('=')).join(' ');
  document.body.append(out);
}
</script>
<iframe name="desktop" src="report.html" width="1000" onload="look(this)"></iframe>
<iframe name="phone" src="report.html" width="360" sandbox="allow-same-origin" onload="look(this)"></iframe>`

func TestHTMLInABrowser(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not installed")
	}
	dir := t.TempDir()
	files := map[string]string{"driver.html": driver, "report.html": render("html", hostileReport(t), Style{})}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for scheme, background := range map[string]string{"0": "rgb(17, 20, 24)", "1": "rgb(246, 247, 249)"} {
		dom := loadInBrowser(t, chromium, filepath.Join(dir, "driver.html"), scheme)
		common := " all=added+breaking+risky+text foreign=0 dead=0 overflows=false background=" + background
		// The phone's frame may run no script.
		for _, want := range []string{
			"desktop box=true" + common + " word=b nothing=0 of filtered=added+breaking+risky",
			"phone box=false" + common + " filtered=added+breaking+risky",
		} {
			if !strings.Contains(dom, want) {
				t.Errorf("want %s, got %q", want, regexp.MustCompile(`<p>.*</p>`).FindString(dom))
			}
		}
	}
}

func loadInBrowser(t *testing.T, chromium, page, colourScheme string) string {
	args := []string{
		"--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--allow-file-access-from-files",
		"--user-data-dir=" + t.TempDir(), "--blink-settings=preferredColorScheme=" + colourScheme, "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	dom, err := exec.CommandContext(t.Context(), chromium, append(args, page)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return html.UnescapeString(string(dom))
}
