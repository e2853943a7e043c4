/*! Third-party licences: licenses.txt */
import{a as i}from"./chunk-IMEGUVZ2.js";function t(o){return o.split(/`([^`\n]+)`/).map((r,p)=>p%2?i("code",{},r):r)}export{t as a};
