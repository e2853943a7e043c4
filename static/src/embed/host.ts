// What the frame tells the page around it.

/** Only a site that the instructor named can be the parent, so any parent may hear. */
export function tell(type: "size" | "edit" | "run" | "result", fields: object): void {
  if (parent !== window) parent.postMessage({ ...fields, type: `sparkler:${type}` }, "*");
}

/** Reports the content's height from now on, and whenever the page asks. */
export function reportSize(): void {
  const report = () => {
    // In a frame that is being folded away, text wraps to a height of no use.
    if (innerWidth < 100) return;
    const height = Math.ceil(document.body.getBoundingClientRect().height);
    tell("size", { height, title: document.title });
  };
  new ResizeObserver(report).observe(document.body);
  addEventListener("message", ({ source, data }) => {
    if (source === parent && data?.type === "sparkler:measure") report();
  });
  // A frame that is out of sight is not observed until it is scrolled to.
  report();
}
