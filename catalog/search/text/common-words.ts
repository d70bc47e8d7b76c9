import { termOf } from "./words.ts";

const listed = (text: string) => text.trim().split(/\s+/);

const STOP_WORDS = new Set(
  listed(`
    a about above after all also am an and any are as at be been being between both but by can could did do
    does each for from had has have having he her here his how i if in into is it its me more most my no nor
    not of on only or other our out over own per she should so some such than that the their them then there
    these they this those through to under up was we were what when where whether which while who whom whose
    why will with within would you your
    find show give list tell get need want looking please provide
    data dataset datasets table tables column columns デー ータ テー ーブ ブル`),
);

/** The words that make a question of a topic. Japanese writes those in hiragana. */
export const isStopWord = (word: string): boolean => STOP_WORDS.has(word) || /^\p{sc=Hiragana}+$/u.test(word);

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
