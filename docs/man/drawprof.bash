# shellcheck shell=bash
# Completion for drawprof. Commands, options and their choices are read from its help, so they are
# those of the version that is installed.

_drawprof_words() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$1" -- "$cur")
}

# Prints "OPTION VALUE" for each option in a command's help. VALUE is empty for a flag.
_drawprof_options() {
    "${words[0]}" "$1" --help 2>/dev/null |
        sed -nE 's/^  (-[a-z], )?(--[a-z-]+)( ([^ ]+))?.*/\2 \4/p'
}

# Prints the words that a help lists in its first column: commands, or formats.
_drawprof_listed() {
    "${words[0]}" "$@" --help 2>/dev/null | sed -nE 's/^  ([a-z]+) {2,}[a-z].*/\1/p'
}

_drawprof_value() {
    case $1 in
    --stages) _filedir; _drawprof_words "dolphin dosbox mgba retroarch yuzu" ;;
    --sample) _drawprof_words "auto all off main" ;;
    --hardware-counters) _drawprof_words "auto off" ;;
    --sensors) _filedir -d; _drawprof_words "auto off" ;;
    --log) _filedir; _drawprof_words "stderr off" ;;
    *)
        case $2 in
        *"|"*) _drawprof_words "${2//|/ }" ;;
        DIR) _filedir -d ;;
        PATH | OUT | PREFIX | FILE) _filedir ;;
        esac
        ;;
    esac
}

_drawprof() {
    # shellcheck disable=SC2034 # _init_completion sets them all
    local cur prev words cword split
    _init_completion -s || return
    if ((cword == 1)); then
        _drawprof_words "$(_drawprof_listed) --help --version"
        return
    fi

    local command=${words[1]} option value operands=0 i
    local -A values=()
    while read -r option value; do
        values[$option]=$value
    done < <(_drawprof_options "$command")
    [[ ${values[--out]-} ]] && values[-o]=${values[--out]}

    for ((i = 2; i < cword; i++)); do
        if [[ ${words[i]} == -?* && ${words[i]} != -- ]]; then
            [[ ${values[${words[i]}]-} ]] && ((++i))
        elif [[ $command == run ]]; then
            # The rest is the program's own command line.
            [[ ${words[i]} == -- ]] && ((++i))
            _drawprof_program "$i"
            return
        else
            ((++operands))
        fi
    done

    if [[ $prev == -* && ${values[$prev]-} ]]; then
        _drawprof_value "$prev" "${values[$prev]}"
    elif [[ $cur == -* ]]; then
        _drawprof_words "$(printf '%s\n' "${!values[@]}" | grep -e '^--') --help"
    elif [[ $command == run ]]; then
        _drawprof_program "$cword"
    elif [[ $command == export ]] && ((operands == 0)); then
        _drawprof_words "$(_drawprof_listed export)"
    elif [[ $command == control ]] && ((operands == 0)); then
        _drawprof_words "mark pause resume hud save"
    elif [[ $command != doctor && $command != counters ]]; then
        _filedir '@(dprof|old)'
    fi
}

# Completes the command line that begins at words[$1]. COMP_WORDS is split further, as at "=".
_drawprof_program() {
    local wanted offset=0 seen=
    wanted=$(IFS= && printf '%s' "${words[*]:0:$1}")
    while ((${#seen} < ${#wanted})); do
        seen+=${COMP_WORDS[offset++]}
    done
    _command_offset "$offset"
}

complete -F _drawprof drawprof
