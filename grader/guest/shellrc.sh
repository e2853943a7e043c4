# The settings of the student's shell.
PS1='\[\e[1;34m\]\w\[\e[0m\] $ '
HISTCONTROL=ignoredups
# The shell is usually killed, and would then save no history.
PROMPT_COMMAND='history -a'
alias ls='ls --color=auto'
alias grep='grep --color=auto'
command -v python >/dev/null || alias python=python3
