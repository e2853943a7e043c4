extensions: [.pas]
compile: fpc {main} -o{program}
run: "{program}"
comments: ["//"]
block_comment: ["{", "}"]
quotes: ["'"]
