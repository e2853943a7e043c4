# The settings of the student's shell.
PS1='\[\e[1;34m\]\w\[\e[0m\] $ '
HISTCONTROL=ignoredups
# The shell is usually killed, and would then save no history.
PROMPT_COMMAND='history -a'
alias ls='ls --color=auto'
alias grep='grep --color=auto'
command -v python >/dev/null || alias python=python3

# pip's own refusal recommends sudo and apt.
pip() {
	if [ "$1" = install ]; then
		echo "Packages cannot be installed here, as there is no network. Ask whoever runs this server." >&2
		return 1
	fi
	python3 -m pip "$@"
}
alias pip3=pip
