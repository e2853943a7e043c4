// Loaded by every page.
import { localiseTimes } from "../format.ts";
import { dismissMenu } from "../menu.ts";

localiseTimes(document);
document.querySelectorAll<HTMLDetailsElement>(".switcher").forEach(dismissMenu);
for (const field of document.querySelectorAll<HTMLInputElement>("[data-browser-zone]")) {
  field.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
}
