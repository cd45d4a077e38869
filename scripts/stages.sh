# For scripts to source. `stage NAME COMMAND...` runs a command and prints its time. A failure does not stop later
# stages: `finish` lists the failures and gives the exit status.

failed=()

stage() {
    local name=$1 start=$SECONDS verdict=ok
    echo "== $name"
    "${@:2}" || { verdict=FAILED; failed+=("$name"); }
    echo "== $name: $verdict in $((SECONDS - start)) s"
}

# `beside NAME COMMAND...` runs one stage in the background. `finish` waits for it, and prints its output.
beside() {
    beside_name=$1 beside_log=$(mktemp)
    (failed=() && stage "$@" && ((${#failed[@]} == 0))) >"$beside_log" 2>&1 &
    beside_job=$!
}

finish() {
    if [[ -n ${beside_job:-} ]]; then
        wait "$beside_job" || failed+=("$beside_name")
        cat "$beside_log" && rm "$beside_log"
        beside_job=
    fi
    ((${#failed[@]} == 0)) || { printf 'failed: %s\n' "${failed[@]}"; exit 1; }
}
