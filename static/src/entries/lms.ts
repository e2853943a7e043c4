// Hands the browser back to the LMS after picking content or registering.
document.querySelector<HTMLFormElement>("form#lms-return")?.submit();

document.querySelector("#lms-close")?.addEventListener("click", () => {
  const platform: Window = window.opener ?? window.parent;
  platform.postMessage({ subject: "org.imsglobal.lti.close" }, "*");
});
