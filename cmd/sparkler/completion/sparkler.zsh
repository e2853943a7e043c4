#compdef sparkler
# Completion for sparkler in zsh. The program itself names the choices; where it has none, files are offered.
_sparkler() {
  local -a choices
  choices=(${(f)"$(${~words[1]} __complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#choices )); then
    choices=("${(@)choices/$'\t'/:}")
    _describe sparkler choices
  else
    compset -P '--*='
    _files
  fi
}
if [[ $funcstack[1] == _sparkler ]]; then _sparkler "$@"; else compdef _sparkler sparkler; fi
