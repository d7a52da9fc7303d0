#!/bin/sh
# Packs the repository's example levels into first inputs, in a folder for each reader.
set -eu
cd "$(dirname "$0")"
meadow=../example_levels
cave=../crates/tilewright_examples/examples/dig/assets

# pack FOLDER/NAME FILE...
pack() {
    input=corpus/$1
    shift
    mkdir -p "$(dirname "$input")"
    for file; do
        echo "=== $(basename "$file")"
        case $file in *.ldtk) tr -d ' \t\n' <"$file" ;; *) cat "$file" ;; esac
    done >"$input"
}

pack tiled/meadow $meadow/meadow.tmx $meadow/*.tsx
pack tiled/cave $cave/cave.tmx $cave/cave.tsx
pack tiled/json seeds/small.tmj $cave/cave.tsx
pack world/small seeds/small.world seeds/small.tmj $cave/cave.tsx
pack ldtk/meadow $meadow/meadow.ldtk
pack ldtk/cave $cave/cave.ldtk
pack text/cave $cave/cave.txt seeds/edits
pack text/small seeds/small.txt $cave/cave.tsx seeds/edits
pack config/meadow seeds/small.txt $meadow/tilewright.toml $meadow/meadow.tsx seeds/edits
pack config/small seeds/small.txt seeds/tilewright.toml $cave/cave.tsx seeds/edits
pack config/team $meadow/meadow.tmx seeds/tilewright.toml $meadow/*.tsx
pack rules/ldtk $cave/cave.ldtk seeds/edits
pack rules/terrain $cave/cave.tmx $cave/cave.tsx seeds/edits
pack rules/automap seeds/small.world seeds/small.tmj seeds/tilewright.toml seeds/rules.tmx $cave/cave.tsx seeds/edits
