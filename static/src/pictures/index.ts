// Listens for pictures in a terminal's output. What shows them loads with the first.
import { onSequence, onStart } from "../console/hooks.ts";
import { announce } from "../dom.ts";
import { PICTURE_SEQUENCE } from "./message.ts";
import type { PicturesTab } from "./tab.ts";

export function watchPictures(): void {
  let tab: Promise<PicturesTab> | undefined;
  const use = (action: (tab: PicturesTab) => void) =>
    tab?.then(action, () => {
      tab = undefined;
      announce("A picture could not be shown, because the server cannot be reached.");
    });
  onSequence(PICTURE_SEQUENCE, (data) => {
    tab ??= import("./tab.ts").then(({ PicturesTab }) => new PicturesTab());
    use((loaded) => loaded.receive(data));
  });
  onStart(() => use((loaded) => loaded.clear()));
}
