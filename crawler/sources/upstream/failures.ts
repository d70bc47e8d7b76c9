import { type ErrorCode, HeliosError, messageOf } from "#catalog/util/errors.ts";
import { object } from "../shared/json.ts";

/** What a server's refusal means, whichever code it has there. */
export type Refusal = "sign-in" | "denied" | "absent" | "timeout";

const CODES: Record<Refusal, ErrorCode> = {
  "sign-in": "unauthenticated",
  denied: "forbidden",
  absent: "not-found",
  timeout: "unavailable",
};

const LONGEST_QUOTE = 300;

export interface Server {
  /** `PostgreSQL at db.example.com:5432` */
  label: string;
  user?: string;
  password?: string;
  /** By the `code` or `errno` of the driver's errors. */
  refusals: Record<string, Refusal>;
}

/** Turns a driver's error into a message that names the cause and the fix, and holds no secret. */
export function explain(error: unknown, { label, user, password, refusals }: Server): HeliosError {
  if (error instanceof HeliosError) return error;
  const text = password ? messageOf(error).replaceAll(password, "…") : messageOf(error);
  const said = text.slice(0, LONGEST_QUOTE).replace(/[.\s]+$/, "");
  const { code, errno } = object(error);
  const refusal = refusals[String(code)] ?? refusals[String(errno)];
  if (!refusal)
    return new HeliosError("unavailable", `Cannot read ${label}: ${causeOf(`${code} ${text}`, said)}.`);

  const messages: Record<Refusal, string> = {
    "sign-in": `${label} did not let ${user ?? "Helios"} sign in. Check the user and password, and that the account may connect from here.`,
    denied: `${label} denied ${user ?? "a visitor with no account"} permission: ${said}. Grant it, or leave that out with exclude.`,
    absent: `${label} does not have what was asked for: ${said}.`,
    timeout: `${label} did not finish a query in time. Try again when it is less busy, or raise timeoutSeconds.`,
  };
  return new HeliosError(CODES[refusal], messages[refusal]);
}

// Some drivers keep only the text of the socket's error.
function causeOf(clues: string, said: string): string {
  if (/ENOTFOUND|EAI_AGAIN/.test(clues)) return "no host has that name. Check its spelling";
  if (/ECONNREFUSED/.test(clues)) return "nothing listens there. Check the host and port";
  if (/certificate/i.test(clues))
    return `its certificate is not trusted (${said}). Check the host, or set caFile to the authority that signed it`;
  if (/not support (SSL|secure)|before secure TLS|wrong version number/i.test(clues))
    return "it does not offer TLS. Switch that on there, or turn it off here if the network is private";
  if (
    /Connection (terminated|lost)|closed|ECONNRESET|not match the HTTP|invalid (response|message)/i.test(
      clues,
    )
  )
    return `it hung up or speaks another protocol (${said}). Check that the port is this server's, and that it is running`;
  return said;
}

export const timedOut = ({ label }: Pick<Server, "label">, seconds: number) =>
  new HeliosError(
    "unavailable",
    `${label} did not answer within ${seconds} s. Check the host, the port and any firewall on the way.`,
  );

export const isDenied = (error: unknown): error is HeliosError =>
  error instanceof HeliosError && error.code === "forbidden";

export const isAbsent = (error: unknown): boolean =>
  error instanceof HeliosError && error.code === "not-found";

export const notATime = (column: string) =>
  new HeliosError("invalid", `The column ${column} holds neither dates nor timestamps.`);
