// Loaded by every page.
import { sendUnsent } from "../draft/unsent.ts";
import { yieldToExams } from "../exam/tabs.ts";
import { localiseTimes } from "../format.ts";
import { themeSwitch } from "../look.ts";
import { dismissMenu } from "../menu.ts";

localiseTimes(document);
document.querySelectorAll<HTMLDetailsElement>(".switcher").forEach(dismissMenu);
const account = document.querySelector(".masthead .account");
if (account) account.prepend(themeSwitch());
else document.querySelector(".masthead")?.append(themeSwitch());
for (const field of document.querySelectorAll<HTMLInputElement>("[data-browser-zone]")) {
  field.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
}
const person = document.querySelector<HTMLElement>(".account")?.dataset.person;
// A workbench sends its own draft's edits, and first shows them.
if (person && !document.querySelector(".workspace")) void sendUnsent(person);
if (person) yieldToExams();
