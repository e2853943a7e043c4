// A module of its own, so that the bundle takes only this of the library, and only on demand.
export { zipSync } from "fflate";
