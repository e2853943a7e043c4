// A page that only lists code.
import { colour } from "../listing/colour.ts";

for (const listing of document.querySelectorAll<HTMLElement>("[data-file]")) void colour(listing);
