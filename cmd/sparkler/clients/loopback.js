// The test server's address and key. Import this before any client.

import { networkInterfaces } from "node:os";

export const url = process.env.SPARKLER_URL ?? "";
export const key = process.env.SPARKLER_KEY ?? "";

const addresses = Object.values(networkInterfaces()).flat();
if (addresses.some((address) => !address.internal) || !url.startsWith("http://127.0.0.1:")) {
  console.error("This runs only where there is loopback alone: go test ./cmd/sparkler/clients");
  process.exit(1);
}
