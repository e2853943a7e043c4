// The live class, on the exercise page.
import { showBanner } from "../live/banner.ts";
import { showHand } from "../live/hand.ts";
import { showMessages } from "../live/messages.ts";

showBanner();
showMessages();
showHand();
