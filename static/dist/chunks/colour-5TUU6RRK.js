/*! Third-party licences: licenses.txt */
import{a,b}from"./chunk-HY3R2EN3.js";import"./chunk-QJM3PJJK.js";import"./chunk-AUVIBSCI.js";import"./chunk-VCJYGAPM.js";import"./chunk-UB5DPSVK.js";export{a as colour,b as colourLines};
