import { execFileSync } from "node:child_process";
import { join } from "node:path";

/** Writes a certificate for 127.0.0.1 that is its own authority, and gives the paths of it and its key. */
export function certify(folder, user = {}) {
  const [cert, key] = [join(folder, "server.crt"), join(folder, "server.key")];
  const request = "req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1";
  const names = ["-subj", "/CN=helios-test", "-addext", "subjectAltName=IP:127.0.0.1"];
  execFileSync("openssl", [...request.split(" "), ...names, "-out", cert, "-keyout", key], {
    ...user,
    stdio: "ignore",
  });
  return { cert, key };
}
