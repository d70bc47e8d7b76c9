// Logical tables: the versions of a table and the views that pass it through, of which one is the one to use.

export { type Alternative, alternativesOf, backingsOf, mainsOf } from "./read.ts";
export { areAlternativesBehind, regroup, updateAlternatives } from "./update.ts";
