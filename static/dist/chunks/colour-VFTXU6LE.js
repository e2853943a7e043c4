/*! Third-party licences: licenses.txt */
import{a,b}from"./chunk-HZLP5QFD.js";import"./chunk-L4DRORL3.js";import"./chunk-AUVIBSCI.js";import"./chunk-IMEGUVZ2.js";import"./chunk-UB5DPSVK.js";export{a as colour,b as colourLines};
