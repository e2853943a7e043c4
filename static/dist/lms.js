/*! Third-party licences: licenses.txt */
document.querySelector("form#lms-return")?.submit();document.querySelector("#lms-close")?.addEventListener("click",()=>{(window.opener??window.parent).postMessage({subject:"org.imsglobal.lti.close"},"*")});
