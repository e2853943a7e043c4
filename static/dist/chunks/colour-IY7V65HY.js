/*! Third-party licences: licenses.txt */
import{a,b}from"./chunk-R2KGCNRQ.js";import"./chunk-X4SMFHSY.js";import"./chunk-AUVIBSCI.js";import"./chunk-IMEGUVZ2.js";import"./chunk-UB5DPSVK.js";export{a as colour,b as colourLines};
