// The search page: it shows the results for `?q=`, and updates them as the visitor types.
(() => {
  const { createEngine, markMatches, selectExcerpt } = CourseSearch;
  const PAGE_SIZE = 20;
  const form = document.querySelector("#search-form");
  const status = document.querySelector("#search-status");
  const list = document.querySelector("#search-results");
  const moreButton = document.querySelector("#search-more");
  const input = form.elements.q;
  const search = createEngine(SEARCH_DATA);
  let results;

  function createElement(tag, properties, children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }

  function renderResult(record, query) {
    const excerpts = selectExcerpt(record, query).map(({ text, isCode }) => {
      const nodes = markMatches(text, query);
      return createElement("p", { className: "search-excerpt" }, isCode ? [createElement("code", {}, nodes)] : nodes);
    });
    return createElement("li", {}, [
      createElement("a", { href: record.url }, markMatches(record.title, query)),
      createElement("p", { className: "search-location" }, [record.location]),
      ...excerpts,
    ]);
  }

  function formatStatus({ query, records }) {
    if (!query.text) return "Search the lessons, the problem sets, the glossary and the API reference.";
    const quote = (words) => words.map(({ text }) => `“${text}”`).join(", ");
    const unknown = query.keywords.filter(({ replacements }) => replacements);
    if (!records.length) {
      const absent = unknown.filter(({ stems }) => !stems.length);
      const reason = absent.length ? `The course does not mention ${quote(absent)}.` : "Try fewer words.";
      return `No results for ${quote([query])}. ${reason}`;
    }
    const notes = unknown.map((word) => ` Searched for ${quote(word.replacements)} in place of ${quote([word])}.`);
    return `${records.length} ${records.length === 1 ? "result" : "results"} for ${quote([query])}.${notes.join("")}`;
  }

  function appendResults() {
    const records = results.records.slice(list.children.length, list.children.length + PAGE_SIZE);
    const items = records.map((record) => renderResult(record, results.query));
    list.append(...items);
    moreButton.hidden = list.children.length === results.records.length;
    return items;
  }

  function showResults() {
    results = search(input.value.slice(0, input.maxLength));
    status.textContent = formatStatus(results);
    list.replaceChildren();
    appendResults();
  }

  input.value = new URLSearchParams(location.search).get("q") ?? "";
  input.addEventListener("input", () => {
    showResults();
    history.replaceState(null, "", `?${new URLSearchParams({ q: input.value })}`);
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  moreButton.addEventListener("click", () => appendResults()[0].querySelector("a").focus());
  showResults();
  if (!input.value) input.focus();
})();
