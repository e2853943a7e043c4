// Keeps the parts of staff pages that poll with htmx up to date.
import htmx from "htmx.org";
import { localiseTimes } from "../format.ts";

// Someone who is reading or using a part does not have it replaced under them.
document.addEventListener("htmx:beforeRequest", (event) => {
  const part = event.target as HTMLElement;
  const selected = getSelection()?.isCollapsed === false;
  if (document.hidden || selected || part.matches(":focus-within")) event.preventDefault();
});

// An expired sign-in is answered with a redirect to a page that lacks the part.
document.addEventListener("htmx:beforeSwap", (event) => {
  const { xhr } = (event as CustomEvent<{ xhr: XMLHttpRequest }>).detail;
  if (new URL(xhr.responseURL).pathname === location.pathname) return;
  event.preventDefault();
  location.reload();
});

htmx.onLoad((part) => localiseTimes(part as HTMLElement));
