extensions: [.lua]
run: lua {main}
comments: ["--"]
quotes: ['"', "'"]
