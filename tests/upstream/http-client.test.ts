import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import * as addresses from "#catalog/util/addresses.ts";
import { guardedFetch } from "#catalog/util/http-client.ts";
import { serveOnLoopback } from "#tests/support/receivers.ts";

vi.mock("#catalog/util/addresses.ts", { spy: true });
afterEach(() => {
  vi.mocked(addresses.isMetadataAddress).mockReset();
  vi.unstubAllEnvs();
});

const REFUSED = { cause: { message: expect.stringContaining("Helios does not connect to it") } };

async function server() {
  const paths = [];
  const { url, close } = await serveOnLoopback((request, response) => {
    paths.push(request.url);
    response.end("here");
  });
  onTestFinished(close);
  return { url, paths, byName: url.replace("127.0.0.1", "localhost") };
}

test("a server is reached by its name", async () => {
  expect(await (await guardedFetch((await server()).byName, {})).text()).toBe("here");
});

test("a name is checked again as the socket looks it up", async () => {
  const { byName, paths } = await server();
  let looks = 0;
  vi.mocked(addresses.isMetadataAddress).mockImplementation(
    (address) => address === "127.0.0.1" && ++looks > 1,
  );
  await expect(guardedFetch(byName, {})).rejects.toMatchObject(REFUSED);
  expect(paths).toEqual([]);
});

test("Node's switch for a proxy is honoured, and the guard holds behind it", async () => {
  const { url, paths } = await server();
  const { host, port } = new URL(url);
  const [tunnels, sockets] = [[], []];
  const proxy = createServer().on("connect", (request, socket) => {
    tunnels.push(request.url);
    sockets.push(socket);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(connect(Number(port), "127.0.0.1")).pipe(socket);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.end();
    proxy.close();
  });
  vi.stubEnv("NODE_USE_ENV_PROXY", "1");
  vi.stubEnv("http_proxy", `http://127.0.0.1:${proxy.address().port}`);
  vi.stubEnv("no_proxy", "");
  // Each authority gets a client of its own, so this one is made with the variables set.
  const options = { ca: "unused" };

  expect(await (await guardedFetch(url, options)).text()).toBe("here");
  expect(tunnels).toEqual([host]);
  vi.mocked(addresses.isMetadataAddress).mockReturnValue(true);
  await expect(guardedFetch(url, options)).rejects.toMatchObject(REFUSED);
  expect(paths).toHaveLength(1);
});
