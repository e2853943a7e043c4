// Puts a saved comment into the field that is being written.
export function enableReuse(): void {
  document.addEventListener("click", ({ target }) => {
    const button = (target as Element).closest<HTMLButtonElement>("[data-insert]");
    const field = button?.form?.elements.namedItem(button.dataset.insert ?? "");
    const saved = button?.parentElement?.querySelector("select")?.value;
    if (!(field instanceof HTMLTextAreaElement) || !saved) return;
    field.value = field.value.trim() ? `${field.value.trimEnd()}\n${saved}` : saved;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    field.focus();
  });
}
