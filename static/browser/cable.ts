// One computer's network cable, which a test can pull. Chromium's own offline mode lets through
// the request that a page sends as it closes.
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import type { TestContext } from "node:test";
import { HOST, type Server } from "./server.ts";

export interface Cable {
  /** The server's address through the cable. */
  url: string;
  pull(): void;
  plug(): void;
}

export async function layCable(t: TestContext, server: Server): Promise<Cable> {
  const open = new Set<Socket>();
  let plugged = true;
  const relay = createServer((near) => {
    if (!plugged) return void near.destroy();
    const far = connect(Number(new URL(server.url).port), "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      open.add(from);
      from.on("error", () => to.destroy()).on("close", () => open.delete(from));
      from.pipe(to);
    }
  });
  const pull = () => {
    plugged = false;
    for (const socket of open) socket.destroy();
  };
  await once(relay.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    pull();
    relay.close();
  });
  const plug = () => {
    plugged = true;
  };
  return { url: `http://${HOST}:${(relay.address() as AddressInfo).port}`, pull, plug };
}
