import { createTransport } from "nodemailer";
import { domainOf } from "#catalog/model/settings/access.ts";
import type { EmailSettings } from "#catalog/model/settings/notifications.ts";
import { shorten } from "#catalog/notifications";
import { emailOf, type Sender } from "./formats.ts";
import { type Failure, TIMEOUT_MS, type Transport } from "./transport.ts";

const PORTS = { starttls: 587, tls: 465, none: 25 };

const PROBLEMS: Record<string, string> = {
  EAUTH: "The mail server did not accept the user and password.",
  ETLS: "The mail server offers no encrypted connection that can be trusted.",
  EDNS: "The mail server's name cannot be found.",
  ETIMEDOUT: "The mail server did not answer in time.",
};

interface SmtpError {
  message: string;
  code?: string;
  command?: string;
  response?: string;
  responseCode?: number;
}

/** Only a refusal of this very recipient or message is final. The rest passes, or is mended in the settings. */
function failureOf({ message, command, response, responseCode = 0, ...error }: SmtpError): Failure {
  const code = error.code === "ESOCKET" && /certificate|ssl/i.test(message) ? "ETLS" : (error.code ?? "");
  if (!response || code in PROBLEMS)
    return { problem: PROBLEMS[code] ?? `No connection to the mail server could be made (${code}).` };
  return {
    problem: `The mail server answered: ${shorten(response, 200)}`,
    isFinal: responseCode >= 500 && (command === "RCPT TO" || command === "DATA"),
  };
}

export function emailTransport(settings: EmailSettings, sender: Sender): Transport {
  const { host, security, from, user, password } = settings;
  const mailer = createTransport({
    pool: true,
    maxConnections: 1,
    // The outbox does the retrying.
    maxRequeues: 0,
    host,
    port: settings.port ?? PORTS[security],
    secure: security === "tls",
    requireTLS: security === "starttls",
    ignoreTLS: security === "none",
    auth: user ? { user, pass: password } : undefined,
    connectionTimeout: TIMEOUT_MS,
    greetingTimeout: TIMEOUT_MS,
    socketTimeout: 2 * TIMEOUT_MS,
  });
  return {
    pauseMs: 0,
    close: () => mailer.close(),
    send: ({ id, address, message }) =>
      mailer
        .sendMail({
          from: { name: sender.name, address: from },
          to: { name: "", address },
          messageId: `<${id}@${domainOf(from)}>`,
          // Keeps out-of-office replies from coming back.
          headers: { "Auto-Submitted": "auto-generated" },
          ...emailOf(message, sender),
        })
        .then(() => undefined, failureOf),
  };
}
