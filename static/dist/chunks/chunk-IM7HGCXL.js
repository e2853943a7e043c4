/*! Third-party licences: licenses.txt */
var s="sparkler.draft/";async function a(n,o=""){let r=s+encodeURIComponent(`${n}/`);try{let e=Object.keys(localStorage).filter(t=>t.startsWith(r)).map(t=>decodeURIComponent(t.split("/")[1]??"")).filter(t=>t!==o);if(e.length===0)return;await(await import("./rescue-IDRYUW66.js")).rescue(new Set(e))}catch{}}export{s as a,a as b};
