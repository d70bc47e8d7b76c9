import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findOnPath } from "#tests/support/tools.ts";

const MEGABYTES = 32;

function mounted(folder) {
  if (spawnSync("mount", ["-t", "tmpfs", "-o", `size=${MEGABYTES}m`, "tmpfs", folder]).status !== 0) return;
  const ballast = join(folder, "ballast");
  return {
    fill() {
      try {
        writeFileSync(ballast, Buffer.alloc(MEGABYTES * 2 ** 20));
      } catch (error) {
        if (error.code !== "ENOSPC") throw error;
      }
    },
    free: () => rmSync(ballast),
    remove: () => void execFileSync("umount", ["--lazy", folder]),
  };
}

const limitFileSize = (pid, bytes) => execFileSync("prlimit", [`--pid=${pid}`, `--fsize=${bytes}:`]);
const limited = {
  fill: (pid) => limitFileSize(pid, 1),
  free: (pid) => limitFileSize(pid, "unlimited"),
  remove() {},
};

/**
 * Makes `folder` a file system of its own, which `fill` fills. Where mounting is not allowed, `fill` keeps the
 * given process from writing to files instead. Undefined on systems other than Linux.
 */
export const smallDisk =
  findOnPath("prlimit") &&
  ((folder) => {
    mkdirSync(folder);
    return mounted(folder) ?? limited;
  });
