# Completion for sparkler in bash. The program itself names the choices; where it has none, files are offered.
_sparkler() {
  local choice
  COMPREPLY=()
  while IFS=$'\t' read -r choice _; do
    COMPREPLY+=("$choice")
  done < <("${1/#\~/$HOME}" __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _sparkler sparkler
