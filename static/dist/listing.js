/*! Third-party licences: licenses.txt */
import{a as o}from"./chunks/chunk-ZSK2OTOV.js";import"./chunks/chunk-5YRKVL7P.js";import"./chunks/chunk-AUVIBSCI.js";import"./chunks/chunk-PRNBPR3H.js";import"./chunks/chunk-UB5DPSVK.js";for(let e of document.querySelectorAll("[data-file]"))o(e);
