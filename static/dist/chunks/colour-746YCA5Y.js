/*! Third-party licences: licenses.txt */
import{a,b}from"./chunk-ZSK2OTOV.js";import"./chunk-5YRKVL7P.js";import"./chunk-AUVIBSCI.js";import"./chunk-PRNBPR3H.js";import"./chunk-UB5DPSVK.js";export{a as colour,b as colourLines};
