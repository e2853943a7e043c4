// The dialog that turns a project's read-only link on and off.
import { call, explain } from "../api.ts";
import { byId, enableButton } from "../dom.ts";
import type { Draft } from "../draft/index.ts";

interface Link {
  /** Empty while the project is not shared. */
  url: string;
  local_only: boolean;
}

export function enableSharing(project: string, draft: Draft): void {
  const dialog = byId<HTMLDialogElement>("share-dialog");
  const field = byId<HTMLInputElement>("share-url");
  const state = byId("share-state");

  function show({ url, local_only }: Link): void {
    field.value = url;
    for (const id of ["share-link", "share-copy", "share-off", "shared-badge"]) {
      byId(id).hidden = !url;
    }
    byId("share-on").hidden = Boolean(url);
    byId("share-local").hidden = !local_only;
    byId(url ? "share-copy" : "share-on").focus();
  }

  /** Without `shared` it only asks, since another tab or a teacher may have changed the link. */
  async function ask(shared?: boolean): Promise<void> {
    state.textContent = "One moment…";
    try {
      const body = shared === undefined ? undefined : { shared };
      const link = await call<Link>(`/api/projects/${project}/link`, { body });
      show(link);
      if (link.url) state.textContent = "The link is on.";
      else if (shared === undefined) state.textContent = "This project is not shared.";
      else state.textContent = "The link is off for good. Sharing again makes a new one.";
    } catch (error) {
      state.textContent = explain(error);
    }
  }

  enableButton("share", () => {
    dialog.showModal();
    // Readers get what the server has.
    void draft.flush();
    void ask();
  });
  enableButton("share-on", () => void ask(true));
  enableButton("share-off", () => void ask(false));
  enableButton("share-close", () => dialog.close());
  enableButton("share-copy", () => {
    field.select();
    // navigator.clipboard is missing on pages served over plain HTTP.
    const copied = document.execCommand("copy");
    state.textContent = copied ? "The link is copied." : "The link is selected: copy it now.";
  });
  field.onfocus = () => field.select();
}
