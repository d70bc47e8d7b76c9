import { HeliosError } from "#catalog/util/errors.ts";
import { pageLoader } from "../route.server.ts";

// Without a matching route the root loader would not run, and the error page would lose its header.
export const loader = pageLoader(() => {
  throw new HeliosError("not-found", "There is no page at this address.");
});

export default function NoSuchPage() {
  return null;
}
