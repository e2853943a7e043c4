# Starts the best shell that the sandbox has, in the folder that is named.
cd -- "$1" || exit 1
command -v bash >/dev/null && PS1='\w $ ' exec bash --norc
PS1='$ ' exec sh
