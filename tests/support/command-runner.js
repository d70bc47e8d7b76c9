// Runs the built command again and again in one process, since loading it costs several times what most commands do.
// Requests and answers are lines of JSON on descriptor 3, and the process ends with the one that started it.
import { Console } from "node:console";
import { Socket } from "node:net";
import { createInterface } from "node:readline";
import { Readable, Writable } from "node:stream";
import { pathToFileURL } from "node:url";

const [node, , command] = process.argv;
const channel = new Socket({ fd: 3 });
let runs = 0;

async function run({ args, cwd, env, input }) {
  const written = { stdout: [], stderr: [] };
  const into = (chunks) =>
    new Writable({
      write(chunk, _, done) {
        chunks.push(chunk);
        done();
      },
    });
  const stdin = Readable.from([Buffer.from(input, "base64")], { objectMode: false });
  const streams = { stdin, stdout: into(written.stdout), stderr: into(written.stderr) };
  for (const [name, value] of Object.entries(streams))
    Object.defineProperty(process, name, { value, configurable: true });
  globalThis.console = new Console(streams);
  Object.assign(process, { argv: [node, command, ...args], env, exitCode: 0 });
  process.chdir(cwd);

  // A new address evaluates the entry file again, and none of what it imports.
  await import(`${pathToFileURL(command)}?${++runs}`);
  for (const event of ["SIGINT", "SIGTERM", "disconnect"]) process.removeAllListeners(event);
  const textOf = (chunks) => Buffer.concat(chunks).toString();
  return { code: process.exitCode, stdout: textOf(written.stdout), stderr: textOf(written.stderr) };
}

for await (const line of createInterface({ input: channel }))
  channel.write(`${JSON.stringify(await run(JSON.parse(line)))}\n`);
process.exit();
