# Bash completion for wasmtrail. The commands and options come from its --help.
# shellcheck shell=bash

_wasmtrail() {
    local program=$1 word=$2 help=(--help) pattern
    if ((COMP_CWORD == 1)) || [[ $COMP_CWORD == 2 && ${COMP_WORDS[1]} == help ]]; then
        pattern='s/^  ([a-z]+) .*/\1/p'
    else
        help=(help "${COMP_WORDS[1]}")
    fi
    [[ $word != -* ]] || pattern='s/^  (-., |    )(--[a-z-]+).*/\2/p'

    # With no reply, Bash offers files.
    COMPREPLY=()
    [[ -n $pattern ]] || return 0
    local words
    words=$("${program/#\~\//$HOME/}" "${help[@]}" 2>/dev/null | sed -nE "$pattern")
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _wasmtrail wasmtrail
