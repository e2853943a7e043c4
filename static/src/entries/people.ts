// Small comforts on the People pages, which also work without them.

for (const button of document.querySelectorAll<HTMLElement>("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => print());
}

// Not a data: address, which would put the passwords into the browser's list of downloads.
for (const link of document.querySelectorAll<HTMLAnchorElement>("a[data-file]")) {
  const bytes = Uint8Array.from(atob(link.dataset.file ?? ""), (byte) => byte.charCodeAt(0));
  link.href = URL.createObjectURL(new Blob([bytes], { type: "text/csv" }));
  link.hidden = false;
}

for (const input of document.querySelectorAll<HTMLInputElement>("[data-select-on-focus]")) {
  input.addEventListener("focus", () => input.select());
  input.select();
}

for (const form of document.querySelectorAll<HTMLFormElement>("[data-selection]")) {
  const all = form.querySelector<HTMLInputElement>("[data-select-all]");
  const status = form.querySelector("[data-selected]");
  const boxes = [...form.querySelectorAll<HTMLInputElement>("[name=person]")];
  if (!all || !status) continue;
  const count = () => {
    const selected = boxes.filter((box) => box.checked).length;
    all.checked = selected === boxes.length;
    all.indeterminate = selected > 0 && !all.checked;
    status.textContent = selected ? `${selected} selected` : "Select students below";
  };
  all.hidden = false;
  form.addEventListener("change", (event) => {
    if (event.target === all) for (const box of boxes) box.checked = all.checked;
    count();
  });
  addEventListener("pageshow", count);
  count();
}

/** After this long the request may have been stopped, so the form can be sent again. */
const PATIENCE_MS = 30_000;

// A second click would abandon the first answer, which is the only one with the passwords.
for (const form of document.querySelectorAll<HTMLFormElement>("[data-working]")) {
  const status = document.createElement("p");
  status.className = "working";
  status.role = "status";
  status.textContent = form.dataset.working ?? "";
  form.addEventListener("submit", (event) => {
    if (status.isConnected) return event.preventDefault();
    (event.submitter?.parentElement ?? form).append(status);
    setTimeout(() => status.remove(), PATIENCE_MS);
  });
  addEventListener("pageshow", () => status.remove());
}
