# Completion for sparkler in fish. The program itself names the choices; where it has none, files are offered.
function __sparkler_choices
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l program (string replace -r '^~' $HOME -- $words[1])
    set -e words[1]
    $program __complete $words "$current" 2>/dev/null | string match '*'
end
complete -c sparkler -n '__sparkler_choices >/dev/null' -f -a '(__sparkler_choices)'
