// Package clients tests a real server with other people's clients, unmodified.
//
// Most of those call a public service unless told otherwise. So the tests, the
// server and the clients all run in a network namespace that has loopback alone,
// and each script gets the server's address from loopback.py or loopback.js,
// which refuse to give it anywhere else.
//
// To run a command of your own there, in place of the tests:
//
//	CLIENTS_RUN='python my_script.py' go test -v -count=1 ./cmd/sparkler/clients
package clients
