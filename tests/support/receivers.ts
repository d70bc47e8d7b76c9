import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { simpleParser } from "mailparser";
import { SMTPServer } from "smtp-server";

/** Serves `handle` on a loopback port. */
export async function serveOnLoopback(handle, port = 0) {
  const server = createServer(handle).listen(port, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    server,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

/** A real SMTP server. `refuse(address)` may return a reply code; `settings` go under `notifications.email`. */
export async function startMailServer({ refuse = () => undefined, ...options } = {}) {
  const mails = [];
  const server = new SMTPServer({
    authOptional: true,
    disableReverseLookup: true,
    logger: false,
    closeTimeout: 50,
    onRcptTo({ address }, _session, done) {
      const responseCode = refuse(address);
      done(responseCode && Object.assign(new Error("Mailbox unavailable"), { responseCode }));
    },
    async onData(stream, { envelope }, done) {
      mails.push({
        ...(await simpleParser(stream)),
        recipients: envelope.rcptTo.map(({ address }) => address),
      });
      done();
    },
    ...options,
  });
  server.on("error", () => {});
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    mails,
    settings: {
      host: "127.0.0.1",
      port: server.server.address().port,
      security: "none",
      from: "helios@example.com",
    },
    close: () => new Promise((resolve) => server.close(resolve)),
  };
}

/** Stands in for Slack, Teams or any webhook. `answer(response, request)` may answer otherwise than with 200. */
export async function startWebhook(answer = (response) => response.end("ok")) {
  const posts = [];
  const served = await serveOnLoopback(async (request, response) => {
    posts.push({ path: request.url, headers: request.headers, body: JSON.parse(await text(request)) });
    answer(response, request);
  });
  return { ...served, posts };
}
