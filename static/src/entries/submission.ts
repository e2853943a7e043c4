// The page of one submission.
import { byId } from "../dom.ts";
import { colour } from "../listing/colour.ts";
import { allowComments, guardUnsaved } from "../listing/comment.ts";
import { follow } from "../result/follow.ts";

for (const listing of document.querySelectorAll<HTMLElement>("[data-file]")) {
  void colour(listing);
  if (listing.matches(".commentable")) allowComments(listing);
}
guardUnsaved();

const panel = byId("result");
void follow(panel, { id: Number(panel.dataset.submission) }).then(() => {
  // The result has just pushed down the line or comment that the address names.
  if (panel.dataset.status !== "queued") document.querySelector(":target")?.scrollIntoView();
});
