// Loaded by every page.
import { localiseTimes } from "../format.ts";

localiseTimes(document);
