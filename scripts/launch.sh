# How footfall's JVM is started, for the checkout's launcher and the archive's.
# They set $java, $jar and $cache, which is the file of the JVM's ahead-of-time cache.
# shellcheck shell=sh disable=SC2154

# These are meant for the user's Java programs. They may name another collector than ours, or agents
# and modules that our runtime lacks.
unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS

# A command that footfall starts inherits from our caller, not from this script or the JVM. This
# notes how things stand, for the class Caller, and so comes before anything that changes them.
note_caller() {
  # From a child, since bash ignores SIGQUIT in itself only.
  FOOTFALL_CALLER_SIGNALS=$(exec cat /proc/self/status) || return 0
  FOOTFALL_CALLER_DESCRIPTORS=
  for info in /proc/self/fdinfo/*; do
    # One was the listing's own, and the one on this script is closed on exec.
    [ -e "$info" ] || continue
    { read -r _ && read -r _ flags; } <"$info"
    [ $((flags & 02000000)) -ne 0 ] || FOOTFALL_CALLER_DESCRIPTORS="$FOOTFALL_CALLER_DESCRIPTORS ${info##*/}"
  done
  # This keeps the environment as it came, with the names that a shell would drop.
  { caller_environment=$(exec base64); } </proc/self/environ
  # shellcheck disable=SC3045 # every sh on Linux has it
  FOOTFALL_CALLER_OPEN_FILES=$(ulimit -Sn)
}

# One variable cannot hold more than 128 KiB, so a larger environment goes through a descriptor.
pass_notes_on() {
  export FOOTFALL_CALLER_SIGNALS FOOTFALL_CALLER_DESCRIPTORS FOOTFALL_CALLER_OPEN_FILES
  if [ "${#caller_environment}" -lt 130000 ]; then
    export FOOTFALL_CALLER_ENVIRONMENT="$caller_environment"
    return
  fi
  for spare in 9 8 7 6 5 4 3; do
    [ ! -e "/proc/self/fd/$spare" ] || continue
    eval "exec $spare<<END
\$caller_environment
END"
    export FOOTFALL_CALLER_ENVIRONMENT="</proc/self/fd/$spare"
    return
  done
  echo "footfall: to pass on so large an environment, one of the descriptors 3 to 9 must be closed" >&2
  exit 1
}

unset FOOTFALL_CALLER_SIGNALS caller_environment
case "$* " in "record "* | "profile "* | "probe "*"-- "* | "pgo "*"-- "*) note_caller ;; esac

# The JVM's own files would take the place of closed standard descriptors. These stand-ins are open
# the wrong way round, so using them still fails.
if [ -d /proc/self/fd ]; then
  [ -L /proc/self/fd/0 ] || exec 0>/dev/null
  [ -L /proc/self/fd/1 ] || exec 1</dev/null
  [ -L /proc/self/fd/2 ] || exec 2</dev/null
fi

# In the C locale, or one that is not installed, the JVM cannot open a file whose name is not ASCII.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-}}} in
  *.[!Uu]*) ;;
  *) export LC_ALL=C.UTF-8 ;;
esac

# JVM messages must never reach standard output, where the results go. Without UseCondCardMark, two
# workers' stores of references fight over one line of the collector's card table.
run_jvm() {
  exec "$java" -Xlog:disable -XX:+DisplayVMOutputToStderr -XX:+UseSerialGC -XX:+UseCondCardMark \
    -XX:-UsePerfData -XX:MaxRAMPercentage=50 -Xmn96m -XX:+UnlockDiagnosticVMOptions --enable-native-access=ALL-UNNAMED "$@"
}

# Runs a command while no other launcher runs one under the lock file $1.
exclusively() (
  exec 9>>"$1" </dev/null
  shift
  if command -v flock >/dev/null; then flock 9 || true; fi
  "$@"
)

# Makes the cache from a rehearsal on the examples directory $1, with zstd's library beside it.
# It appears whole or not at all.
train() (
  unset DEBUGINFOD_URLS
  # The JVM expands % in the cache's path, and leaves its crash logs in the current directory.
  scratch=$(mktemp -d "$cache.XXXXXX") || exit
  trap 'rm -rf "$scratch"' EXIT
  trap 'exit 1' HUP INT TERM
  cd "$scratch" &&
    (run_jvm -XX:AOTCacheOutput=cache -Dfootfall.zstd=zstd -cp "$jar" dev.footfall.cli.Rehearsal "$1") &&
    { [ ! -e zstd ] || { sync zstd && mv -f zstd "$cache.zstd"; }; } && sync cache && mv -f cache "$cache"
)

