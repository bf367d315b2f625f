#!/usr/bin/env bash
# shells.sh BUILD: tries the completion scripts and the man page.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/scratch.sh"
build=$1
# shellcheck source=/dev/null
source "$build/share/shardplan"

# offers EXPECTED WORDS...
offers() {
    COMP_WORDS=("$build/shardplan" "${@:2}")
    COMP_CWORD=$(($# - 1))
    _shardplan "${COMP_WORDS[0]}" "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}" || true
    [ "${COMPREPLY[*]-}" = "$1" ] || fail "'${*:2}' offers '${COMPREPLY[*]-}', not '$1'"
}

offers schema sch
offers --sweep run a.yaml --sw
offers json run --format j
offers json run --format = j
offers tasklane init task
offers metrics reference me
offers '' run ''
topic=$("$build/shardplan" calc --format csv | sed -n '2s/,.*//p')
offers "$topic" calc "$topic"
offers --format calc "$topic" --forma

{ command -v zsh && command -v groff; } >/dev/null || exit 77
zsh -n "$build/share/_shardplan"
groff -k -man -ww -Tutf8 -P-cbou "$build/share/shardplan.1" >page 2>warnings
[ ! -s warnings ] || fail "$(cat warnings)"
grep -q -e '--sweep PATH=A,B,C' page || fail "the man page lacks a flag"
