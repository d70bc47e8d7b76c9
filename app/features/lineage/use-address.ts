import { type ShouldRevalidateFunction, useNavigate, useSearchParams } from "@remix-run/react";
import { withParams } from "#app/paths.ts";

type Changes = Parameters<typeof withParams>[1];

/** The graph keeps its state in the URL. */
export function useAddress() {
  const [params] = useSearchParams();
  const navigate = useNavigate();
  return {
    params,
    change: (changes: Changes, { replace = false } = {}) =>
      navigate(withParams(params, changes), { replace, preventScrollReset: true }),
  };
}

/** Selecting a card, filling the window and folding the map need nothing from the server. */
export const unlessOnlyTheViewChanged: ShouldRevalidateFunction = ({
  currentUrl,
  nextUrl,
  formMethod,
  defaultShouldRevalidate,
}) => {
  const asked = ({ pathname, searchParams }: URL) =>
    pathname + withParams(searchParams, { node: null, full: null, by: null, unfold: null });
  return !formMethod && asked(currentUrl) === asked(nextUrl) ? false : defaultShouldRevalidate;
};
