// The live class, on the exercise page.
import { showBanner } from "../live/banner.ts";
import { showMessages } from "../live/messages.ts";

showBanner();
showMessages();
