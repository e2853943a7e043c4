/*! Third-party licences: licenses.txt */
import{a as o}from"./chunks/chunk-HZLP5QFD.js";import"./chunks/chunk-L4DRORL3.js";import"./chunks/chunk-AUVIBSCI.js";import"./chunks/chunk-IMEGUVZ2.js";import"./chunks/chunk-UB5DPSVK.js";for(let e of document.querySelectorAll("[data-file]"))o(e);
