#!/usr/bin/env bash
# library.sh BUILD LIBDIR: builds the manual's example against an installation that has been moved.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/scratch.sh"

shown() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/p" "$here/../../docs/library.md" | sed '1d; $d'; }
shown c | diff - "$here/example/example.c" || fail "docs/library.md shows another example.c"
shown cmake | diff - "$here/example/CMakeLists.txt" || fail "docs/library.md shows other CMake"

cmake --install "$1" --prefix "$PWD/first" >/dev/null
mv first prefix
for file in man/man1/shardplan.1 bash-completion/completions/shardplan doc/shardplan/LICENSE \
    doc/shardplan/docs/install.md shardplan/shardplan.schema.json; do
    [ -s "prefix/share/$file" ] || fail "$file is not installed"
done

export PKG_CONFIG_PATH=$PWD/prefix/$2/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
# shellcheck disable=SC2046 # the flags are separate words
"$CC" "$here/example/example.c" $(pkg-config --cflags --libs shardplan) -o example
cmake -S "$here/example" -B with-cmake "-DCMAKE_PREFIX_PATH=$PWD/prefix" >/dev/null
cmake --build with-cmake

# About one request in 800 waits, so the p99 is the service time.
cat >idle.yaml <<'END'
cluster: {shards: 4, service: 5ms}
workload: {rate: 1/s}
duration: 1h
compare: [range, hash]
END
for program in ./example with-cmake/example; do
    "$program" idle.yaml | diff - <(printf '%s: 5.0 ms\n' range hash) || fail "$program"
done
prefix/bin/shardplan check idle.yaml >/dev/null
