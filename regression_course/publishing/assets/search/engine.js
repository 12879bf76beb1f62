// Find and rank records. MiniSearch matches and scores them, and those that the query names go first.
CourseSearch.createEngine = ({ records, stopWords }) => {
  const { splitWords, findPhrase } = CourseSearch;
  const FIELD_BOOSTS = { title: 4, bold: 3, prose: 1, code: 0.3 };
  const MAX_COMPLETIONS = 8;
  // Words that frame a question, and that its answer need not contain.
  const QUESTION_WORDS =
    /^(?:define|explain) |(?:definition|meaning) of |differences? between | (?:vs\.?|versus) |(?<=^what do(?:es)? .+) mean\W*$/gi;
  const [API_NAME_TIER, PHRASE_TIER, KEYWORD_TIER] = [-1, 10, 11]; // other names are from 0 to 6
  const stopSpellings = new Set(splitWords(stopWords.join(" ")).map((word) => word.spelling));
  const isStopWord = (word) => stopSpellings.has(word.spelling);

  const documents = records.map(createDocument);
  const index = new MiniSearch({
    fields: Object.keys(FIELD_BOOSTS),
    tokenize: (text) => text.split(" "),
  });
  index.addAll(documents);
  const allWords = documents.flatMap((document) => document.words);
  const wordsByStem = Map.groupBy(allWords, (word) => word.stem);
  const wordsBySpelling = Map.groupBy(allWords, (word) => word.spelling);
  // Prefixes and typos are compared with whole words, because a stem can be shorter than either.
  const dictionary = new MiniSearch({ fields: ["id"] });
  dictionary.addAll([...wordsBySpelling.keys()].map((id) => ({ id })));

  function createDocument(record, id) {
    const joinStems = (words) => words.map((word) => word.stem).join(" ");
    for (const passage of record.passages) passage.words = splitWords(passage.text);
    const { prose = [], code = [] } = Object.groupBy(record.passages, (passage) =>
      passage.is_code ? "code" : "prose",
    );
    const titleWords = splitWords(record.title);
    const bold = record.passages.flatMap((passage) => passage.bold ?? []);
    return {
      id,
      record,
      names: listNames(record, bold),
      words: [...titleWords, ...record.passages.flatMap((passage) => passage.words)],
      title: joinStems(titleWords),
      bold: joinStems(bold.flatMap(splitWords)),
      prose: joinStems(prose.flatMap((passage) => passage.words)),
      code: joinStems(code.flatMap((passage) => passage.words)),
    };
  }

  /** Return the names of a record, in groups of decreasing priority. */
  function listNames({ kind, title, terms = [], synonyms = [] }, bold) {
    const suffixes = title.split(".").map((_, start, parts) => parts.slice(start).join("."));
    const groups = {
      section: [terms, [], [], synonyms, [], [title], bold],
      glossary: [[], terms, [], [], synonyms, [], bold],
      api: [[], [], suffixes],
    };
    return groups[kind].map((names) => names.map((name) => omitStopWords(splitWords(name))));
  }

  function omitStopWords(words) {
    const keywords = words.filter((word) => !isStopWord(word));
    return keywords.length ? keywords : words;
  }

  const countPhrase = (words) => {
    const phrase = words.map(({ stem }) => ({ stems: [stem] }));
    return documents.filter((document) => findPhrase(document.words, phrase) >= 0).length;
  };

  /** Respace a compound as the course does: "over fitting" is joined, and "pvalue" is split. */
  function respaceCompounds(words) {
    const result = [];
    for (const word of words) {
      const joined = result.length ? joinCompound(result.at(-1), word) : undefined;
      if (joined) result.splice(-1, 1, joined);
      else result.push(...splitCompound(word));
    }
    return result;
  }

  function joinCompound(first, second) {
    const [joined] = splitWords(first.text + second.text);
    const isCompound = wordsByStem.has(joined.stem) && joined.stem.length > first.stem.length + 1;
    return isCompound && !countPhrase([first, second]) ? joined : undefined;
  }

  function splitCompound(word) {
    // A known word splits only after a letter, as in "pvalue", and never if it is in CamelCase.
    const isKnown = wordsByStem.has(word.stem);
    if (isKnown && /.\p{Lu}\p{Ll}/u.test(word.text)) return [word];
    for (let offset = 1; offset < (isKnown ? 2 : word.text.length - 2); offset++) {
      const pair = splitWords(`${word.text.slice(0, offset)} ${word.text.slice(offset)}`);
      const areKeywords = pair.length === 2 && pair.every((part) => wordsByStem.has(part.stem) && !isStopWord(part));
      if (areKeywords && countPhrase(pair) > countPhrase([word])) return pair;
    }
    return [word];
  }

  /** Return the completions of an unknown word, or else its nearest spelling. */
  function findReplacements({ spelling }) {
    const countUses = (id) => wordsBySpelling.get(id).length;
    const lookUp = (options) =>
      dictionary.search(spelling, options).map(({ id }) => id).sort((a, b) => countUses(b) - countUses(a));
    const sortLetters = (text) => [...text].sort().join("");
    const completions = lookUp({ prefix: true });
    if (completions.length || spelling.length < 4) return completions.slice(0, MAX_COMPLETIONS);
    // Two edits turn a short word into an unrelated one, unless they swap two letters.
    const distant = lookUp({ fuzzy: 2 });
    const swapped = distant.filter((id) => sortLetters(id) === sortLetters(spelling));
    return [...swapped, ...lookUp({ fuzzy: 1 }), ...(spelling.length >= 8 ? distant : [])].slice(0, 1);
  }

  /** Return the query's words, each with the stems that it matches and any replacements. */
  function parseQuery(text) {
    const subject = text
      .replace(/\bregression_utils\./, "ru.")
      .replace(QUESTION_WORDS, " ");
    return respaceCompounds(splitWords(subject)).map((word) => {
      if (wordsByStem.has(word.stem) || isStopWord(word)) return { ...word, stems: [word.stem] };
      const replacements = findReplacements(word).map((id) => wordsBySpelling.get(id)[0]);
      return { ...word, replacements, stems: [...new Set(replacements.map(({ stem }) => stem))] };
    });
  }

  /** Return a record's tier, lowest first. Scores only order the records within a tier. */
  function getTier({ record, names, words }, { text, phrase, keywords }) {
    const isIdentifier = /[._]|.\p{Lu}/u.test(text);
    const identifier = text.replace(/\(.*/, "").toLowerCase();
    const isApiName = record.kind === "api" && `.${record.title.toLowerCase()}`.endsWith(`.${identifier}`);
    if (isIdentifier && isApiName) return API_NAME_TIER;
    const isQuery = (name) => name.length === keywords.length && findPhrase(name, keywords) === 0;
    const priority = names.findIndex((group) => group.some(isQuery));
    if (priority >= 0) return priority;
    return findPhrase(words, phrase) >= 0 ? PHRASE_TIER : KEYWORD_TIER;
  }

  /** Return the parsed query, and the records that contain all of its keywords, best first. */
  return function search(input) {
    const text = input.trim();
    const words = parseQuery(text);
    const keywords = omitStopWords(words);
    const phrase = words.slice(words.indexOf(keywords[0]), words.indexOf(keywords.at(-1)) + 1);
    const query = { text, phrase, keywords };
    const queries = keywords.map(({ stems }) => ({ combineWith: "OR", queries: stems }));
    const results = index
      .search({ combineWith: "AND", queries }, { boost: FIELD_BOOSTS })
      .map(({ id }) => ({ record: records[id], tier: getTier(documents[id], query) }))
      .sort((a, b) => a.tier - b.tier);
    // The parts of a name such as np.polyfit must be adjacent, if they are anywhere.
    const isDottedName = /^\w+[._][\w.]+$/.test(text) && results[0]?.tier < KEYWORD_TIER;
    const matches = isDottedName ? results.filter(({ tier }) => tier < KEYWORD_TIER) : results;
    return { query, records: matches.map(({ record }) => record) };
  };
};
