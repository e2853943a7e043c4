// Package workbench is the markup of the editor and the console, for every page that has them.
// static/src/workspace/workbench.ts brings it to life. What surrounds it is up to the page.
package workbench
