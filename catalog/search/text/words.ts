import { stem } from "porter2";
import { memoize } from "#catalog/util/memoize.ts";

/** A word in lower case and without accents, and where it stands in its text. */
interface Word {
  text: string;
  start: number;
  end: number;
}

const LONGEST_WORD = 48;

const UNSPACED_SCRIPTS = ["Han", "Katakana", "Hiragana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"];
const unspaced = UNSPACED_SCRIPTS.map((script) => String.raw`\p{sc=${script}}`);
const capital = String.raw`(?:\p{Lu}\p{M}*)`;
const small = String.raw`(?:\p{Ll}\p{M}*)`;

const WORD = new RegExp(
  [
    `(${unspaced.map((script) => String.raw`${script}[${script}\p{M}ーｰﾞﾟ]*`).join("|")})`,
    String.raw`(['’](?<=\p{L}.)(?:s|t|re|ve|ll)(?!\p{L}))`,
    // Signs and digits that are part of a word: `P&L`, `C#`, `C++`, `a11y`.
    String.raw`(?<![\p{L}\p{N}&])(?:\p{L}{1,2}&\p{L}|[A-Za-z](?:#|\+\+|\d{1,2}[A-Za-z]))(?![\p{L}\p{N}=])`,
    `${capital}?${small}+`,
    // `userIDs` ends in one word, but `HTTPServer` is two.
    String.raw`${capital}{2,${LONGEST_WORD}}s(?!\p{Ll})`,
    String.raw`${capital}+(?![\p{Ll}\p{M}])`,
    String.raw`\p{N}+`,
    String.raw`(?:(?![${unspaced.join("")}])[\p{Lo}\p{Lt}]\p{M}*)+`,
  ].join("|"),
  "gu",
);
const UNSPACED = new RegExp(`^[${unspaced.join("")}ー]`, "u");
const CHARACTER = /.[\p{M}ﾞﾟ]*/gu;

const PLAIN_LETTERS: Record<string, string> = {
  // Unicode does not take these accents and ligatures apart.
  ...{ ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i" },
  // As names spell them: `csharp`, `cpp`, `p_and_l`.
  ...{ "#": "sharp", "+": "p", "&": "and" },
};

function fold(word: string): string {
  if (/^\w+$/.test(word)) return word.slice(0, LONGEST_WORD).toLowerCase();
  return [...word.normalize("NFKD").toLowerCase()]
    .slice(0, LONGEST_WORD)
    .map((letter) => PLAIN_LETTERS[letter] ?? letter)
    .join("")
    .replace(/[\u0300-\u036f]|[^\p{L}\p{N}\p{M}]/gu, "")
    .normalize("NFC");
}

/** Splits prose and names in any spelling alike: `orderItems`, `order_items` and "Order items". */
export function findWords(text: string): Word[] {
  const words: Word[] = [];
  for (const { 0: found, 1: unspacedRun, 2: contraction, index } of text.matchAll(WORD)) {
    if (unspacedRun) addCharacterPairs(words, unspacedRun, index);
    else if (!contraction) words.push({ text: fold(found), start: index, end: index + found.length });
  }
  return words.filter((word) => word.text !== "");
}

/** Where nothing marks the ends of words, every two neighbouring characters count as one. */
function addCharacterPairs(words: Word[], run: string, offset: number): void {
  const characters = [...run.matchAll(CHARACTER)];
  for (const [at, { 0: character, index }] of characters.entries()) {
    const next = characters[at + 1]?.[0] ?? "";
    if (!next && at > 0) return;
    const pair = character + next;
    words.push({ text: fold(pair), start: offset + index, end: offset + index + pair.length });
  }
}

export const wordsOf = (text: string): string[] => findWords(text).map((word) => word.text);

export const isUnspaced = (word: string): boolean => UNSPACED.test(word);
export const isNumber = (word: string): boolean => /^\p{N}/u.test(word);

/** The form under which a word is indexed, shared by its plural and other endings. */
export const termOf = memoize(stem);

/** Neighbours run together, so that `bike_share`, "bike share" and `bikeshare` meet in one term. */
export function pairTermsOf(words: string[], isLeftOut = (_: string) => false): string[] {
  return words.slice(1).flatMap((word, at) => {
    const before = words[at] as string;
    const isPair =
      !(isNumber(before) && isNumber(word)) && !isUnspaced(word) && ![before, word].some(isLeftOut);
    return isPair ? termOf(before + word) : [];
  });
}

// Marks keep these terms apart from those of plain words.
export const wholeNameTerm = (words: string[]): string => `@${words.join("")}`;
export const columnTerm = (words: string[]): string => `=${words.join("")}`;
export const startTerm = (letters: string): string => `^${letters}`;
export const acronymTerm = (letters: string): string => `~${letters}`;
/** Of `key` or `key=value`. In hexadecimal, since every sign in a label counts and the index splits at most. */
export const labelTerm = (label: string): string => `^^${Buffer.from(label.toLowerCase()).toString("hex")}`;

export const analyse = memoize((text) => {
  const words = wordsOf(text);
  const terms = words.map(termOf);
  return { words, terms, phrase: terms.join(" "), asColumn: columnTerm(words) };
});

const listed = (text: string) => text.trim().split(/\s+/);

const FUNCTION_WORDS = new Set(
  listed(`
    a about above after all also am an and any are as at be been being between both but by can could did do
    does each for from had has have having he her here his how i if in into is it its me more most my no nor
    not of on only or other our out over own per she should so some such than that the their them then there
    these they this those through to under up was we were what when where whether which while who whom whose
    why will with within would you your`),
);

const ASKING_WORDS = new Set(
  listed(`
    find show give list tell get need want looking please provide
    data dataset datasets table tables column columns データ テーブル`),
);

export const isAskingWord = (word: string): boolean => ASKING_WORDS.has(word);
export const isFunctionWord = (word: string): boolean => FUNCTION_WORDS.has(word);

/** The words that make a question of a topic. */
export const isStopWord = (word: string): boolean => FUNCTION_WORDS.has(word) || ASKING_WORDS.has(word);

const INTENT_WORDS = new Set(
  listed(`
    official canonical authoritative certified trusted recommended preferred golden definitive
    main primary best correct right`),
);

/** These ask for the table to use, which ranking prefers anyway, and seldom say what is in it. */
export const isIntent = (word: string): boolean => INTENT_WORDS.has(word);

const SEGMENTER = new Intl.Segmenter("und", { granularity: "word" });
const UNSPACED_RUN = new RegExp(`[${unspaced.join("")}ー]{2,}`, "gu");

/** Blanks the stop words of a query without spaces. Japanese writes its grammar in one or two hiragana. */
export function withoutUnspacedStopWords(query: string): string {
  const isGrammar = (word: string) => isStopWord(word) || /^\p{sc=Hiragana}{1,2}$/u.test(word);
  return query.replace(UNSPACED_RUN, (run) => {
    const words = Array.from(SEGMENTER.segment(run), ({ segment }) => segment);
    if (words.every(isGrammar)) return run;
    return words.map((word) => (isGrammar(word) ? " ".repeat(word.length) : word)).join("");
  });
}

const ARITHMETIC = new Set(
  listed(`
    average mean median sum total count number percentage percent proportion ratio difference value result
    highest lowest largest smallest greatest least maximum minimum top first last increase decrease
    calculate compute compare determine identify retrieve return include exclude use based rank sort group
    one two three four five six seven eight nine ten many much same distinct
    corresponding respective specific across among during`).map(termOf),
);

/** In a long question these say what to work out, rather than from which data. */
export const isArithmetic = (term: string): boolean => ARITHMETIC.has(term);
