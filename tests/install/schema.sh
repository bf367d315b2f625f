#!/usr/bin/env bash
# schema.sh PROGRAM: checks the schema that `init` points editors at.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/scratch.sh"

mkdir plans
"$1" init --quiet --out plans/a.yaml
schema=plans/$(sed -n '1s/^# yaml-language-server: [$]schema=//p' plans/a.yaml)
"$1" schema | cmp - "$schema" || fail "init points at no schema"
mv "$schema" schema.json
echo mine >"$schema"
"$1" init --quiet --out plans/b.yaml
[ "$(cat "$schema")" = mine ] || fail "init replaced a file"

# The system's packages belong to the system's Python, which may not be the first on the PATH.
for python in python3 /usr/bin/python3; do
    "$python" -c 'import jsonschema, yaml' 2>/dev/null || continue
    "$python" "$here/validate.py" schema.json "$here/../../scenarios"
    exit
done
exit 77
