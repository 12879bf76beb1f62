// Cut an excerpt from a record, and mark the query's words. All text is added as text nodes.
(() => {
  const { splitWords, findPhrase } = CourseSearch;
  const EXCERPT_LENGTH = 240;
  const MAX_LEAD_LENGTH = 120;

  const contains = (words, keyword) => words.some(({ stem }) => keyword.stems.includes(stem));

  /** Return `text` as strings and <mark> elements. */
  function markMatches(text, { keywords }) {
    const nodes = [];
    let offset = 0;
    for (const word of splitWords(text)) {
      if (!keywords.some((keyword) => contains([word], keyword))) continue;
      const gap = text.slice(offset, word.index);
      if (nodes.length && /^[ ._–-]$/.test(gap)) nodes.at(-1).append(gap, word.text);
      else nodes.push(gap, Object.assign(document.createElement("mark"), { textContent: word.text }));
      offset = word.index + word.text.length;
    }
    return [...nodes, text.slice(offset)];
  }

  /** Prefer more keywords, then the whole phrase, then a definition (in bold), then prose. */
  function scorePassage({ words, bold = [], is_code: isCode }, keywords, phrase) {
    const count = keywords.filter((keyword) => contains(words, keyword)).length;
    const isDefinition = bold.some((term) => findPhrase(splitWords(term), phrase) >= 0);
    return 8 * count + (findPhrase(words, phrase) >= 0 ? 4 : 0) + (isDefinition ? 2 : 0) + (isCode ? 0 : 1);
  }

  /** Return the text around the first match, from the start of its sentence if that is near. */
  function cutPassage({ text, words }, keywords, phrase) {
    if (text.length <= EXCERPT_LENGTH) return text;
    const match = words[findPhrase(words, phrase)]
      ?? words.find((word) => keywords.some((keyword) => contains([word], keyword)));
    const offset = match?.index ?? 0;
    const sentenceStart = text.slice(0, offset).match(/^.*[.?!] /)?.[0].length ?? 0;
    const start = Math.max(sentenceStart, text.lastIndexOf(" ", offset - MAX_LEAD_LENGTH) + 1);
    const end = text.indexOf(" ", start + EXCERPT_LENGTH);
    return (start > sentenceStart ? "… " : "") + (end < 0 ? text.slice(start) : `${text.slice(start, end)} …`);
  }

  /** Return fragments of the record, adding one while that shows another keyword. */
  function selectExcerpt({ title, passages }, { keywords, phrase }) {
    const fragments = [];
    let missing = keywords;
    do {
      const scores = passages.map((passage) => scorePassage(passage, missing, phrase));
      const passage = passages[scores.indexOf(Math.max(...scores))];
      const text = cutPassage(passage, missing, fragments.length ? missing : phrase);
      const words = splitWords(`${title} ${text}`);
      const remaining = missing.filter((keyword) => !contains(words, keyword));
      if (fragments.length && remaining.length === missing.length) break;
      fragments.push({ text, isCode: passage.is_code });
      missing = remaining;
    } while (missing.length);
    return fragments;
  }

  Object.assign(CourseSearch, { markMatches, selectExcerpt });
})();