# Whether a byte of the first file among the arguments stands for 20 to 50 bytes of plain samples.
is_dense() {
  for file; do [ ! -f "$file" ] || break; done
  perf_data=" 50 45 52 46 49 4c 45 32 "
  case $(od -An -N76 -tx1 -w76 -v -- "$file" 2>/dev/null) in
    # Its header has the feature AUXTRACE or COMPRESSED.
    "$perf_data"*[4567cdef]" "?? | "$perf_data"*[89abcdef]) ;;
    # It is a stream or unfinished, and so does not say.
    "${perf_data}10 "* | "$perf_data"*" 55 4e 46 49 4e 53 48 "*) ;;
    # gzip, zstd and xz.
    " 1f 8b "* | " 28 b5 2f fd "* | " fd 37 7a 58 5a "*) ;;
    *) false ;;
  esac
}

# Sets $total to the size of the files among the arguments.
add_sizes() {
  total=0
  for size in $(stat -L -c %s -- "$@" 2>/dev/null); do total=$((total + size)); done
}

# Whether the files among the arguments, or the default input, are a few seconds' work at most.
# That is $1 bytes of plain samples.
has_small_inputs() {
  most=$1
  shift
  add_sizes "$@" perf.data
  [ "$total" -lt 10000000 ] || { [ "$total" -lt "$most" ] && ! is_dense "$@" perf.data; }
}

names_directory() {
  for file; do [ ! -d "$file" ] || return 0; done
  false
}

# Becomes footfall, with these arguments.
launch() {
  # Most runs end before the optimizing compiler has earned back what it costs, and beside a recorded
  # program it would take CPU time from that.
  quick_compiler="-XX:TieredStopAtLevel=1 -XX:Tier3BackEdgeThreshold=5000"
  # Only the optimizing compiler gains from the cache's profiles. Replaying them costs a tenth of a short run.
  quick_compiler="$quick_compiler -XX:-AOTReplayTraining"
  # A recorder may run for days. A heap that starts small is collected early, and what is freed goes back.
  stays_small="-Xmn8m -Xms24m -XX:MinHeapFreeRatio=10 -XX:MaxHeapFreeRatio=30 -XX:TrimNativeHeapInterval=30000"
  # The JVM would otherwise look for idle monitors four times a second.
  few_wakeups=-XX:AsyncDeflationInterval=0
  # Each of the threads that stop others would take a megabyte of the young generation at once.
  many_threads="-XX:TLABSize=64k -XX:-ResizeTLAB"
  # Counting makes little garbage, so the young generation grows only with what is kept. The JVM's
  # cache stays shared with its file if it is not moved to a random address.
  starts_small="-Xms64m -XX:NewSize=8m -XX:ArchiveRelocationMode=0"
  # The large tables of a comparison last to its end, so they start where no collection copies them.
  keeps_tables=-XX:PretenureSizeThreshold=200k
  case ${1:-} in
    record | probe)
      compiler="$quick_compiler $few_wakeups"
      # A collection holds up every stopped thread, and on a crowded machine it takes very long.
      case " $* " in
        *" --branches "*) compiler="$compiler $many_threads" ;;
        " probe "*" --print "*) ;;
        *) compiler="$compiler $stays_small" ;;
      esac
      ;;
    profile) compiler="$quick_compiler -Xmn24m -Xms48m" ;;
    inspect) compiler=$quick_compiler ;;
    pgo)
      has_small_inputs 2000000000 "$@" && compiler=$quick_compiler || compiler=
      case " $* " in
        *" -- "*) compiler="$quick_compiler $many_threads" ;;
        *) compiler="$compiler $starts_small" ;;
      esac
      ;;
    report | info | annotate | pack) has_small_inputs 512000000 "$@" && compiler=$quick_compiler || compiler= ;;
    diff) has_small_inputs 512000000 "$@" && compiler="$quick_compiler $keeps_tables" || compiler= ;;
    jit) has_small_inputs 50000000 "$@" && compiler=$quick_compiler || compiler= ;;
    merge) ! names_directory "$@" && has_small_inputs 250000000 "$@" && compiler=$quick_compiler || compiler= ;;
    *) compiler= ;;
  esac

  if [ -n "${caller_environment+noted}" ]; then pass_notes_on; fi

  set -f
  # With -jar, the JVM would open the jar even if the cache has every class, which takes 15 ms.
  # shellcheck disable=SC2086 # the options are several words
  set -- $compiler ${FOOTFALL_JAVA_OPTS:-} -cp "$jar" dev.footfall.cli.Main "$@"
  # Naming a cache that is not there would turn the JDK's own off too.
  if [ -s "$cache" ]; then set -- -XX:AOTCache="$cache" -Dfootfall.zstd="$cache.zstd" "$@"; fi
  run_jvm "$@"
}
