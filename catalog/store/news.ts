import { type Catalog, lastingStateOf } from "./catalog.ts";

export const news = lastingStateOf("health-news", () => ({ isWaiting: true }));

/** Call after storing an event, so that alerts follow within moments. */
export function noteNews(catalog: Catalog): void {
  news(catalog).isWaiting = true;
}
