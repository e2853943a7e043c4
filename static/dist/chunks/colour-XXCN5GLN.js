/*! Third-party licences: licenses.txt */
import{a,b}from"./chunk-HC4WJBUR.js";import"./chunk-K6GENA7I.js";import"./chunk-AUVIBSCI.js";import"./chunk-VCJYGAPM.js";import"./chunk-UB5DPSVK.js";export{a as colour,b as colourLines};
