/*! Third-party licences: licenses.txt */
function e(r){try{return localStorage.getItem(`sparkler.${r}`)}catch{return null}}function l(r,t){try{t===null?localStorage.removeItem(`sparkler.${r}`):localStorage.setItem(`sparkler.${r}`,t)}catch{}}export{e as a,l as b};
