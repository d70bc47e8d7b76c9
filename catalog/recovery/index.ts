// What a restored backup must take over from the data that it replaces.

export { type Later, readLater } from "./later.ts";
export { rewind } from "./rewind.ts";
