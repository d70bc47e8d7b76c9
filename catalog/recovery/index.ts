// What a restored backup must take over from the data that it replaces.

export { type ReplacedState, readReplacedState } from "./later.ts";
export { rewind } from "./rewind.ts";
