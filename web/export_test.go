package web

// Table lets the tests, which start a server through package webtest, see every route.
var Table = table
