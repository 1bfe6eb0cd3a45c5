
// The search box shows the entries that hold every word of the query. The page is whole without it.
for (const report of document.querySelectorAll(".ssx-report:has([type=search])")) {
  const box = report.querySelector("[type=search]");
  const count = report.querySelector("output");
  const all = (selector) => [...report.querySelectorAll(selector)];

  // An entry under a tool's heading is also found by the tool's name.
  const entries = all("article, tr, .subject > ul > li").map((element) => {
    const heading = element.closest(".subject")?.querySelector("h3").textContent ?? "";
    return { element, text: (heading + " " + element.textContent).toLowerCase() };
  });
  const isShown = (element) => !element.hidden && getComputedStyle(element).display !== "none";

  // A match must not stay behind a click.
  const openMatches = (words) => {
    for (const details of all("details")) {
      const text = details.textContent.toLowerCase();
      details.open = words.some((word) => text.includes(word));
    }
  };

  const update = () => {
    const words = box.value.toLowerCase().split(/\s+/).filter(Boolean);
    for (const { element, text } of entries) {
      element.hidden = !words.every((word) => text.includes(word));
    }
    openMatches(words);

    // All styles are read before any section changes, so that the page is laid out once.
    const shown = new Set(entries.map((entry) => entry.element).filter(isShown));
    for (const section of all("section")) {
      section.hidden = ![...section.querySelectorAll("article, tr, li")].some((element) => shown.has(element));
    }
    const cards = all("article");
    const found = cards.filter((card) => shown.has(card)).length;
    count.textContent = found < cards.length ? `${found} of ${cards.length} edits shown` : "";
  };

  // A link may lead to something that the search has hidden.
  report.addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (link && document.getElementById(link.hash.slice(1)).closest("[hidden]")) {
      box.value = "";
      update();
    }
  });
  report.addEventListener("input", update);
  box.hidden = false;
}
