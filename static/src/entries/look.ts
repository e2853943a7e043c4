// Applies the chosen theme and text size. It is a classic script that holds up the first paint,
// so it may import nothing. look.ts makes the choices.
{
  const root = document.documentElement;
  const apply = (theme: string | null, size: string | null) => {
    if (theme === "light" || theme === "dark") root.dataset.theme = theme;
    else delete root.dataset.theme;
    const usable = Number(size) >= 10 && Number(size) <= 32;
    root.style.setProperty("--code-size", usable ? `${Number(size)}px` : "");
    window.dispatchEvent(new Event("sparkler:look"));
  };
  const load = () => {
    try {
      apply(localStorage.getItem("sparkler.theme"), localStorage.getItem("sparkler.code-size"));
    } catch {
      // Storage is forbidden, so nothing was chosen.
    }
  };
  load();
  // Another tab has chosen, or did so while this page was behind the Back button.
  window.addEventListener("storage", ({ key }) => {
    if (key === "sparkler.theme" || key === "sparkler.code-size") load();
  });
  window.addEventListener("pageshow", ({ persisted }) => persisted && load());
}
