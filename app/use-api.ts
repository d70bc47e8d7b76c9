import { useHref, useMatches, useRevalidator } from "@remix-run/react";
import { createContext, useContext, useEffect, useRef, useState } from "react";
import type { ErrorCode } from "#catalog/util/errors.ts";

type ApiResult<T> =
  { ok: true; body: T } | { ok: false; status: number; code?: ErrorCode; error: string; body?: unknown };

export type ApiCall = [method: string, path: string, body?: object];

/** A template whose values are encoded as segments of a path. */
export const apiPath = (texts: TemplateStringsArray, ...values: (string | number)[]) =>
  String.raw(texts, ...values.map(encodeURIComponent));

export const isConflict = (status: number) => status === 409 || status === 412;

export const assetCall = (name: string, rest = "") => `/assets/${encodeURIComponent(name)}${rest}`;

/** The fields that differ from what a form was opened with. Sending the others could undo someone else's change. */
export function changedFields<Fields extends object>(opened: Fields, typed: Fields): Partial<Fields> {
  const differs = (key: keyof Fields) => JSON.stringify(opened[key]) !== JSON.stringify(typed[key]);
  const keys = Object.keys({ ...opened, ...typed }) as (keyof Fields)[];
  return Object.fromEntries(keys.filter(differs).map((key) => [key, typed[key]])) as Partial<Fields>;
}

export const NO_ANSWER = "Helios did not answer. Check your connection, then try again.";

/** Wherever this is shown, a link to sign in follows it. */
export const SIGNED_OUT = "You are not signed in. What you typed is still here.";

export async function request<T>(
  url: string,
  method: string,
  body?: object,
  isConfirmed = false,
): Promise<ApiResult<T>> {
  try {
    const isFile = body instanceof Blob;
    const headers = {
      "Content-Type": isFile ? "text/csv" : "application/json",
      Prefer: `handling=${isConfirmed ? "lenient" : "strict"}`,
    };
    const response = await fetch(url, { method, headers, body: isFile ? body : JSON.stringify(body) });
    if (response.status === 401 && method !== "GET") return { ok: false, status: 401, error: SIGNED_OUT };
    const json = await response.json();
    return response.ok
      ? { ok: true, body: json }
      : { ok: false, status: response.status, code: json.code, error: json.detail, body: json };
  } catch {
    return { ok: false, status: 0, error: NO_ANSWER };
  }
}

/** Shows the `warning` that came with a call's answer. */
export const WarningContext = createContext((_warning: string) => {});

/** Asks whether to go on with names that fit nobody. */
export const ConfirmContext = createContext(async (_question: string) => false);

/**
 * Pages write only through this, so no route has an action. If an action failed to connect, Remix would replace the
 * page with an error and lose what was typed.
 */
export function useApi() {
  const base = useHref("/api/v1");
  const { revalidate } = useRevalidator();
  const warn = useContext(WarningContext);
  const confirm = useContext(ConfirmContext);
  // A wizard sends the same name at each step.
  const confirmed = useRef<string>();
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();
  const shown = useMatches();
  const [outdated, setOutdated] = useState<typeof shown>();

  async function send<T>(method: string, path: string, body?: object): Promise<ApiResult<T>> {
    setBusy(true);
    setError(undefined);
    let answer = await request<T>(base + path, method, body);
    const question = !answer.ok && answer.code === "unconfirmed" && answer.error;
    if (question && (confirmed.current === question || (await confirm(question)))) {
      confirmed.current = question;
      answer = await request<T>(base + path, method, body, true);
    }
    setBusy(false);
    if (!answer.ok) setError(answer.error);
    const { warning } = (answer.body ?? {}) as { warning?: string };
    if (warning) warn(warning);
    if (answer.ok || isConflict(answer.status)) {
      setOutdated(shown);
      revalidate();
    }
    return answer;
  }

  return {
    send,
    read: <T>(path: string) => request<T>(base + path, "GET"),
    busy,
    /** Like `busy`, but it lasts until the page shows the outcome. */
    pending: busy || outdated === shown,
    error,
  };
}

export type Api = ReturnType<typeof useApi>;

/** Saves what the API gives as a file. If that fails, the page stays and `error` says why. */
export function useDownload() {
  const base = useHref("/api/v1");
  const [error, setError] = useState<string>();
  const [busy, setBusy] = useState(false);
  async function fetchFile(path: string): Promise<string | undefined> {
    const response = await fetch(base + path);
    if (!response.ok) return response.status === 401 ? SIGNED_OUT : (await response.json()).detail;
    const name = /filename="([^"]+)"/.exec(response.headers.get("Content-Disposition") ?? "")?.[1];
    saveFile(await response.blob(), name ?? "helios");
  }
  async function download(path: string): Promise<void> {
    setBusy(true);
    setError(await fetchFile(path).catch(() => NO_ANSWER));
    setBusy(false);
  }
  return { download, busy, error };
}

export function saveFile(content: Blob, name: string): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** Short enough to feel instant, and long enough to skip most of a fast typist's letters. */
export const TYPING_PAUSE_MS = 100;

/** What the API answers at a path that changes as someone types, or null if it failed. It stays until the next. */
export function useLookUp<T>(path: string | undefined): T | null | undefined {
  const base = useHref("/api/v1");
  const [found, setFound] = useState<T | null>();
  useEffect(() => {
    if (!path) return setFound(undefined);
    let isCurrent = true;
    const timer = setTimeout(async () => {
      const answer = await request<T>(base + path, "GET");
      if (isCurrent) setFound(answer.ok ? answer.body : null);
    }, TYPING_PAUSE_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [base, path]);
  return found;
}
