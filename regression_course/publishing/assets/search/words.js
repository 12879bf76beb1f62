// Split text into words, and reduce the spellings and inflections of a word to one stem.
// The search scripts share one global object, because file:// forbids loading a module.
window.CourseSearch = (() => {
  // "R squared" is one word, so that it equals R² and R2.
  const WORD = /r(?:[\s-]?squared?|\^2)(?![\p{L}\p{N}])|[\p{L}\p{N}\p{M}]+(?:['’‘ʼ]\p{L}+)?/giu;
  const SPELLING_RULES = [
    [/^r(?:[\s-]?squared?|\^2)$/, "r2"],
    [/['’‘ʼ]/, ""],
    [/(?<=\w{3}[iy])s(?=(?:e[dsr]?|ers|ing|at\w*)$)/, "z"], // standardise, analyse
    [/(?<=\w{3})our/, "or"], // colour
    [/(?<=\w{2})tr(?:e(?=s?$)|(?=ed$|ing$))/, "ter"], // centre, centring
    [/skedast/, "scedast"],
    [/^grey/, "gray"],
  ];
  // Only inflections: Porter's stemmer would equate "standardize" with "standard".
  const STEMMING_RULES = [
    [/(?<=matr|ind)ices$/, "ix"],
    [/(?<=minim|maxim|optim)a$/, "um"],
    [/(?<=\w{4}s)is$/, ""], // hypothesis
    [/(?<=\w{2})ie[sd]$/, "y"],
    [/(?<=\w{2}[^s])s$/, ""],
    [/(?<=iz)ation$/, ""],
    [/(?<=\w{3})(?:ing|ed|e)$/, ""],
    [/(?<=\w{2}([a-z]))\1$/, ""], // modelling, fitted
    [/(?<=\w{3})s$/, ""], // biased
  ];

  const applyRules = (word, rules) => rules.reduce((text, rule) => text.replace(...rule), word);
  const cache = new Map();

  function analyzeWord(text) {
    const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
    const spelling = applyRules(plain, SPELLING_RULES);
    return { spelling, stem: applyRules(spelling, STEMMING_RULES) };
  }

  /** Return each word's text, offset, normalized spelling and stem. */
  function splitWords(source) {
    return [...source.matchAll(WORD)].map(({ 0: text, index }) => {
      if (!cache.has(text)) cache.set(text, analyzeWord(text));
      const { spelling, stem } = cache.get(text);
      return { text, index, spelling, stem };
    });
  }

  /** Return the offset in `words` where the query's words occur in sequence, or -1. */
  function findPhrase(words, query) {
    return words.findIndex((_, start) =>
      query.every(({ stems }, offset) => stems.includes(words[start + offset]?.stem)),
    );
  }

  return { splitWords, findPhrase };
})();
