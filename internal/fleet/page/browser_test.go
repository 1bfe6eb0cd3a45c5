package page

import (
	"html"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// The page allows no script but its own, so a page around it does the typing and clicking.
const driver = `<script>
async function visit(frame) {
  frame.onload = null;
  const all = s => [...frame.contentDocument.querySelectorAll(s)];
  const texts = s => all(s).filter(e => e.checkVisibility()).map(e => e.textContent).join('+');
  const seen = [frame.name];
  const look = what => {
    const page = frame.contentDocument;
    const isSound = page.documentElement.scrollWidth <= frame.clientWidth && page.title.endsWith('ssx') &&
      all('img, i, link, script[src]').length == 0 && all('script').length == 1 &&
      frame.contentWindow.getComputedStyle(page.body).margin == '0px';
    seen.push(isSound ? what : 'unsound');
  };
  const click = selector => new Promise(loaded => { frame.onload = loaded; all(selector)[0].click(); });

  look(texts('tbody .pill'));
  all('[name=q]')[0].value = 'CALM';
  await click('button');
  look(texts('tbody a'));
  all('[name=q]')[0].value = '';
  await click('button');
  await click('nav [data-tone=drift]');
  look(texts('tbody .pill'));
  await click('tbody a');
  look(texts('h1') + ' ' + texts('h3') + ' ' + texts('#history p:not(.note)'));
  const box = all('[type=search]')[0];
  box.value = '<img src=x>';
  box.dispatchEvent(new Event('input', {bubbles: true}));
  look(texts('h3'));
  await click('header a');
  look(texts('tbody .pill'));

  const out = document.createElement('p');
  out.textContent = seen.join(' | ');
  document.body.append(out);
}
</script>
<iframe name="desktop" src="/behind/proxy/" width="1100" onload="visit(this)"></iframe>
<iframe name="phone" src="/behind/proxy/" width="340" onload="visit(this)"></iframe>`

func TestThePageInABrowser(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not installed")
	}
	routes := http.NewServeMux()
	routes.HandleFunc("/driver", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, driver) })
	routes.Handle("/behind/proxy/", http.StripPrefix("/behind/proxy", allowFrames(newScene(t).page.handler(true))))
	server := httptest.NewServer(routes)
	defer server.Close()

	args := []string{
		"--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--user-data-dir=" + t.TempDir(), "--virtual-time-budget=10000", "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	output, err := exec.CommandContext(t.Context(), chromium, append(args, server.URL+"/driver")...).Output()
	if err != nil {
		t.Fatal(err)
	}
	dom := html.UnescapeString(string(output))
	for _, width := range []string{"desktop", "phone"} {
		want := width + " | drift+clean | calm | drift | " + oddName + " drift add+find first pin, with 2 tools | add | drift+clean"
		if !strings.Contains(dom, want) {
			t.Errorf("want %s, got %q", want, regexp.MustCompile(`<p>.*</p>`).FindString(dom))
		}
	}
}

// allowFrames lets the driver show a page, and leaves the rest of its policy in force.
func allowFrames(page http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		response := httptest.NewRecorder()
		page.ServeHTTP(response, r)
		maps.Copy(w.Header(), response.Header())
		policy := w.Header().Get("Content-Security-Policy")
		w.Header().Set("Content-Security-Policy", strings.Replace(policy, "frame-ancestors 'none'", "frame-ancestors 'self'", 1))
		_, _ = response.Body.WriteTo(w)
	})
}
