/*! Third-party licences: licenses.txt */
import{a,b}from"./chunk-5Q5OQPSF.js";import"./chunk-K6GENA7I.js";import"./chunk-AUVIBSCI.js";import"./chunk-PRNBPR3H.js";import"./chunk-UB5DPSVK.js";export{a as colour,b as colourLines};
