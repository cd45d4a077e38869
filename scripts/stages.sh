# For scripts to source. `stage NAME COMMAND...` runs a command and prints its time. A failure does not stop later
# stages: `finish` lists the failures and gives the exit status.

failed=()

stage() {
    local name=$1 start=$SECONDS verdict=ok
    echo "== $name"
    "${@:2}" || { verdict=FAILED; failed+=("$name"); }
    echo "== $name: $verdict in $((SECONDS - start)) s"
}

finish() {
    ((${#failed[@]} == 0)) || { printf 'failed: %s\n' "${failed[@]}"; exit 1; }
}
