// The name by which the server knows a terminal. A tab keeps it while something runs there, so
// that the page finds the process again after a reload.

function fresh(): string {
  return crypto.getRandomValues(new Uint32Array(3)).join("-");
}

export class TerminalName {
  value = fresh();
  /** Whether something ran here when the page was last left. */
  readonly remembered: boolean;

  /** Without a key, nothing is kept. */
  constructor(private readonly key: string | undefined) {
    const kept = this.stored((store, key) => store.getItem(key));
    this.remembered = Boolean(kept);
    this.value = kept || this.value;
  }

  remember(): void {
    this.stored((store, key) => store.setItem(key, this.value));
  }

  forget(): void {
    this.stored((store, key) => store.removeItem(key));
  }

  /** Leaves the old name to the copy of this tab that has taken it. */
  renew(): void {
    this.value = fresh();
  }

  private stored<T>(use: (store: Storage, key: string) => T): T | undefined {
    try {
      return this.key === undefined ? undefined : use(sessionStorage, this.key);
    } catch {
      return undefined; // A frame on another site may have no storage.
    }
  }
}
