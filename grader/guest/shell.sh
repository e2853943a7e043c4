# Starts the best shell that the sandbox has. The arguments are its settings
# file, and the folder of the language's programs.
PATH=$2:$PATH
command -v bash >/dev/null && exec bash --rcfile "$1"
PS1='$ ' exec sh
