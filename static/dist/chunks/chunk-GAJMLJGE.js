/*! Third-party licences: licenses.txt */
var n=()=>new BroadcastChannel("sparkler.exam");function o(){let e=n();e.postMessage("running"),e.close()}function t(){n().onmessage=()=>{let e=document.getElementById("exam")?.dataset.state;(!e||JSON.parse(e).ending)&&location.reload()}}export{o as a,t as b};
